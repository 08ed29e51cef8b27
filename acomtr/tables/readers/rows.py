"""Formats that come row by row: finding the header, and turning rows into columns."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from acomtr.errors import InputError
from acomtr.tables import limits
from acomtr.tables.numbers import read_amount, shown_mark
from acomtr.tables.sheet import Cells, Sheet, as_text, narrow

Row = tuple[int, Sequence[Any]]  # its line number and its cells
HeaderFinder = Callable[[list[Row]], int]  # which of the first rows names the columns

FIRST_ROWS = 30
BATCH_CELLS = 1_000_000


class Top(NamedTuple):
    """What the first rows show, and the rows of data."""

    names: list[str]
    line: int  # of the header, or 0
    notes: tuple[str, ...]
    sample: list[Row]
    body: Iterator[Row]  # the sample and all below it

    def decimal_mark(self) -> str | None:
        """The one that the first numbers written as text show, if they show one."""
        texts = {cell for _, cells in self.sample for cell in cells[:200] if isinstance(cell, str)}
        return shown_mark(read_amount(text.strip()) for text in texts)


def find_header(rows: list[Row]) -> int:
    """The first row that spans the table. Titles and export details above it fill less of it."""
    if len(_filled(rows[0][1])) == max(len(cells) for _, cells in rows):
        return 0
    spans = [_filled(cells) for _, cells in rows]
    widths = Counter(map(len, spans[len(spans) // 2 :]))
    width = max(widths, key=lambda cells: (widths[cells], cells))
    for position, span in enumerate(spans):
        lacks_one_name = len(span) == width - 1 > 1 and span[-1] >= len(span)
        if len(span) >= width or len(span) > max(width / 2, 2) or lacks_one_name:
            return position
    return 0


def read_top(rows: Iterable[Row], header: HeaderFinder | None, line_word: str) -> Top:
    rest = (row for row in rows if not _is_blank(row[1]))
    first = list(islice(rest, FIRST_ROWS))
    if not first:
        raise InputError("it is empty. Save the table again.")
    limits.check_shape(1, max(len(cells) for _, cells in first))
    if header is None:
        width = max(_filled(cells)[-1] + 1 for _, cells in first if len(cells) == len(first[0][1]))
        return Top(numbered(width), 0, (), first, chain(first, rest))
    position = header(first)
    (line, cells), sample = first[position], first[position + 1 :]
    names = [" ".join(as_text(cell).splitlines()) for cell in cells[: _filled(cells)[-1] + 1]]
    notes = (f"Took {line_word} {line} as the header, and skipped what is above it.",)
    return Top(names, line, notes if position else (), sample, chain(sample, rest))


def numbered(width: int) -> list[str]:
    return [f"a{number}" for number in range(1, width + 1)]


def gather(top: Top, line_word: str) -> Sheet:
    """Index each column's distinct values, a batch at a time, so that no row is held for long."""
    width = len(top.names)
    limits.check_shape(1, width)
    places: list[defaultdict[Any, int]] = [defaultdict(count().__next__) for _ in range(width)]
    blocks, lines = [], array("q")
    while batch := list(islice(top.body, BATCH_CELLS // width)):
        lines.extend(line for line, _ in batch)
        limits.check_shape(len(lines), width)
        columns = zip(*(_fitted(row, width, line_word) for row in batch), strict=True)
        indexed = (map(p.__getitem__, cells) for p, cells in zip(places, columns, strict=True))
        block = np.fromiter(chain.from_iterable(indexed), np.int32, width * len(batch))
        blocks.append(narrow(block, block.max()).reshape(width, -1))
    if not blocks:
        raise InputError(f"it has no rows of data below the header in {line_word} {top.line}.")
    indexes = np.hstack(blocks)
    cells = [Cells(*column) for column in zip(top.names, map(list, places), indexes, strict=True)]
    return Sheet(cells, lines, line_word, headless=top.line == 0, notes=top.notes)


def _fitted(row: Row, width: int, line_word: str) -> Sequence[Any]:
    line, cells = row
    if len(cells) == width:
        return cells
    if len(cells) > width and _is_blank(cells[width:]):
        return cells[:width]
    found = len(cells) if len(cells) < width else _filled(cells)[-1] + 1
    start = ", ".join(map(as_text, cells[:3]))[:40]
    raise InputError(
        f"{line_word} {line} ({start}) has {found} cell{'s' * (found != 1)}, but there are {width} "
        "columns. Give it a cell for each column, or remove it if it is not data."
    )


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(map(as_text, cells))


def _filled(cells: Sequence[Any]) -> list[int]:
    return [i for i, cell in enumerate(cells) if not isinstance(cell, str) or cell.strip()]
