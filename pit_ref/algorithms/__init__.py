"""The published algorithms and nothing else: line 7 of each, the loop, and line 12."""
