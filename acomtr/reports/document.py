"""A report as plain words and tables, before it is given a format."""

from typing import NamedTuple


class Grid(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: int  # the leading columns that hold words; numbers follow, aligned right

    @property
    def alignment(self) -> list[str]:
        return ["left" if at < self.text_columns else "right" for at in range(len(self.headers))]


class Document(NamedTuple):
    heading: str
    summary: str
    grids: list[Grid]
    notes: list[str]
