"""Claims, and the evidence that gives each its verdict."""
