"""A decision table with every value replaced by a small whole number."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from acomtr.tables.cuts import Measurement
from acomtr.tables.reading import Reading
from acomtr.tables.sheet import Cells

Kind = Literal["nominal", "number", "measurement"]


@dataclass(frozen=True)
class Column:
    """How an attribute was understood."""

    name: str
    kind: Kind  # a measurement is cut into intervals; a number is taken as it is
    values: int  # distinct after preparing, with missing as one
    missing: int  # cells


@dataclass(frozen=True, eq=False)
class Origin:
    """What a table was made from, for writing its values out and for cutting it afresh."""

    file: Path | None = None
    cells: dict[str, Cells] = field(default_factory=dict)  # of the attributes and the decision
    readings: dict[str, Reading] = field(default_factory=dict)  # likewise
    kinds: dict[str, Kind] = field(default_factory=dict)
    measurements: dict[str, Measurement] = field(default_factory=dict)  # cut from the data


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
    origin: Origin = field(default_factory=Origin, repr=False)

    @property
    def rows(self) -> int:
        return len(self.classes)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(
            Column(
                name,
                self.origin.kinds.get(name, "nominal"),
                values=int(np.count_nonzero(np.bincount(codes))),
                missing=int(np.count_nonzero(codes == missing)),
            )
            for name, codes, missing in zip(self.attributes, self.codes, self.missing, strict=True)
        )

    def split(self, training: NDArray[np.intp], held_out: NDArray[np.intp]) -> tuple[Self, Self]:
        """Two tables of these rows, both cut where the training rows alone say."""
        codes, missing, cuts = self.codes.copy(), self.missing.copy(), dict(self.cuts)
        for position, name in enumerate(self.attributes):
            if measurement := self.origin.measurements.get(name):
                cuts[name] = measurement.cuts(self.classes, training)
                missing[position] = measurement.reading.encode(cuts[name], out=codes[position])
        recut = replace(self, missing=missing, cuts=cuts, origin=Origin(kinds=self.origin.kinds))
        first, second = (
            replace(recut, codes=codes.take(rows, axis=1), classes=self.classes[rows])
            for rows in (training, held_out)
        )
        return first, second
