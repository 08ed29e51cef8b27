from pathlib import Path
from typing import Any

import click

import acomtr
from acomtr.cli import questions
from acomtr.cli.table_options import table_options


@click.command()
@questions.costs
@questions.require
@questions.validate
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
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
    if plot:
        from acomtr.reports.frontier_chart import check_chart_path

        check_chart_path(plot)
    found = acomtr.frontier(**options)
    questions.show(found, as_json)
    if plot:
        found.plot(plot)
        click.echo(f"Wrote {plot}", err=True)
    questions.end(found)
