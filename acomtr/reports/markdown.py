"""A report in Markdown, as GitHub reads it."""

import re

from tabulate import tabulate

from acomtr.reports.document import Document, Grid


def as_markdown(document: Document) -> str:
    summary = f"{document.summary}, saved in {document.folder}."
    blocks = [f"## {_escape(document.heading)}", _escape(summary)]
    for grid in document.grids:
        blocks += [f"### {_escape(grid.title)}", _table(grid)]
    return "\n\n".join([*blocks, *map(_escape, document.notes)])


def _table(grid: Grid) -> str:
    headers, *rows = (list(map(_escape, row)) for row in [grid.headers, *grid.rows])
    return tabulate(rows, headers, "pipe", disable_numparse=True, colalign=grid.alignment)


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(text.split()))
