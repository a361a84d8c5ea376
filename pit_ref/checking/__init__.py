"""The gate for anyone's learner: a black box, held to an exact oracle."""
