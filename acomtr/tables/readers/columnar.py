"""Formats that Arrow reads a column at a time: Parquet, and large regular CSV files."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from acomtr.errors import InputError
from acomtr.tables import limits
from acomtr.tables.readers.rows import Top, numbered
from acomtr.tables.sheet import Cells, Index, Sheet, as_text, narrow

FEW_VALUES = 1000  # up to here, a column's values are quicker to handle as a Python list


def read_parquet(content: bytes) -> Sheet:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is not a sound Parquet file ({error}). Write it again.") from None
    # pandas stores its row labels as last columns, where the decision is looked for.
    labels = (table.schema.pandas_metadata or {}).get("index_columns", [])
    table = table.drop_columns([label for label in labels if isinstance(label, str)])
    if not table.num_rows:
        raise InputError("it has no rows of data.")
    names = [as_text(name) for name in table.column_names]
    return Sheet(_columns(names, table.columns), range(1, table.num_rows + 1), declares_names=True)


def read_regular_csv(text: str, delimiter: str, top: Top) -> Sheet | None:
    """None for a file with uneven rows or spaces before quotes, which is read row by row."""
    from pyarrow import csv

    first_line, first_cells = top.sample[0]
    if len(first_cells) < len(top.names) or f'{delimiter} "' in text:
        return None
    limits.check_shape(text.count("\n"), len(top.names))
    names = numbered(len(first_cells))
    try:
        columns = csv.read_csv(
            pa.BufferReader(text.encode()),
            csv.ReadOptions(column_names=names, skip_rows=first_line - 1, block_size=2**22),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values='"' in text),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        return None
    rows = len(columns[0])
    if first_line + rows - 1 != text.count("\n", 0, len(text.rstrip())) + 1:
        return None  # it has empty lines or cells of several lines, so its lines must be counted
    cells = _columns(top.names + [""] * (len(names) - len(top.names)), columns)
    if any(any(extra.texts) for extra in cells[len(top.names) :]):
        return None
    lines = range(first_line, first_line + rows)
    return Sheet(cells[: len(top.names)], lines, "line", headless=top.line == 0, notes=top.notes)


def _columns(names: list[str], columns: list[Any]) -> list[Cells]:
    each_row = np.arange(len(columns[0]) if columns else 0)
    # Letting go of each column as it is indexed keeps the peak of memory low.
    columns.reverse()
    return [_cells(name, columns.pop(), each_row) for name in names]


def _cells(name: str, column: Any, each_row: Index) -> Cells:
    kind = column.type
    if nominal := pa.types.is_dictionary(kind):
        column, kind = column.cast(kind.value_type), kind.value_type
    if pa.types.is_nested(kind):
        raise InputError(f"column '{name}' holds lists or records. Give each value a column.")
    if pa.types.is_floating(kind):
        return Cells(name, column.to_numpy(), each_row, nominal)
    text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    if text and len(column) > FEW_VALUES and len(column[:FEW_VALUES].unique()) > 0.9 * FEW_VALUES:
        return Cells(name, column, each_row, nominal)  # so few repeat that indexing saves nothing
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    values = encoded.dictionary
    index = narrow(np.from_dlpack(encoded.indices), len(values))
    bulky = text and len(values) > FEW_VALUES
    return Cells(name, values if bulky else values.to_pylist(), index, nominal)
