"""`acomtr run`."""

from typing import Any

import click

import acomtr
from acomtr.cli.experiment_options import conduct, experiment_options


@click.command()
@click.argument("config")
@experiment_options
def run(config: str, **options: Any) -> None:
    """Compare algorithms over many random costs.

    CONFIG is a YAML file, or the name of a shipped one: paper, zoo, voting, tic-tac-toe,
    mushroom, rsfsaco or hard. Options override it. The tables are printed, and the trials and
    figures saved. If a run is stopped, the same command resumes it.
    """
    conduct(lambda: acomtr.run(config, **options))
