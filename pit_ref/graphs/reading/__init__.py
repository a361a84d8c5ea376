"""DAGs from files and from typed text."""
