"""How measures are grouped, alike in tables and in figures."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from acomtr.experiments import Results
from acomtr.experiments.measures import Measures

K = TypeVar("K", bound=Hashable)


class Comparison(NamedTuple):
    """The algorithms side by side in several cells, which share their dataset or their costs."""

    name: str
    title: str
    varying: str  # what the cells differ in
    cells: dict[str, list[Measures]]


def grouped(measures: Iterable[Measures], key: Callable[[Measures], K]) -> dict[K, list[Measures]]:
    groups = defaultdict(list)
    for each in measures:
        groups[key(each)].append(each)
    return dict(groups)


def by_dataset(measures: Iterable[Measures]) -> dict[str, list[Measures]]:
    return grouped(measures, lambda each: each.dataset.label)


def by_distribution(measures: Iterable[Measures]) -> dict[str, list[Measures]]:
    return grouped(measures, lambda each: each.distribution.label)


def by_algorithm(measures: Iterable[Measures]) -> dict[str, list[Measures]]:
    return grouped(measures, lambda each: each.algorithm.label)


def comparisons(results: Results) -> list[Comparison]:
    """One for each dataset; or one for all, when they have a single distribution of costs."""
    datasets, costs = by_dataset(results.measures), results.experiment.costs
    if len(costs) == 1 and len(datasets) > 1:
        return [Comparison(costs[0].label, f"Costs: {costs[0].label}", "Dataset", datasets)]
    return [
        Comparison(label, _title(measures[0]), "Costs", by_distribution(measures))
        for label, measures in datasets.items()
    ]


def marked_label(measures: Measures) -> str:
    return measures.algorithm.label + " (r)" * measures.algorithm.reconstruction


def _title(measures: Measures) -> str:
    table = measures.dataset
    return (
        f"{table.label}: {table.rows:,} rows, {table.width:,} attributes, decision {table.decision}"
    )
