"""Algorithms side by side: the paper's Table 5, and the sizes that Chen, Miao and Wang compare."""

from acomtr.experiments import Results
from acomtr.experiments.measures import Measures
from acomtr.reports.cells import interval, milliseconds, p_value, share
from acomtr.reports.document import Grid
from acomtr.reports.grouping import Comparison, by_dataset, comparisons, marked_label
from acomtr.reports.notes import AGAINST_BEST, EXCESS, FOF, TIME, caveats, sources
from acomtr.reports.published import published_fof


def comparison_grids(results: Results) -> list[Grid]:
    grids = [_measures_grid(each) for each in comparisons(results)]
    unit = [each for each in results.measures if each.distribution.name == "unit"]
    return [*grids, _sizes_grid(unit)] if unit else grids


def _measures_grid(comparison: Comparison) -> Grid:
    headers = [comparison.varying, "Algorithm", "FOF", "95% interval", "MEF", "AEF", "p", "ms"]
    rows = [
        ["" if at else label, *_measures_row(each)]
        for label, cell in comparison.cells.items()
        for at, each in enumerate(cell)
    ]
    measures = [each for cell in comparison.cells.values() for each in cell]
    said = [FOF, EXCESS, AGAINST_BEST, TIME, *caveats(measures), *sources(measures)]
    if any(row[-1] for row in rows):
        return Grid(comparison.title, [*headers, "Published"], rows, 2, said)
    return Grid(comparison.title, headers, [row[:-1] for row in rows], 2, said)


def _measures_row(each: Measures) -> list[str]:
    published = published_fof(each)
    return [
        marked_label(each),
        share(each.fof),
        interval(each),
        share(each.mef),
        share(each.aef, 4),
        p_value(each.against_best),
        milliseconds(each),
        "" if published is None else share(published),
    ]


def _sizes_grid(measures: list[Measures]) -> Grid:
    rows = [
        [
            "" if at else each.dataset.label,
            marked_label(each),
            ", ".join(f"{size} ({count:,})" for size, count in each.sizes.items()),
            "" if at else "at most " * (each.unproven == each.trials) + str(each.least_optimum),
            milliseconds(each),
        ]
        for cell in by_dataset(measures).values()
        for at, each in enumerate(cell)
    ]
    headers = ["Dataset", "Algorithm", "Size (trials)", "Minimum", "ms"]
    return Grid("Sizes found with unit costs", headers, rows, 3, [TIME, *caveats(measures)])
