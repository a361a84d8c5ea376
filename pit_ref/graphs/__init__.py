"""Node sets, DAGs, d-separation and the paper's definitions."""
