"""Families of DAGs, for Hypothesis, the random search, the gate and the experiments."""
