"""From columns of cells to a decision table: choose the columns, then the rows, then the codes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from acomtr.errors import InputError, abridge
from acomtr.tables.cuts import Measurement
from acomtr.tables.judging import Judge, Kept
from acomtr.tables.options import TableOptions
from acomtr.tables.roles import assign_roles
from acomtr.tables.sheet import Sheet
from acomtr.tables.table import Origin, Table
from acomtr.tables.threads import map_columns
from acomtr.tables.tidying import check_header, with_names, without_extra_rows

MOST_MERGING_NOTES = 10


def prepare(sheet: Sheet, options: TableOptions, name: str, file: Path | None) -> Table:
    check_header(sheet)
    sheet = with_names(sheet)
    roles = assign_roles(sheet, options)
    sheet = without_extra_rows(sheet, sheet.columns[roles.decision])
    sheet = _without_undecided_rows(Judge(sheet, roles, options))
    judge = Judge(sheet, roles, options)
    verdicts = map_columns(judge.verdict, range(len(sheet.columns)), sheet.rows)
    kept = [verdict for verdict in verdicts if isinstance(verdict, Kept)]
    ignored = {n: why for n, why in zip(sheet.names, verdicts, strict=True) if isinstance(why, str)}
    if len(kept) == 1:
        raise InputError(
            f"no column is left beside the decision without {abridge(ignored)}. "
            "If one that looks like an identifier is a test, name it with --keep."
        )
    if options.missing == "drop":
        sheet, kept = _without_incomplete_rows(sheet, kept)
    decision = next(column for column in kept if column.position == roles.decision)
    tests = [column for column in kept if column is not decision]
    table = _coded(name, tests, decision, options)
    cells = {column.name: sheet.columns[column.position] for column in kept}
    readings = {column.name: column.reading for column in kept}
    return replace(
        table,
        ignored=ignored,
        notes=(*sheet.notes, *_merging_notes(kept)),
        origin=replace(table.origin, file=file, cells=cells, readings=readings),
    )


def _without_undecided_rows(judge: Judge) -> Sheet:
    reading = judge.read(judge.roles.decision)
    if reading.gaps.all():
        name = judge.sheet.names[judge.roles.decision]
        raise InputError(f"the decision '{name}' is empty. Name another with --decision.")
    return judge.sheet.without(reading.gaps[reading.index], "with no decision")


def _without_incomplete_rows(sheet: Sheet, kept: list[Kept]) -> tuple[Sheet, list[Kept]]:
    """Columns keep the kind that they had with all rows, and left-out ones drop no row."""
    incomplete = np.zeros(sheet.rows, np.bool_)
    for column in kept:
        incomplete |= column.reading.gaps[column.reading.index]
    sheet, rows = sheet.without(incomplete, "with a missing cell"), np.flatnonzero(~incomplete)
    return sheet, [column._replace(reading=column.reading.take(rows)) for column in kept]


def _coded(name: str, tests: list[Kept], decision: Kept, options: TableOptions) -> Table:
    rows = len(decision.reading.index)
    classes, codes = np.empty(rows, np.int32), np.empty((len(tests), rows), np.int32)
    decision.reading.encode(decision.cuts, out=classes)
    measurements = {
        test.name: Measurement(test.reading, options.discretize, options.bins)
        for test in tests
        if test.kind == "measurement" and test.cuts is None
    }

    def encode(attribute: int) -> tuple[list[float] | None, int]:
        test = tests[attribute]
        cuts = measurements[test.name].cuts(classes) if test.name in measurements else test.cuts
        return cuts, test.reading.encode(cuts, out=codes[attribute])

    cuts, missing = zip(*map_columns(encode, range(len(tests)), rows), strict=True)
    all_cuts = zip((*tests, decision), (*cuts, decision.cuts), strict=True)
    return Table(
        name,
        attributes=tuple(test.name for test in tests),
        decision=decision.name,
        codes=codes,
        classes=classes,
        missing=np.array(missing, np.int32),
        cuts={column.name: points for column, points in all_cuts if points is not None},
        origin=Origin(kinds={test.name: test.kind for test in tests}, measurements=measurements),
    )


def _merging_notes(kept: list[Kept]) -> list[str]:
    notes = [
        f"Merged spellings in '{column.name}': {abridge(column.reading.merged, most=4)}."
        for column in kept
        if column.reading.merged
    ]
    if (more := len(notes) - MOST_MERGING_NOTES) > 1:
        notes[MOST_MERGING_NOTES:] = [f"Merged spellings in {more:,} more columns."]
    return notes
