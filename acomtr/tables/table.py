"""A decision table with every value replaced by a small whole number."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of attribute values with a decision each, and how they came from their source."""

    name: str
    attributes: tuple[str, ...]
    decision: str
    codes: NDArray[np.int32]  # attributes x rows, C order; small and from 0 in each attribute
    classes: NDArray[np.int32]  # each row's decision, coded likewise
    missing: NDArray[np.int32]  # each attribute's code for a missing cell, or -1
    ignored: dict[str, str] = field(default_factory=dict)  # columns left out, with the reason
    cuts: dict[str, list[float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # sentences on whatever else was not taken as written

    @property
    def rows(self) -> int:
        return len(self.classes)
