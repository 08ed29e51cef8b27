from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
import reference
from hypothesis import given, settings

import acomtr
from acomtr.compiled.bits import unpack
from acomtr.roughset import Universe, reduct_batches


def listed(universe, **options):
    for batch in reduct_batches(universe, **options):
        yield from (tuple(np.flatnonzero(row).tolist()) for row in unpack(batch, universe.width))


@settings(max_examples=200)
@given(reference.problems())
def test_each_reduct_comes_once_with_or_without_the_clauses(problem):
    table, _, required = problem
    expected = sorted(reference.reducts(table, required))
    within = [a for a in reference.everything(table) if a not in required]
    assert sorted(listed(Universe(table), within=within, required=required)) == expected
    with patch.object(Universe, "list_clauses"):
        assert sorted(listed(Universe(table), within=within, required=required)) == expected


@pytest.mark.parametrize(
    ("name", "count", "shortest"),
    [("zoo", 33, 5), ("voting", 3, 9), ("tic-tac-toe", 9, 8), ("mushroom", 292, 4),
     ("monks-1-train", 1, 3), ("monks-3-train", 1, 4), ("breast-cancer-wisconsin", 19, 4),
     ("kr-vs-kp", 4, 29), ("letter", 61, 11), ("soybean-large", 570, 11), ("hepatitis", 694, 3),
     ("dermatology", 112_708, 6), ("lung-cancer", 8_328_551, 4)],
)  # fmt: skip
def test_known_counts(name, count, shortest):
    batches = reduct_batches(Universe(acomtr.load(name, as_is=True)))
    sizes = np.concatenate([np.bitwise_count(batch).sum(axis=1, dtype="u1") for batch in batches])
    assert (len(sizes), sizes.min()) == (count, shortest)


def test_a_table_with_countless_clauses_streams_true_reducts():
    table = acomtr.load("splice")
    found = list(islice(listed(Universe(table)), 300))
    assert len(set(found)) == 300
    assert all(reference.is_reduct(table, reduct) for reduct in found[::60])
