"""CSV and its kin, with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from acomtr.errors import InputError
from acomtr.tables.readers.rows import HeaderFinder, Row, Top, gather, read_top
from acomtr.tables.sheet import Sheet

DELIMITERS = [",", ";", "\t", "|"]
BULK_CHARACTERS = 2_000_000  # from here up Arrow's speed repays importing it
BULK_ROWS = 1000  # and from here up, its cost for each column


def read_delimited(text: str, header: HeaderFinder | None, delimiter: str = "") -> Sheet:
    delimiter = delimiter or _delimiter(text)
    top = read_top(_rows(text, delimiter), header, "line")
    mark = "." if delimiter == "," else top.decimal_mark()
    return replace(read_in_bulk(text, delimiter, top) or gather(top, "line"), decimal_mark=mark)


def read_in_bulk(text: str, delimiter: str, top: Top) -> Sheet | None:
    """A long and regular file, a column at a time. None for any other."""
    if len(text) < BULK_CHARACTERS or text.count("\n", 0, 50_000_000) < BULK_ROWS or not top.sample:
        return None
    from acomtr.tables.readers.columnar import read_regular_csv

    return read_regular_csv(text, delimiter, top)


def lines_of(text: str) -> Iterator[str]:
    """The lines with their ends, one at a time: the text may be too large to copy."""
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _delimiter(text: str) -> str:
    import clevercsv

    lines = (line.strip("\r\n") for line in lines_of(text[:100_000]) if line.strip())
    sample = "\n".join(islice(lines, 20))[:8000]
    dialect = clevercsv.Detector().detect(sample, delimiters=DELIMITERS)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines_of(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                _check_quotes(cells, delimiter, line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise _open_quote(line) from None


def _check_quotes(cells: list[str], delimiter: str, line: int) -> None:
    """A cell may hold line breaks, but one that holds whole rows began with a stray quote."""
    for cell in cells:
        if any(part.count(delimiter) == max(len(cells) - 1, 1) for part in cell.splitlines()[1:]):
            raise _open_quote(line)


def _open_quote(line: int) -> InputError:
    return InputError(
        f"line {line} has a cell that runs on and on. Close or remove the quote that opens it."
    )
