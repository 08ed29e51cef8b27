"""A report for the terminal."""

from textwrap import fill

from tabulate import tabulate

from acomtr.reports.document import Document, Grid

WIDTH = 100


def as_text(document: Document) -> str:
    blocks = [_fill(f"{document.heading}: {document.summary}, saved in {document.folder}")]
    blocks += [f"{_fill(grid.title)}\n\n{grid_as_text(grid)}" for grid in document.grids]
    return "\n\n".join([*blocks, "\n".join(map(_fill, document.notes))]).rstrip()


def grid_as_text(grid: Grid) -> str:
    """The table, with its widest columns wrapped as far as it takes to fit."""
    headers, rows = grid.headers, grid.rows
    widest = max(len(cell) for row in [headers, *rows] for cell in row)
    for width in range(min(widest, WIDTH), 0, -1):
        table = tabulate(rows, headers, disable_numparse=True, colalign=grid.alignment)
        if max(map(len, table.splitlines())) <= WIDTH:
            break
        headers, *rows = ([fill(cell, width) for cell in row] for row in [grid.headers, *grid.rows])
    return table


def _fill(text: str) -> str:
    return fill(text, WIDTH, break_on_hyphens=False)
