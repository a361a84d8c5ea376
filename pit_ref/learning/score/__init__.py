"""The search over node orders, and the scores that it climbs."""

SCORE_SEARCH, COPULA_SEARCH = SEARCHES = "score-search", "copula-search"

SHORTLIST = 3  # How many of its ideal parents a variable fits exactly, by default
