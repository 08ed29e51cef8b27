"""The numbers in docs/reproduction.md are those of the committed results."""

import re
from pathlib import Path

from acomtr.experiments import Results
from acomtr.reports.cells import interval, share
from acomtr.reports.grouping import by_dataset
from acomtr.reports.published import published_fof

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "reproduction.md").read_text(encoding="utf-8")


def test_the_five_published_numbers_stand_beside_ours():
    five = list(filter(published_fof, Results(ROOT / "results/published/paper").measures))
    assert len(five) == 5
    for each in five:
        numbers = re.escape(f"| {published_fof(each)} | {share(each.fof)} | {interval(each)} |")
        assert re.search(f"`{each.algorithm.name}`.* {numbers}", PAGE)


def test_the_shortest_reducts():
    datasets = by_dataset(Results(ROOT / "results/published/rsfsaco").measures)
    assert len(datasets) == 9
    for name, measures in datasets.items():
        assert not any(each.unproven for each in measures)
        found = " | ".join(str(round(each.fof * each.trials)) for each in measures)
        assert f"| {name} | {measures[0].least_optimum} | {found} |" in PAGE
