"""Rebuild the published results with the installed acomtr: python results/published/rebuild.py"""

import os
import shutil
import tempfile
from pathlib import Path

import acomtr
from acomtr.experiments import Results
from acomtr.reports import render
from acomtr.reports.figures import save_figures

PUBLISHED = Path("results", "published")
PREFACE = """# Published results

Written by `python results/published/rebuild.py`, and explained in
[the reproduction](../../docs/reproduction.md). Times are from the machine that ran it."""


def main() -> None:
    os.chdir(Path(__file__).resolve().parents[2])
    with tempfile.TemporaryDirectory() as out:
        # The old results go only once all the new ones exist.
        fresh = [
            acomtr.run("paper", out=out),
            acomtr.sweep(out=out),
            acomtr.run("rsfsaco", out=out),
        ]
        pages = [page(publish(results)) for results in fresh]
    (PUBLISHED / "README.md").write_text("\n\n".join([PREFACE, *pages]) + "\n", encoding="utf-8")
    print(f"Rebuilt {PUBLISHED}. Check the numbers in README.md and docs/reproduction.md.")


def publish(results: Results) -> Results:
    """Copy an experiment here under its plain name: links keep working, and no run reuses it."""
    folder = PUBLISHED / results.experiment.name
    if folder.exists():
        shutil.rmtree(folder)
    shutil.copytree(results.folder, folder, ignore=shutil.ignore_patterns(".*"))
    return Results(folder)


def page(results: Results) -> str:
    images = [path for path in save_figures(results) if path.suffix == ".png"]
    links = [f"![{path.stem}]({path.relative_to(PUBLISHED).as_posix()})" for path in images]
    return "\n\n".join([render(results, "markdown"), *links])


if __name__ == "__main__":
    main()
