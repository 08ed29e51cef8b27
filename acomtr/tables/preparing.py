"""From columns of cells to a decision table: choose the columns, then the rows, then the codes."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from acomtr.errors import InputError, abridge
from acomtr.tables.cuts import Measurement
from acomtr.tables.identifiers import identifier_by_name, identifier_by_values
from acomtr.tables.numbers import is_code, read_amount
from acomtr.tables.options import TableOptions
from acomtr.tables.reading import Reading, read_as_written, read_column, read_numbers
from acomtr.tables.roles import Roles, assign_roles
from acomtr.tables.sheet import Cells, Sheet
from acomtr.tables.table import Kind, Origin, Table
from acomtr.tables.tidying import check_header, with_names, without_extra_rows

MOSTLY = 0.8  # the share of numbers from which other cells in a measurement count as slips


def prepare(sheet: Sheet, options: TableOptions, name: str, file: Path | None) -> Table:
    check_header(sheet)
    sheet = with_names(sheet)
    roles = assign_roles(sheet, options)
    return _Preparation(sheet, roles, options).table(name, file)


class _Preparation:
    """The steps share the sheet, which loses rows along the way. Columns go by position."""

    def __init__(self, sheet: Sheet, roles: Roles, options: TableOptions) -> None:
        self.sheet, self.roles, self.options = sheet, roles, options
        self.readings: dict[int, Reading] = {}  # of the columns that stay
        self.ignored: dict[str, str] = {}

    def table(self, name: str, file: Path | None) -> Table:
        self._drop_rows_without_decision()
        for position, cells in enumerate(self.sheet.columns):
            self._admit(position, cells)
        if len(self.readings) == 1:
            raise InputError(
                f"no column is left beside the decision, as {abridge(self.ignored)} only seem to "
                "identify the rows. Keep what is a test with --keep."
            )
        # Kinds are settled before rows are dropped, so that --missing does not change them.
        kinds = {position: self._kind(position) for position in self.readings}
        if self.options.missing == "drop":
            self._drop_incomplete_rows()
        return self._coded(name, file, kinds)

    def _drop_rows_without_decision(self) -> None:
        sheet = without_extra_rows(self.sheet, self.sheet.columns[self.roles.decision])
        self.sheet, cells = sheet, sheet.columns[self.roles.decision]
        reading = self._read(self.roles.decision, cells)
        if not len(reading.levels):
            raise InputError(f"the decision '{cells.name}' is empty. Name another with --decision.")
        self.sheet = sheet.without(reading.gaps[reading.index], "with no decision")

    def _drop_incomplete_rows(self) -> None:
        incomplete = np.zeros(self.sheet.rows, np.bool_)
        for reading in self.readings.values():
            incomplete |= reading.gaps[reading.index]
        self.sheet = self.sheet.without(incomplete, "with a missing cell")
        rows = np.flatnonzero(~incomplete)
        self.readings = {position: read.take(rows) for position, read in self.readings.items()}

    def _read(self, position: int, cells: Cells) -> Reading:
        if self.options.as_is:
            return read_as_written(cells)
        reading = read_column(cells, self.sheet)
        if position in self.roles.cuts and not reading.numeric:
            numbers, strays = read_numbers(cells, self.sheet, codes_too=True)
            if strays.any():
                raise self._stray(cells, strays, "--cuts needs numbers")
            return Reading(numbers, cells.index, numeric=True)
        return reading

    def _admit(self, position: int, cells: Cells) -> None:
        if position in self.roles.ignore:
            self.ignored[cells.name] = "you asked to leave it out"
            return
        self.readings[position] = reading = self._read(position, cells)
        if self.options.as_is or position in self.roles.cuts:
            return
        if position == self.roles.decision:
            self._check_decision(cells, reading)
        elif position not in self.roles.keep and (reason := self._identifier(cells, reading)):
            self.ignored[cells.name] = reason
            del self.readings[position]

    def _identifier(self, cells: Cells, reading: Reading) -> str | None:
        if reason := identifier_by_name(cells.name, reading):
            return reason
        self._check_for_slips(cells, reading)
        return identifier_by_values(reading)

    def _check_for_slips(self, cells: Cells, reading: Reading) -> None:
        """One typed word must not turn a measurement into hundreds of categories."""
        if reading.numeric or cells.nominal or len(reading.levels) <= self.options.bins:
            return
        sample = cells.texts[:: len(cells.texts) // 100 + 1]
        if sum(read_amount(text) is not None for text in sample) < len(sample) / 2:
            return
        numbers, strays = read_numbers(cells, self.sheet)
        counts = cells.counts()
        slips, numeric = counts[strays].sum(), counts[~np.isnan(numbers)].sum()
        if (
            (slips == 1 or numeric >= MOSTLY * (numeric + slips))
            and Reading(numbers, cells.index, numeric=True).is_measurement(self.options.bins)
            and not any(map(is_code, cells.texts))
        ):
            raise self._stray(cells, strays, "the column is a measurement")

    def _stray(self, cells: Cells, strays: NDArray[np.bool_], why: str) -> InputError:
        row = int(strays[cells.index].argmax())
        return InputError(
            f"{self.sheet.place(row)}: '{cells.text(row)}' in column '{cells.name}' is not a "
            f"number like the others, and {why}. Correct it, or write ? for a missing value. "
            "If the values are categories, name the column with --keep and give it no cuts."
        )

    def _check_decision(self, cells: Cells, reading: Reading) -> None:
        named = self.roles.decision_is_named
        problem = identifier_by_values(reading)
        if not named:
            problem = problem or identifier_by_name(cells.name, reading)
        classes = cells.nominal or (named and reading.is_whole())
        if not classes and reading.is_measurement(TableOptions().bins):
            problem = problem or f"it is a measurement ({len(reading.levels):,} different numbers)"
        if problem:
            raise InputError(
                f"'{cells.name}' cannot be the decision: {problem}. Name the column of classes "
                f"with --decision, or make classes of numbers with --cuts {_quoted(cells.name)}=..."
            )

    def _kind(self, position: int) -> Kind:
        reading = self.readings[position]
        if position in self.roles.cuts:
            return "measurement"
        if not reading.numeric or self.sheet.columns[position].nominal:
            return "nominal"
        return "measurement" if reading.is_measurement(self.options.bins) else "number"

    def _coded(self, name: str, file: Path | None, kinds: dict[int, Kind]) -> Table:
        names, decision = self.sheet.names, self.readings[self.roles.decision]
        positions = [position for position in self.readings if position != self.roles.decision]
        classes = decision.codes(self.roles.cuts.get(self.roles.decision))[0][decision.index]
        measurements = {
            names[p]: Measurement(self.readings[p], self.options.discretize, self.options.bins)
            for p in positions
            if kinds[p] == "measurement" and p not in self.roles.cuts
        }
        cuts = {names[position]: given for position, given in self.roles.cuts.items()}
        cuts |= {column: measurement.cuts(classes) for column, measurement in measurements.items()}
        codes = np.empty((len(positions), self.sheet.rows), np.int32)
        missing = np.empty(len(positions), np.int32)
        for attribute, position in enumerate(positions):
            reading = self.readings[position]
            by_value, missing[attribute] = reading.codes(cuts.get(names[position]))
            by_value.take(reading.index, out=codes[attribute], mode="clip")
        origin = Origin(
            file,
            tuple(names),
            cells={names[position]: self.sheet.columns[position] for position in self.readings},
            kinds={names[position]: kinds[position] for position in positions},
            measurements=measurements,
        )
        return Table(
            name,
            attributes=tuple(names[position] for position in positions),
            decision=names[self.roles.decision],
            codes=codes,
            classes=classes,
            missing=missing,
            ignored=self.ignored,
            cuts={column: cuts[column] for column in names if column in cuts},
            notes=(*self.sheet.notes, *self._merging_notes()),
            origin=origin,
        )

    def _merging_notes(self) -> list[str]:
        notes = [
            f"Merged spellings in '{self.sheet.columns[position].name}': {abridge(read.merged, 4)}."
            for position, read in self.readings.items()
            if read.merged
        ]
        more = [f"Merged spellings in {len(notes) - 10:,} more columns."] if len(notes) > 10 else []
        return notes[:10] + more


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'
