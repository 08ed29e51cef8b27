from math import comb

import numpy as np
import pytest

from acomtr.experiments.statistics import sign_test, wilson_interval


@pytest.mark.parametrize(("successes", "trials"), [(1, 10), (81, 263), (999, 1000)])
def test_the_intervals_ends_are_1_96_of_their_own_standard_errors_away(successes, trials):
    low, high = wilson_interval(successes, trials)
    scores = [(successes / trials - end) / (end * (1 - end) / trials) ** 0.5 for end in (low, high)]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-4)


def test_never_and_always_still_have_an_interval():
    assert wilson_interval(0, 20) == (0, pytest.approx(3.8415 / 23.8415, abs=1e-4))
    assert wilson_interval(20, 20) == (pytest.approx(20 / 23.8415, abs=1e-4), 1)


@pytest.mark.parametrize(("cheaper", "dearer"), [(0, 0), (0, 6), (9, 2), (5, 5), (900, 1100)])
def test_the_sign_test_is_the_binomial_tail(cheaper, dearer):
    costs = np.array([1] * cheaper + [3] * dearer + [2] * 7)
    untied = cheaper + dearer
    tail = sum(comb(untied, k) for k in range(min(cheaper, dearer) + 1)) / 2**untied
    for comparisons in (1, 10):
        expected = (cheaper, dearer, pytest.approx(min(2 * tail * comparisons, 1)))
        assert sign_test(costs, np.full(len(costs), 2), comparisons) == expected
