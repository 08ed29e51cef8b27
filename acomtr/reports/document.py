"""A report as plain words and tables, before it is given a format."""

from collections.abc import Sequence
from typing import NamedTuple


class Grid(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: int  # the leading columns that hold words; numbers follow, aligned right
    notes: Sequence[str] = ()

    @property
    def alignment(self) -> list[str]:
        return ["left" if at < self.text_columns else "right" for at in range(len(self.headers))]


class Document(NamedTuple):
    heading: str
    summary: str
    folder: str
    grids: list[Grid]

    @property
    def notes(self) -> list[str]:
        """Those of all its tables, each once."""
        return list(dict.fromkeys(note for grid in self.grids for note in grid.notes))
