"""How much one learner saves over another, in questions to an exact oracle."""
