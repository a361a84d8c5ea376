"""One run on one DAG, in words."""
