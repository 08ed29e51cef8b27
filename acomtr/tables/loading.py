"""The one way in for every table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from acomtr.errors import InputError, suggest, within
from acomtr.tables.bundled import WITH_MEASUREMENTS, bundled_names, bundled_table
from acomtr.tables.options import Name, TableOptions
from acomtr.tables.preparing import prepare
from acomtr.tables.readers import read_bundled, read_file, read_object
from acomtr.tables.table import Table


def load(
    source: Any,
    *,
    decision: Name | None = None,
    ignore: Sequence[Name] | Name = (),
    keep: Sequence[Name] | Name = (),
    no_header: bool = False,
    discretize: str = "quantile",
    bins: int = 5,
    cuts: Mapping[str, Sequence[float] | float] | None = None,
    missing: str = "value",
    as_is: bool = False,
    sheet: Name | None = None,
) -> Table:
    """Read a decision table from a file, a bundled name, a DataFrame or a NumPy array.

    Args:
        decision: The decision column, by name or by number from 1. By default it is the one
            called class, decision, target or label, and otherwise the last.
        ignore: Columns to leave out.
        keep: Columns to keep though they look like identifiers.
        no_header: The file's first row is data. Its columns are then a1, a2 and so on.
        discretize: How measurements become intervals: "quantile", "width" or "mdl".
        bins: How many intervals, for "quantile" and "width".
        cuts: Where to cut particular columns, as in `{"chol": [200, 240]}`.
        missing: A missing cell is a "value" of its own, or "drop" its row.
        as_is: Take every column as written: cut, merge and leave out nothing.
        sheet: The sheet of a workbook, by name or by number from 1.

    Raises:
        InputError: For any fault in the source or the options.
    """
    options = TableOptions.checked(
        decision=decision,
        ignore=ignore,
        keep=keep,
        no_header=no_header,
        discretize=discretize,
        bins=bins,
        cuts=cuts or None,
        missing=missing,
        as_is=as_is,
        sheet=sheet,
    )
    if isinstance(source, Table):
        if options != TableOptions():
            raise InputError(f"{source.name} is already loaded. Give its options to that `load`.")
        return source
    if isinstance(source, str | os.PathLike):
        with within(source):
            return _load_named(Path(source), options)
    with within(type(source).__name__):
        return prepare(read_object(source, options), options, "table", None)


def _load_named(path: Path, options: TableOptions) -> Table:
    if not os.path.isfile(path) and path.name == str(path) and not path.suffix:  # noqa: PTH113
        return _load_bundled(path.name, options)
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return prepare(read_file(path, options), options, name, path.absolute())


def _load_bundled(name: str, options: TableOptions) -> Table:
    if name.lower() not in bundled_names():
        raise InputError(f"no such file or bundled table. {suggest(name, bundled_names())}")
    name = name.lower()
    if name not in WITH_MEASUREMENTS and not options.asks_for_intervals:
        options = msgspec.structs.replace(options, as_is=True)
    file = bundled_table(name)
    return prepare(read_bundled(file, options), options, name, file)
