"""FOF against the number of ants: the paper's Tables 3 and 4."""

from acomtr.experiments import Results
from acomtr.experiments.measures import Measures
from acomtr.reports.cells import interval, milliseconds, p_value, share
from acomtr.reports.document import Grid
from acomtr.reports.grouping import by_algorithm, by_dataset, by_distribution, marked_label
from acomtr.reports.notes import AGAINST_FEWEST, FOF, SIGNIFICANT, STAR, TIME, caveats

DATASETS_ABREAST = 4


def sweep_grids(results: Results) -> list[Grid]:
    grids = []
    for measures in by_algorithm(results.measures).values():
        label = marked_label(measures[0])
        datasets = list(by_dataset(measures).values())
        for start in range(0, len(datasets), DATASETS_ABREAST):
            grids.append(_fof_grid(label, datasets[start : start + DATASETS_ABREAST]))
        if measures[-1].against_fewest_ants:
            grids.append(_trend_grid(label, measures))
    return grids


def _fof_grid(label: str, datasets: list[list[Measures]]) -> Grid:
    fewest = datasets[0][0].algorithm.ants
    rows = [
        [
            row[0].distribution.label if row[0].algorithm.ants == fewest else "",
            f"{row[0].algorithm.ants:,}",
            *map(_fof_cell, row),
        ]
        for row in zip(*datasets, strict=True)
    ]
    headers = ["Costs", "Ants", *(each[0].dataset.label for each in datasets)]
    notes = [FOF, STAR, *caveats([each for series in datasets for each in series])]
    return Grid(f"{label}: FOF (95% interval) by the number of ants", headers, rows, 1, notes)


def _fof_cell(each: Measures) -> str:
    test = each.against_best
    worse = test is not None and test.p < SIGNIFICANT and test.dearer > test.cheaper
    return f"{'*' * worse}{share(each.fof, 2)} ({interval(each, 2)})"


def _trend_grid(label: str, measures: list[Measures]) -> Grid:
    fewest, most = (f"{measures[at].algorithm.ants:,}" for at in (0, -1))
    rows = [
        ["" if at else dataset, distribution, *_trend_row(series[0], series[-1])]
        for dataset, of_dataset in by_dataset(measures).items()
        for at, (distribution, series) in enumerate(by_distribution(of_dataset).items())
    ]
    headers = ["Dataset", "Costs", "Cheaper", "Dearer", "p", f"ms at {fewest}", f"ms at {most}"]
    title = f"{label}: trials with {most} ants against {fewest}"
    return Grid(title, headers, rows, 2, [AGAINST_FEWEST, TIME])


def _trend_row(fewest: Measures, most: Measures) -> list[str]:
    test = most.against_fewest_ants
    assert test is not None
    counts = [f"{test.cheaper:,}", f"{test.dearer:,}"]
    return [*counts, p_value(test), milliseconds(fewest), milliseconds(most)]
