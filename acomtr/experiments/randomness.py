"""Random numbers that depend on which trial they are for, and on nothing else."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray


def random_bits(identity: tuple[int | str, ...], trials: range, each: int) -> NDArray[np.uint64]:
    """A row of `each` random words for every trial, however the trials are split up.

    An identity has one stream, and a trial has a fixed place in it. NumPy keeps the raw output of
    PCG64 the same in every release, which it does not promise for its distributions.
    """
    digest = hashlib.sha256(json.dumps(identity).encode()).digest()
    stream = np.random.PCG64(int.from_bytes(digest[:16]))
    stream.advance(trials.start * each)
    return stream.random_raw((len(trials), each))


def random_seeds(identity: tuple[int | str, ...], trials: range) -> list[int]:
    """A seed below 2**32 for every trial."""
    return (random_bits(identity, trials, 1).ravel() >> 32).tolist()
