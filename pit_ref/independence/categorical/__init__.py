"""Chi-square and G² tests: three ways to count a contingency table, and one way to weigh it."""
