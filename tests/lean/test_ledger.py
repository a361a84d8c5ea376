from pit_ref.harness.ledger import CLAIMS


def test_each_theorem_that_the_ledger_names_was_checked(checked_theorems):
    named = {f"PitRef.{claim.theorem}" for claim in CLAIMS.values() if claim.theorem}
    assert named
    assert named <= set(checked_theorems)
