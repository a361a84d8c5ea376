"""A greedy search for Gaussian copula networks, screened by ideal parents."""

COPULA_SEARCH = "copula-search"
