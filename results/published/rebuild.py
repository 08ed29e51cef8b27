"""Rebuild the published results with the installed acomtr: python results/published/rebuild.py"""

import shutil
import tempfile
from pathlib import Path

import acomtr
from acomtr.experiments import Results
from acomtr.reports import render
from acomtr.reports.figures import save_figures

HERE = Path(__file__).parent


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        experiments = [
            acomtr.run("paper", out=out),
            acomtr.sweep(out=out),
            acomtr.run("rsfsaco", out=out),
        ]
        # The old results go only now that all the new ones exist.
        for results in experiments:
            save_figures(results)
            print(render(publish(results)), end="\n\n\n")


def publish(results: Results) -> Results:
    """Copy an experiment here under its plain name: links keep working, and no run reuses it."""
    folder = HERE / results.experiment.name
    if folder.exists():
        shutil.rmtree(folder)
    shutil.copytree(results.folder, folder, ignore=shutil.ignore_patterns(".*"))
    return Results(folder)


if __name__ == "__main__":
    main()
