"""Formats that Arrow reads a column at a time: Parquet, and large regular CSV files."""

from json import JSONDecodeError
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from acomtr.errors import InputError
from acomtr.tables import limits
from acomtr.tables.readers.rows import Top, numbered
from acomtr.tables.sheet import Cells, Index, Sheet, as_text, narrow
from acomtr.tables.threads import map_columns

FEW_VALUES = 1000  # up to here, a column's values are quicker to handle as a Python list


def read_parquet(content: bytes) -> Sheet:
    table = _parquet_table(content)
    if not table.num_rows or not table.num_columns:
        raise InputError("it has no rows of data.")
    names, columns = list(map(as_text, table.column_names)), table.columns
    del table
    categories = [i for i, column in enumerate(columns) if pa.types.is_dictionary(column.type)]
    for i in categories:  # their dictionaries may hold values that no row has
        columns[i] = columns[i].cast(columns[i].type.value_type)
    cells = _columns(names, columns)
    for i in categories:
        cells[i].nominal = True
    return Sheet(cells, range(1, len(cells[0].index) + 1), declares_names=True)


def _parquet_table(content: bytes) -> Any:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
        table.validate(full=True)
        # pandas stores its row labels as last columns, where the decision is looked for.
        labels = (table.schema.pandas_metadata or {}).get("index_columns", [])
        return table.drop_columns([name for name in table.column_names if name in labels])
    except (pa.ArrowException, OSError, UnicodeDecodeError, JSONDecodeError) as error:
        raise InputError(f"it is not a sound Parquet file ({error}). Write it again.") from None


def read_regular_csv(text: str, delimiter: str, top: Top) -> Sheet | None:
    """None for a file with uneven rows or doubtful quotes, which must be read row by row."""
    first_line, width = top.sample[0][0], len(top.names)
    last_line = text.count("\n", 0, len(text) - _blank_ending(text)) + 1
    limits.check_shape(last_line, width)
    columns = _parsed(text, delimiter, top)
    if len(columns) < width:
        return None
    lines, line_word = range(first_line, first_line + len(columns[0])), "line"
    if last_line not in lines:  # it has empty lines, or else a stray quote has swallowed rows
        if '"' in text:
            return None
        lines, line_word = range(1, len(lines) + 1), "data row"
    cells = _columns(top.names + [""] * (len(columns) - width), columns)
    if any(any(extra.texts) for extra in cells[width:]):
        return None
    return Sheet(cells[:width], lines, line_word, headless=top.line == 0, notes=top.notes)


def _blank_ending(text: str) -> int:
    ending = text[-10_000:]
    return len(ending) - len(ending.rstrip("\r\n"))


def _parsed(text: str, delimiter: str, top: Top) -> list[Any]:
    """The columns of text below the header, or none if Arrow would not read them rightly."""
    from pyarrow import csv

    quoted = '"' in text
    if quoted and f'{delimiter} "' in text:
        return []
    samples = list(zip(*(cells for _, cells in top.sample), strict=False))
    indexed = pa.dictionary(pa.int32(), pa.string())
    types = {
        name: indexed if len(set(sample)) < 0.9 * len(sample) else pa.string()
        for name, sample in zip(numbered(len(samples)), samples, strict=True)
    }
    try:
        return csv.read_csv(
            pa.BufferReader(text.encode()),
            csv.ReadOptions(
                column_names=[*types], skip_rows=top.sample[0][0] - 1, block_size=2**21
            ),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values=quoted),
            csv.ConvertOptions(column_types=types),
        ).columns
    except pa.ArrowInvalid:
        return []


def _columns(names: list[str], columns: list[Any]) -> list[Cells]:
    each_row = np.arange(len(columns[0]))

    def index(position: int) -> Cells:
        column, columns[position] = columns[position], None  # which keeps the peak of memory low
        return _cells(names[position], column, each_row)

    return map_columns(index, range(len(names)), len(each_row))


def _cells(name: str, column: Any, each_row: Index) -> Cells:
    kind = column.type
    if pa.types.is_nested(kind):
        raise InputError(f"column '{name}' holds lists or records. Give each value a column.")
    if pa.types.is_floating(kind):
        return Cells(name, column.to_numpy(), each_row)
    if _is_text(kind) and len(column) > FEW_VALUES and _hardly_repeats(column[:FEW_VALUES]):
        return Cells(name, column, each_row)  # indexing would save nothing
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    values = encoded.dictionary
    index = narrow(np.asarray(np.from_dlpack(encoded.indices), np.int32), len(values))
    bulky = _is_text(values.type) and len(values) > FEW_VALUES
    return Cells(name, values if bulky else values.to_pylist(), index)


def _hardly_repeats(sample: Any) -> bool:
    return len(sample.unique()) > 0.9 * len(sample)


def _is_text(kind: Any) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)
