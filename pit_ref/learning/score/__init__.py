"""A greedy search for Gaussian copula networks, screened by ideal parents."""

COPULA_SEARCH = "copula-search"

SHORTLIST = 3  # How many of its candidate parents a variable fits exactly, by default
