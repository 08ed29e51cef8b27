"""The three-stage colonies against a plain NumPy version that checks the table at every step."""

from functools import partial
from itertools import pairwise

import click
import numpy as np

import acomtr
from acomtr.roughset import Universe
from acomtr.solvers import Problem, make_solver
from acomtr.tables import Table
from benchmarks.common import draw_prices, show, timed


def positive_region(table: Table, attributes: list[int]) -> int:
    blocks = np.zeros(table.rows, np.int64)
    for a in attributes:
        blocks = np.unique(
            blocks * (table.codes[a].max() + 1) + table.codes[a], return_inverse=True
        )[1]
    classes = table.classes.max() + 1
    counts = np.bincount(blocks * classes + table.classes, minlength=(blocks.max() + 1) * classes)
    counts = counts.reshape(-1, classes)
    return int(counts[np.count_nonzero(counts, axis=1) == 1].sum())


def plain_trial(table: Table, costs: np.ndarray, distributed: bool) -> int:
    """The paper's competition on a table without a core: 4 colonies of 5 batches of 20 ants."""
    rng, width = np.random.default_rng(0), len(costs)
    full, found = positive_region(table, list(range(width))), []

    def delete(path: list[int]) -> list[int]:
        for a in path[::-1]:
            if positive_region(table, rest := [b for b in path if b != a]) == full:
                path = rest
        return path

    for alpha in (1, 2, 3, 4):
        pheromone = np.ones((width, width))
        for _ in range(5):
            walking, stopped = [[int(rng.integers(width))] for _ in range(20)], []
            while walking:
                for path in list(walking):
                    weights = (1000 / costs) ** alpha * pheromone[path[-1]] ** 2
                    weights[path] = 0
                    path.append(int(rng.choice(width, p=weights / weights.sum())))
                    if positive_region(table, path) == full:
                        walking.remove(path)
                        stopped.append(delete(path) if distributed else path)
                        for a, b in pairwise(stopped[-1]):
                            pheromone[[a, b], [b, a]] += 1
        found += stopped if distributed else map(delete, stopped)
    return min(int(costs[path].sum()) for path in found)


@click.command()
def ants() -> None:
    """Time per trial on Mushroom with normal costs, on one core."""
    table, rows = acomtr.load("mushroom"), []
    prices = draw_prices(table, "normal", seed=1, trials=1000)
    for name in ("aco-centralized", "aco-distributed"):
        solver = make_solver(name)
        solver.solve(Problem(Universe(table), prices[0]))  # compiles

        def trials(solver=solver) -> None:
            universe = Universe(table)  # preparing the table is inside the time
            for seed, each in enumerate(prices):
                solver.solve(Problem(universe, each, seed))

        plain_run = partial(plain_trial, table, distributed=name == "aco-distributed")
        ours = timed(trials)[0] / len(prices)
        plain = np.mean([timed(plain_run, each.alone)[0] for each in prices[:3]])
        rows.append([name, f"{ours * 1e3:.3f}", f"{plain * 1e3:,.0f}", f"{plain / ours:,.0f}"])
    show(rows, ["Algorithm", "acomtr (ms)", "Plain NumPy (ms)", "Ratio"])
