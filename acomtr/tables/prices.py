"""The price of each test, in whole units so that ties and proofs are exact."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Group:
    """Tests that have a part of their price in common, such as one blood draw."""

    name: str
    shared: int  # above 0, and at most each member's price
    members: frozenset[int]


@dataclass(frozen=True, eq=False)
class Prices:
    """What each attribute costs. All prices together stay below 2**53 units."""

    alone: NDArray[np.int64]  # each test's price when it is ordered alone
    decimals: int = 0  # a unit is 10 ** -decimals of the user's money
    groups: tuple[Group, ...] = ()  # no attribute is in two
    notes: tuple[str, ...] = ()
    file: Path | None = None  # the price list, which no output may overwrite

    def total(self, attributes: Iterable[int]) -> int:
        """What the tests cost together: each group's shared part is paid once."""
        chosen = list(attributes)
        total = sum(self.alone[chosen].tolist())
        for group in self.groups:
            total -= group.shared * max(len(group.members.intersection(chosen)) - 1, 0)
        return total

    def amount(self, units: int) -> int | float:
        """Units as the user's money."""
        return int(units) / 10**self.decimals if self.decimals else int(units)

    def units(self, amount: float) -> int:
        """The most whole units that an amount of money pays for, forgiving a float's noise."""
        return int(Fraction(str(amount)) * 10**self.decimals + Fraction(1, 10**9))
