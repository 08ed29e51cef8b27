from pathlib import Path
from typing import Any

import click

import acomtr
from acomtr.cli import questions
from acomtr.cli.table_options import table_options


def _check_chart(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Before the search, so that a slip of the keyboard does not waste it."""
    if path and path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise click.BadParameter(f"'{path}' must end in .png, .pdf or .svg.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder '{path.parent}'.")
    return path


@click.command()
@questions.costs
@questions.require
@questions.validate
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_chart,
    help="Draw a step chart: .png, .pdf or .svg.",
)
@questions.time_limit
@questions.seed
@questions.as_json
@table_options
def frontier(plot: Path | None, as_json: bool, **options: Any) -> None:
    """Show what each smaller budget would lose.

    TABLE is a file or a bundled name. Every best trade-off between cost and rows decided is
    listed. At the time limit or at Ctrl-C, the points that are not proven are marked.

    \b
    Examples:
      acomtr frontier hepatitis
      acomtr frontier heart-cleveland --validate --plot heart.png
    """
    found = acomtr.frontier(**options)
    questions.show(found, as_json)
    if plot:
        found.plot(plot)
        click.echo(f"Wrote {plot}", err=True)
    questions.end(found)
