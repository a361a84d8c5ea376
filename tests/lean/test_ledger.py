from pit_ref.harness.paper import select


def test_each_theorem_that_the_ledger_names_was_checked(checked_theorems):
    named = {f"PitRef.{claim.theorem}" for claim in select([]) if claim.theorem}
    assert named
    assert named <= set(checked_theorems)
