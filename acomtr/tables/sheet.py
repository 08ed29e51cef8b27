"""What every reader gives: named columns of cells, not yet interpreted."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from acomtr.errors import InputError

Index = NDArray[np.integer]
BLANKS = ("", "?")


@dataclass(eq=False)
class Cells:
    """A column as its values and each row's place among them, so that work is per value."""

    name: str
    values: Any  # a list, NumPy floats or Arrow text; each is used by a row, and some may repeat
    index: Index
    nominal: bool = False  # the source declares that these are categories

    @cached_property
    def originals(self) -> list[Any]:
        """The values as Python objects."""
        return _as_list(self.values)

    @cached_property
    def texts(self) -> list[str]:
        """The values as a person would type them."""
        return [as_text(value) for value in self.originals]

    def some(self, start: int, count: int) -> list[Any]:
        """A few of the values as Python objects, without converting the others."""
        return _as_list(self.values[start : start + count])

    def first_texts(self) -> set[str]:
        """Enough of the values to judge the column by."""
        return set(map(as_text, self.some(0, 1000)))

    def original(self, row: int) -> Any:
        return self.some(int(self.index[row]), 1)[0]

    def text(self, row: int) -> str:
        return as_text(self.original(row))

    def counts(self) -> NDArray[np.intp]:
        """How many rows have each value."""
        return np.bincount(self.index, minlength=len(self.values))

    def first_row(self, place: int) -> int:
        return int(np.argmax(self.index == place))

    def take(self, rows: Index) -> Self:
        used, index = compact(self.index[rows], len(self.values))
        if isinstance(self.values, list):
            return replace(self, values=[self.values[i] for i in used.tolist()], index=index)
        return replace(self, values=self.values.take(used), index=index)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of equal length, and what their source says about them."""

    columns: list[Cells]
    lines: Sequence[int] | Index  # where each row is in the source
    line_word: str = "row"  # what the source calls such a place
    decimal_mark: str | None = None  # of numbers written as text, where the source shows it
    decision: str | None = None  # where the source names one
    headless: bool = False
    declares_names: bool = False  # the names cannot be mistaken for a row, nor a row for them
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def without(self, unwanted: NDArray[np.bool_], reason: str) -> Self:
        """The sheet less some rows, with a note that counts them."""
        if not unwanted.any():
            return self
        rows = np.flatnonzero(~unwanted)
        if not len(rows):
            raise InputError(f"no row is left after dropping those {reason}. Check the options.")
        count, first = self.rows - len(rows), self.place(int(unwanted.argmax()))
        where = f"1 row {reason} ({first})" if count == 1 else f"{count:,} rows {reason}"
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            lines=np.asarray(self.lines)[rows],
            notes=(*self.notes, f"Dropped {where}."),
        )


def _as_list(values: Any) -> list[Any]:
    if isinstance(values, list):
        return values
    return values.tolist() if isinstance(values, np.ndarray) else values.to_pylist()


def as_text(value: object) -> str:
    """A cell as it would be typed, so that every format gives the same text."""
    if isinstance(value, str):
        return value.strip() if value.isascii() else unicodedata.normalize("NFC", value).strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return str(value + 0.0).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def narrow(index: Index, values: int) -> Index:
    """An index into so many values, in the least memory."""
    return index.astype(np.min_scalar_type(values), copy=False)


def compact(index: Index, values: int) -> tuple[Index, Index]:
    """Which values an index uses, and the index into those alone."""
    used = np.bincount(index, minlength=values) > 0
    return np.flatnonzero(used), narrow(np.cumsum(used) - 1, values)[index]
