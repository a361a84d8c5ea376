"""The node sets of `bits.py` as machine words. Nothing here is needed to read the algorithms."""
