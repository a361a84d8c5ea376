"""The paper's experiments on the bnlearn networks."""
