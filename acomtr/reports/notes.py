"""What a reader must know to take a table's numbers for what they are."""

from collections.abc import Iterator

from acomtr.experiments.measures import Measures
from acomtr.reports.published import published_fof

SIGNIFICANT = 0.05

FOF = "FOF: the share of trials that found the optimal cost."
EXCESS = "MEF and AEF: the largest and the mean excess over that cost, as a share of it."
AGAINST_BEST = "p: a sign test of the trials' costs against the best's, corrected for all pairs."
STAR = f"*: dearer than the best algorithm with as many ants (sign test, p < {SIGNIFICANT})."
AGAINST_FEWEST = "Cheaper, Dearer: how many trials the added ants made so. p: their sign test."
TIME = "ms: CPU time per trial."


def caveats(measures: list[Measures]) -> Iterator[str]:
    if any(each.algorithm.reconstruction for each in measures):
        yield "(r): a reconstruction, since the published operators are not available."
    unproven = {(each.dataset.label, each.distribution.label): each.unproven for each in measures}
    if counts := [f"{n:,} of {' with '.join(cell)} costs" for cell, n in unproven.items() if n]:
        yield (
            f"The optimum is not proven in some trials ({', '.join(counts)}). They are scored "
            "against the best cost that anything found, which may flatter. More 'work' proves more."
        )


def sources(measures: list[Measures]) -> Iterator[str]:
    if any(map(published_fof, measures)):
        yield (
            "Published: FOF in Xu, Zhao, Min and Zhu (2013). That paper does not say how many of "
            "the last ants are filtered; our 20 was fitted to its two ACO values."
        )
