"""A graph learned from data: the summary, and the files that `pit learn` writes."""
