"""How much a measure over random trials can be trusted."""

from math import log, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval of a share, which stays honest at 0 and at 1."""

    def lower(count: int) -> float:
        spread = _Z * sqrt(count * (trials - count) / trials + _Z**2 / 4)
        return (count + _Z**2 / 2 - spread) / (trials + _Z**2) if count else 0.0

    return lower(successes), 1 - lower(trials - successes)


class SignTest(NamedTuple):
    cheaper: int  # trials
    dearer: int
    p: float


def sign_test(costs: NDArray, rival: NDArray, comparisons: int = 1) -> SignTest:
    """The exact two-sided sign test of paired costs, with Bonferroni's correction."""
    cheaper, dearer = int((costs < rival).sum()), int((costs > rival).sum())
    untied = cheaper + dearer
    k = np.arange(1, min(cheaper, dearer) + 1)
    log_binomials = np.cumsum(np.log((untied - k + 1) / k))
    tail = np.exp(np.logaddexp.reduce(log_binomials, initial=0.0) - untied * log(2))
    return SignTest(cheaper, dearer, min(float(2 * tail * comparisons), 1.0))
