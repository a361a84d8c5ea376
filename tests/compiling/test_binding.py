"""One compiled caller serves testers of every type."""

import gc
import weakref

import numpy as np

from pit_ref.compiling.kernel import type_of
from pit_ref.independence.data import DataTest
from pit_ref.independence.family import Remote, one_outcome
from pit_ref.sets.wide import to_sets

VALUES = np.random.default_rng(0).normal(size=(200, 3)).cumsum(axis=1)


def test_testers_of_two_types_are_bound_behind_one_and_answer_as_before():
    testers = [DataTest(table).family.tester() for table in (VALUES, VALUES > 0)]
    remotes, given = [Remote.of(tester, 3) for tester in testers], to_sets([0b010], 3)
    assert type_of(testers[0]) != type_of(testers[1])
    assert type_of(remotes[0]) == type_of(remotes[1])
    for tester, remote in zip(testers, remotes, strict=True):
        expected = one_outcome(tester, 0, 2, given)
        assert one_outcome(remote, 0, 2, given) == expected


def test_a_bound_record_lives_just_as_long_as_its_handle():
    remote = Remote.of(tester := DataTest(VALUES).family.tester(), 3)
    products = weakref.ref(tester.moments.products)
    del tester
    gc.collect()
    assert products() is not None
    del remote
    assert products() is None
