"""What each column is: a test of some kind, a sound decision, or something to leave out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from acomtr.errors import InputError
from acomtr.tables.identifiers import (
    identifier_at_a_glance,
    identifier_by_name,
    identifier_by_values,
)
from acomtr.tables.numbers import is_code, read_amount
from acomtr.tables.options import TableOptions
from acomtr.tables.reading import Reading, read_as_written, read_column, read_numbers
from acomtr.tables.roles import Roles
from acomtr.tables.sheet import Cells, Sheet
from acomtr.tables.table import Kind

MOSTLY = 0.8  # the share of numbers from which other cells in a measurement count as slips


class Kept(NamedTuple):
    """A column that stays in the table."""

    position: int
    name: str
    kind: Kind
    reading: Reading
    cuts: list[float] | None  # those given by hand


@dataclass(frozen=True)
class Judge:
    sheet: Sheet
    roles: Roles
    options: TableOptions

    def verdict(self, position: int) -> Kept | str:
        """The column as it is kept, or the reason for leaving it out."""
        cells, roles = self.sheet.columns[position], self.roles
        if position in roles.ignore:
            return "you asked to leave it out"
        trusted = self.options.as_is or position in roles.cuts or position in roles.keep
        suspect = not trusted and position != roles.decision
        if suspect and (reason := identifier_by_name(cells) or identifier_at_a_glance(cells)):
            return reason
        reading = self.read(position)
        if suspect:
            self._check_for_slips(cells, reading)
            if reason := identifier_by_values(reading):
                return reason
        elif position == roles.decision and not self.options.as_is and position not in roles.cuts:
            self._check_decision(cells, reading)
        kind = "measurement" if position in roles.cuts else self._kind(cells, reading)
        return Kept(position, cells.name, kind, reading, roles.cuts.get(position))

    def read(self, position: int) -> Reading:
        cells = self.sheet.columns[position]
        if self.options.as_is:
            return read_as_written(cells)
        reading = read_column(cells, self.sheet)
        if position in self.roles.cuts and not reading.numeric:
            numbers, strays = read_numbers(cells, self.sheet, codes_too=True)
            if strays.any():
                raise self._stray(cells, strays, "--cuts needs numbers", "give it no --cuts")
            return Reading(numbers, cells.index, numeric=True)
        return reading

    def _kind(self, cells: Cells, reading: Reading) -> Kind:
        if cells.nominal or not reading.numeric:
            return "nominal"
        return "measurement" if reading.is_measurement(self.options.bins) else "number"

    def _check_for_slips(self, cells: Cells, reading: Reading) -> None:
        """One typed word must not turn a measurement into hundreds of categories."""
        if reading.numeric or cells.nominal or len(cells.values) <= min(self.options.bins, 20):
            return
        sample = cells.texts[:: len(cells.texts) // 100 + 1]
        if sum(read_amount(text) is not None for text in sample) < len(sample) / 2:
            return
        numbers, strays = read_numbers(cells, self.sheet)
        counts = cells.counts()
        slips, numeric = counts[strays].sum(), counts[~np.isnan(numbers)].sum()
        rest = Reading(numbers, cells.index, numeric=True)
        codes = rest.is_whole() and all(is_code(cells.texts[i]) for i in np.flatnonzero(strays))
        few = slips == 1 or numeric >= MOSTLY * (numeric + slips)
        if few and not codes and rest.is_measurement(self.options.bins):
            raise self._stray(cells, strays, "it is a measurement", "name it with --keep")

    def _stray(self, cells: Cells, strays: NDArray[np.bool_], why: str, way: str) -> InputError:
        row = int(strays[cells.index].argmax())
        return InputError(
            f"{self.sheet.place(row)}: '{cells.text(row)[:40]}' in column '{cells.name}' is not a "
            f"number like the others, and {why}. Correct the cell, or write ? if it is missing. "
            f"If the column holds categories, {way}."
        )

    def _check_decision(self, cells: Cells, reading: Reading) -> None:
        named = self.roles.decision_is_named
        problem = identifier_by_values(reading) or (None if named else identifier_by_name(cells))
        classes = cells.nominal or (named and reading.is_whole())
        if not (problem or classes) and reading.is_measurement(TableOptions().bins):
            problem = f"it is a measurement ({len(reading.levels):,} different numbers)"
        if problem:
            raise InputError(
                f"'{cells.name}' cannot be the decision: {problem}. Name the column of classes "
                "with --decision, or cut numbers into classes with --cuts NAME=POINTS."
            )
