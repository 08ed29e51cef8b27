"""Every format becomes a Sheet. A format's library is imported only when it is needed."""

from pathlib import Path
from typing import Any

from acomtr.errors import InputError
from acomtr.tables.options import TableOptions
from acomtr.tables.readers.arff import is_arff, read_arff
from acomtr.tables.readers.delimited import read_delimited
from acomtr.tables.readers.files import format_of, read_bytes, read_text
from acomtr.tables.readers.rows import HeaderFinder, find_header
from acomtr.tables.sheet import Sheet

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")


def read_file(path: Path, options: TableOptions, header: HeaderFinder = find_header) -> Sheet:
    """Any suffix but those of workbooks and Parquet stands for text."""
    suffix = format_of(path)
    finder = None if options.no_header or suffix == ".data" else header
    if suffix in WORKBOOKS:
        from acomtr.tables.readers.workbook import read_workbook

        return read_workbook(read_bytes(path), options.sheet, finder)
    _refuse_option("--sheet", options.sheet is not None)
    if suffix in PARQUET:
        from acomtr.tables.readers.columnar import read_parquet

        _refuse_option("--no-header", options.no_header)
        return read_parquet(read_bytes(path))
    text = read_text(path)
    if suffix == ".arff" or is_arff(text):
        _refuse_option("--no-header", options.no_header)
        return read_arff(text)
    return read_delimited(text, finder)


def read_bundled(path: Path, options: TableOptions) -> Sheet:
    """Our own files need no detecting, which saves the time to import the detectors."""
    _refuse_option("--sheet", options.sheet is not None)
    _refuse_option("--no-header", options.no_header)
    return read_delimited(path.read_text(encoding="utf-8"), find_header, delimiter=",")


def read_object(source: Any, options: TableOptions) -> Sheet:
    from acomtr.tables.readers.frames import read_frame

    _refuse_option("--sheet", options.sheet is not None)
    return read_frame(source, options.no_header)


def _refuse_option(option: str, given: bool) -> None:
    if given:
        raise InputError(f"{option} does not apply to this kind of table. Leave it out.")
