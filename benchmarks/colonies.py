"""aco-plus against the paper's best colony, at equal CPU time."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, product
from pathlib import Path

import click
import numpy as np

import acomtr
from acomtr.roughset import Universe
from acomtr.solvers import Problem, make_solver, optimum
from benchmarks.common import draw_prices, show

SEED = 2027  # aco-plus was tuned on other seeds
PAPER = ["zoo", "voting", "tic-tac-toe", "mushroom"]
HARD = {"dermatology": 3000, "lung-cancer": 3000, "promoters": 3000, "splice": 12, "dna": 12}
DISTRIBUTIONS = ["uniform", "normal", "pareto"]
OPTIMA = Path(__file__).with_name("optima.json")


def problems(name: str, distribution: str, trials: int, **limits: int) -> list[Problem]:
    universe = Universe(acomtr.load(name))
    universe.list_clauses()
    prices = draw_prices(universe.table, distribution, SEED, trials)
    return [Problem(universe, each, SEED + trial, **limits) for trial, each in enumerate(prices)]


def costs_and_time(name: str, trials: list[Problem], **parameters: int) -> tuple[np.ndarray, float]:
    solver = make_solver(name, parameters)
    solver.solve(trials[0])  # compiles
    start = time.thread_time()
    costs = np.array([solver.solve(problem).cost for problem in trials])
    return costs, (time.thread_time() - start) / len(trials)


@click.command()
@click.option("--work", default=4_000_000_000, help="For each trial.")
def fix_optima(work: int) -> None:
    """Fix the hard tables' optima, or best known costs, by long runs of the exact search."""
    lines = []
    with ThreadPoolExecutor(2) as threads:
        for (name, trials), distribution in product(HARD.items(), DISTRIBUTIONS):
            answers = list(threads.map(optimum, problems(name, distribution, trials, work=work)))
            cell = {"proven": sum(a.optimal for a in answers), "costs": [a.cost for a in answers]}
            lines.append(f'"{name} {distribution}": {json.dumps(cell)}')
    OPTIMA.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@click.command()
def colonies() -> None:
    """FOF on the cells of the paper's Table 5, and AEF on harder tables."""
    show(
        (_paper_cell(*cell) for cell in product(PAPER, DISTRIBUTIONS)),
        ["Table", "Costs", "FOF plus", "FOF distributed", "µs plus", "µs distributed"],
    )
    known = json.loads(OPTIMA.read_text(encoding="utf-8"))
    show(
        (
            _hard_cell(name, costs, known[f"{name} {costs}"])
            for name, costs in product(HARD, DISTRIBUTIONS)
        ),
        [
            "Table",
            "Costs",
            "Proven",
            "AEF plus",
            "AEF distributed",
            "Ratio",
            "ms plus",
            "ms distributed",
        ],
    )


def _paper_cell(name: str, distribution: str) -> list[str]:
    trials = problems(name, distribution, 10_000)
    least = np.array([optimum(problem).cost for problem in trials])
    runs = [costs_and_time(algorithm, trials) for algorithm in ("aco-plus", "aco-distributed")]
    fofs = [f"{np.mean(costs == least):.4f}" for costs, _ in runs]
    return [name, distribution, *fofs, *(f"{seconds * 1e6:.0f}" for _, seconds in runs)]


def _hard_cell(name: str, distribution: str, known: dict) -> list[str]:
    trials = problems(name, distribution, HARD[name])
    plus, allowed = costs_and_time("aco-plus", trials)
    # The rival's competition is run afresh, keeping its best, until it has had as much time.
    rival, spent = costs_and_time("aco-distributed", trials)
    for again in count(1):
        if spent >= allowed:
            break
        reseeded = [Problem(p.universe, p.prices, p.seed + 10_000 * again) for p in trials]
        costs, seconds = costs_and_time("aco-distributed", reseeded)
        rival, spent = np.minimum(rival, costs), spent + seconds
    ours, theirs = (np.mean(np.maximum(costs / known["costs"] - 1, 0)) for costs in (plus, rival))
    figures = f"{ours:.4f}", f"{theirs:.4f}", f"{ours / theirs:.2f}"
    times = f"{allowed * 1e3:.2f}", f"{spent * 1e3:.2f}"
    return [name, distribution, f"{known['proven']}/{len(trials)}", *figures, *times]
