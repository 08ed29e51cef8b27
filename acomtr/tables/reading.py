"""What a column's cells mean: which are missing, which are numbers, which are the same."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from acomtr.errors import InputError, abridge
from acomtr.tables.numbers import (
    NO_NUMBER,
    Amount,
    is_code,
    may_have_thousands_points,
    plain_numbers,
    read_amount,
    shown_mark,
)
from acomtr.tables.sheet import BLANKS, Cells, Index, Sheet, compact

MOST_NOMINAL_NUMBERS = 20
BLOCK = 2**15  # rows at a time, so that temporary arrays stay in the cache
_WORD = re.compile(r"[^\W\d_]{3}|^no$", re.IGNORECASE)  # shorter codes may differ in case alone
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


@dataclass(eq=False)
class Reading:
    """A column in which cells that mean the same have the same key."""

    keys: NDArray[np.float64]  # for each value: its number, or its rank among words, or NaN
    index: Index  # each row's place in `keys`
    numeric: bool
    merged: tuple[str, ...] = ()  # spellings that became one value, in words

    def __post_init__(self) -> None:
        self.gaps = np.isnan(self.keys)
        self.has_gaps = bool(self.gaps.any())
        self.known = self.keys[~self.gaps] if self.has_gaps else self.keys

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        """The distinct keys in order. A long measurement is recognised without them."""
        ordered = np.sort(self.known)
        return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])

    def missing_cells(self) -> int:
        return int(np.count_nonzero(self.gaps[self.index])) if self.has_gaps else 0

    def is_whole(self) -> bool:
        first = all(key == key // 1 for key in self.known[:5].tolist())
        return first and bool((self.known == np.floor(self.known)).all())

    def is_measurement(self, bins: int) -> bool:
        if not self.numeric or len(self.known) <= min(bins, MOST_NOMINAL_NUMBERS):
            return False
        if len(set(self.known[:50].tolist())) > MOST_NOMINAL_NUMBERS:
            return True
        distinct = len(self.levels)
        return distinct > MOST_NOMINAL_NUMBERS or (distinct > bins and not self.is_whole())

    def encode(self, cuts: list[float] | None, out: NDArray[np.int32]) -> int:
        """Write each row's rank, or its interval (a, b], and return the code for missing or -1."""
        edges = self.levels if cuts is None else np.array(cuts)
        codes, missing = _count_below(edges, self.keys), -1
        if self.has_gaps:
            codes[self.gaps] = missing = len(edges) + (cuts is not None)
        for start in range(0, len(out), BLOCK):
            part = slice(start, start + BLOCK)
            codes.take(self.index[part], out=out[part], mode="clip")
        return missing

    def take(self, rows: Index) -> Self:
        used, index = compact(self.index[rows], len(self.keys))
        return replace(self, keys=self.keys[used], index=index)


def read_column(cells: Cells, sheet: Sheet) -> Reading:
    """Numbers if every cell is a number or stands for a missing one, and otherwise words."""
    doubtful = sheet.decimal_mark is None and may_have_thousands_points(cells.some(0, 1000))
    numbers = None if doubtful else plain_numbers(cells.values, sheet.decimal_mark)
    if numbers is None and all(map(_may_be_number, cells.texts)):
        numbers, strays = read_numbers(cells, sheet)
        numbers = None if strays.any() else numbers
    if numbers is not None:
        reading = Reading(numbers, cells.index, numeric=True)
        if len(reading.known):
            return reading
    return _read_words(cells)


def read_as_written(cells: Cells) -> Reading:
    """Every spelling is a value of its own. Numbers still rank in their order."""
    texts = set(cells.texts).difference(BLANKS)
    try:
        ordered = sorted(sorted(texts), key=float)
    except ValueError:
        ordered = sorted(texts, key=lambda text: (text.casefold(), text))
    return Reading(_ranks(cells.texts, ordered), cells.index, numeric=False)


def read_numbers(
    cells: Cells, sheet: Sheet, codes_too: bool = False
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each value's number or NaN, and which values are neither a number nor missing."""
    amounts = list(map(_amount, cells.originals, cells.texts))
    units = Counter(amount.unit for amount in amounts if amount)
    unit = max(units, key=units.__getitem__, default="")
    mark = shown_mark(amounts) or sheet.decimal_mark
    numbers = np.full(len(amounts), np.nan)
    for place, (text, amount) in enumerate(zip(cells.texts, amounts, strict=True)):
        if _INFINITY.fullmatch(text):
            numbers[place] = float(text)
        elif amount and amount.unit == unit and (codes_too or not is_code(text)):
            if (digits := amount.digits(mark)) is None:
                where = sheet.place(cells.first_row(place))
                raise InputError(f"{where}: '{text}' in column '{cells.name}' {amount.doubt()}")
            numbers[place] = float(digits)
    missing = np.array([text in NO_NUMBER for text in cells.texts])
    return numbers, np.isnan(numbers) & ~missing


def _amount(original: object, text: str) -> Amount | None:
    """A cell that is already a number has no decimal mark to be in doubt about."""
    return Amount(text, text, "") if type(original) is float and text else read_amount(text)


def _count_below(edges: NDArray[np.float64], keys: NDArray[np.float64]) -> NDArray[np.int32]:
    if len(edges) <= MOST_NOMINAL_NUMBERS and len(keys) > 1000:  # comparing beats searching
        return (keys > edges[:, None]).sum(axis=0, dtype=np.uint8).astype(np.int32)
    return edges.searchsorted(keys).astype(np.int32)


def _may_be_number(text: str) -> bool:
    return text in NO_NUMBER or bool(read_amount(text) or _INFINITY.fullmatch(text))


def _read_words(cells: Cells) -> Reading:
    meanings = [_meaning(text) for text in cells.texts]
    ordered = sorted(set(meanings).difference(BLANKS))
    merged = _merged(cells, meanings) if len(ordered) < len(meanings) else ()
    return Reading(_ranks(meanings, ordered), cells.index, numeric=False, merged=merged)


def _meaning(text: str) -> str:
    text = " ".join(text.split())
    if not _WORD.search(text):
        return text
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def _merged(cells: Cells, meanings: list[str]) -> tuple[str, ...]:
    spellings = defaultdict(set)
    for meaning, original in zip(meanings, cells.originals, strict=True):
        spellings[meaning].add(str(original))
    return tuple(
        abridge((f"'{spelling}'" for spelling in sorted(written)), most=4).replace("', '", "' = '")
        for meaning, written in spellings.items()
        if len(written) > 1 and meaning not in BLANKS
    )


def _ranks(texts: list[str], ordered: list[str]) -> NDArray[np.float64]:
    rank = {text: position for position, text in enumerate(ordered)}
    return np.array([rank.get(text, np.nan) for text in texts], np.float64)
