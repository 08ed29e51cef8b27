"""What the report of one experiment says."""

from collections import Counter
from collections.abc import Iterator

from acomtr.experiments import Results
from acomtr.reports.comparison_tables import comparison_grids
from acomtr.reports.document import Document
from acomtr.reports.published import published_fof
from acomtr.reports.sweep_tables import SIGNIFICANT, sweep_grids

_MEASURES = (
    "FOF: the share of trials that found the optimal cost. MEF and AEF: the largest and the mean "
    "excess over that cost, as a share of it. p: a sign test of each trial's cost against the best "
    "algorithm's, corrected for all pairs. ms: CPU time per trial."
)
_SWEEP = (
    "FOF: the share of trials that found the optimal cost. *: dearer than the best algorithm with "
    f"as many ants (p < {SIGNIFICANT}). p: a sign test of the costs in the shared trials. "
    "ms: CPU time per trial."
)
_RECONSTRUCTION = "(r): a reconstruction, since the published operators are not available."
_PUBLISHED = (
    "Published: FOF in Xu, Zhao, Min and Zhu (2013). That paper does not say how many of the last "
    "ants are filtered; our 20 was fitted to its two ACO values."
)


def describe(results: Results) -> Document:
    experiment = results.experiment
    return Document(
        heading=experiment.name,
        summary=f"{experiment.trials:,} trials in each cell, seed {experiment.seed}, "
        f"saved in {results.folder.as_posix()}",
        grids=sweep_grids(results) if experiment.sweep else comparison_grids(results),
        notes=list(_notes(results)),
    )


def _notes(results: Results) -> Iterator[str]:
    experiment = results.experiment
    yield _SWEEP if experiment.sweep else _MEASURES
    if any(each.reconstruction for each in experiment.algorithms):
        yield _RECONSTRUCTION
    if not experiment.sweep and any(map(published_fof, results.measures)):
        yield _PUBLISHED
    unproven: Counter[str] = Counter()
    for each in results.measures[:: len(experiment.algorithms)]:  # one of each cell
        unproven[each.dataset.label] += each.unproven
    if unproven.total():
        counts = ", ".join(f"{count:,} of {name}" for name, count in unproven.items() if count)
        yield (
            f"The optimum is not proven in some trials ({counts}). They are scored against the "
            "best cost that anything found, which may flatter. A higher 'work' proves more."
        )
