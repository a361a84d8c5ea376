"""The search over node orders, and the scores that it climbs."""

SCORE_SEARCH, COPULA_SEARCH = SEARCHES = "score-search", "copula-search"

MAX_CANDIDATES = 62  # A node's possible parents at one time: the nodes of one machine word
SHORTLIST = 3  # How many of its ideal parents a variable fits exactly, by default
