"""Sources of answers to "is X independent of Y given U?"."""
