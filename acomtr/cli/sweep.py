"""`acomtr sweep`."""

from typing import Any

import click

import acomtr
from acomtr.cli.experiment_options import conduct, experiment_options


@click.command()
@click.argument("config", required=False)
@click.option(
    "--ants",
    default="100..400",
    show_default=True,
    metavar="FROM..TO[:STEP]",
    help="The numbers of ants, in steps of 50 unless told.",
)
@experiment_options
def sweep(config: str | None, **options: Any) -> None:
    """Measure how the number of ants affects the result.

    Varies `ants` in the algorithms of CONFIG that have it, and skips the others. With no CONFIG
    it makes Tables 3 and 4 of Xu, Zhao, Min and Zhu (2013).
    """
    conduct(lambda: acomtr.sweep(config, **options))
