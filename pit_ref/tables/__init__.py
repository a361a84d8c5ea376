"""From frames and files as people keep them to columns of categories or measurements."""
