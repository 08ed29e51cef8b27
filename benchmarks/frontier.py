"""The proven frontier against trying every subset with NumPy."""

import click
import numpy as np

import acomtr
from acomtr.tables import Table
from benchmarks.common import draw_prices, show, timed


def every_subset(table: Table, costs: np.ndarray) -> list[tuple[int, int]]:
    """Each subset refines its parent's blocks, so it takes one `np.unique` and one count."""
    classes, pairs = table.classes.max() + 1, []

    def visit(blocks: np.ndarray, cost: int, start: int) -> None:
        counts = np.bincount(blocks * classes + table.classes, minlength=table.rows * classes)
        counts = counts.reshape(-1, classes)
        pairs.append((cost, -int(counts[np.count_nonzero(counts, axis=1) == 1].sum())))
        for a in range(start, len(costs)):
            refined = np.unique(blocks * table.rows + table.codes[a], return_inverse=True)[1]
            visit(refined, cost + int(costs[a]), a + 1)

    visit(np.zeros(table.rows, np.int64), 0, 0)
    best: list[tuple[int, int]] = []
    for cost, rows in sorted(pairs):
        if not best or -rows > best[-1][1]:
            best.append((cost, -rows))
    return best


@click.command()
def frontier() -> None:
    """Zoo's frontier, through `acomtr.frontier`, for each distribution of costs."""
    table, rows = acomtr.load("zoo"), []
    acomtr.frontier(table)  # compiles
    for distribution in ("unit", "uniform", "normal", "pareto"):
        (prices,) = draw_prices(table, distribution, seed=1, trials=1)
        ours, found = timed(acomtr.frontier, table, prices)
        plain, expected = timed(every_subset, table, prices.alone)
        assert found.optimal and [(p.cost, p.positive_region) for p in found.points] == expected
        rows.append(
            [distribution, f"{ours * 1e3:.1f}", f"{plain * 1e3:,.0f}", f"{plain / ours:,.0f}"]
        )
    show(rows, ["Costs", "acomtr (ms)", "Every subset (ms)", "Ratio"])
