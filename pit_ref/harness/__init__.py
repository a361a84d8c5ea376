"""The paper's claims, the evidence for them, and the gate for other learners."""
