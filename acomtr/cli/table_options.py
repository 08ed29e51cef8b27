"""The TABLE argument and the options that say how to read it, shared by several commands."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _parse_cuts(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    cuts: dict[str, list[float]] = {}
    for text in given:
        name, _equals, points = text.rpartition("=")
        try:
            cuts.setdefault(name, []).extend(float(point) for point in points.split(","))
        except ValueError:
            name = ""
        if not name:
            raise click.BadParameter(f"'{text}' is not a name and numbers, as in chol=200,240.")
    return cuts or None


_PARAMETERS = [
    click.argument("table"),
    click.option(
        "--decision",
        metavar="NAME",
        help="The decision column, by name or number. "
        "[default: the one called class, decision, target or label, else the last]",
    ),
    click.option("--ignore", metavar="NAME", multiple=True, help="Leave a column out. Repeatable."),
    click.option(
        "--keep",
        metavar="NAME",
        multiple=True,
        help="Keep a column that looks like an identifier. Repeatable.",
    ),
    click.option(
        "--no-header", is_flag=True, help="The first row is data; columns are a1, a2 and so on."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option(
        "--discretize",
        type=click.Choice(["quantile", "width", "mdl"]),
        default="quantile",
        show_default=True,
        help="How measurements become intervals.",
    ),
    click.option(
        "--bins",
        type=int,
        metavar="N",
        default=5,
        show_default=True,
        help="How many intervals, for quantile and width.",
    ),
    click.option(
        "--cuts",
        metavar="NAME=200,240",
        multiple=True,
        callback=_parse_cuts,
        help="Cut a column at these points. Repeatable.",
    ),
    click.option(
        "--missing",
        type=click.Choice(["value", "drop"]),
        default="value",
        show_default=True,
        help="A missing cell is a value of its own, or its row is dropped.",
    ),
    click.option(
        "--as-is", is_flag=True, help="Take every column as written: cut, merge and omit nothing."
    ),
]


def table_options(command: Command) -> Command:
    """Pass `table`, and keyword arguments that go straight into `load(table, **options)`."""
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command
