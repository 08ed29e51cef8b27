"""aco-plus, our own colony: ants that follow the clauses, and then improve their set by swaps.

An ant repeatedly takes a missed clause and adds one of its attributes, drawn by pheromone and by
how many missed clauses it hits per price. Then it swaps: it drops what is least needed until its
set is cheaper than the best so far, adds the best attribute of a missed clause, and makes the
clauses that stay missed weigh more, which drives it out of local optima.
"""

from typing import NamedTuple

import numpy as np

from acomtr.compiled import halted, inline, kernel
from acomtr.compiled.bits import NONE, ONE, Bits, Floats, Ints, copy, fill, has, lowest
from acomtr.roughset import Universe
from acomtr.roughset.pool import LEARNT, WORK, ask_rows, clause_words
from acomtr.roughset.reduction import drop_dearest_first
from acomtr.solvers.contract import UNLIMITED, Answer, Problem
from acomtr.solvers.heuristic import (
    COST,
    SIZE,
    Count,
    Heuristic,
    Task,
    accumulate,
    begin,
    draw,
    offer,
    spin,
    total,
)

_SAMPLE = 64  # the most missed clauses that one choice looks at
_EVAPORATION, _FAINTEST = 0.3, 0.1


class Nest(NamedTuple):
    pheromone: Floats  # by attribute
    worth: Floats  # 1 / price
    gains: Floats
    moved: Ints  # the step at which each attribute last came or went
    weights: Ints  # by clause
    unhit: Bits
    once: Bits  # the clauses that exactly one attribute of the set hits
    spare: Ints  # room for a set
    sample: Ints  # room for missed clauses

    @staticmethod
    def of(task: Task) -> "Nest":
        pheromone, worth, gains = np.empty((3, len(task.prices)))
        moved, spare = np.empty((2, len(task.prices)), np.int64)
        unhit, once = np.empty((2, len(task.pool.live)), np.uint64)
        weights = np.empty(len(task.pool.clauses), np.int64)
        sample = np.empty(_SAMPLE, np.int64)
        return Nest(pheromone, worth, gains, moved, weights, unhit, once, spare, sample)


class Plus(Heuristic, frozen=True):
    name = "aco-plus"
    ants: Count = 8
    swaps: Count | None = None  # for each ant; by default 4 for every attribute outside the core

    def search(self, task: Task, universe: Universe) -> None:
        nest = universe.per_thread((Nest, len(task.pool.clauses)), lambda: Nest.of(task))
        forage(task, nest, self.ants, self.swaps or _usual_swaps(task), UNLIMITED)


def improve(problem: Problem, best: Answer, work: int) -> Answer:
    """Let a colony try to beat a set, for a given amount of work."""
    task = Task.of(problem, problem.universe)
    task.best[: len(best.attributes)] = best.attributes
    task.record[:] = problem.prices.alone[list(best.attributes)].sum(), len(best.attributes)
    if begin(task):
        forage(task, Nest.of(task), UNLIMITED, _usual_swaps(task), work)
    return problem.answer(task.best[: task.record[SIZE]].tolist())


def _usual_swaps(task: Task) -> int:
    return 4 * min(len(task.prices) - task.fixed, 250)


@kernel
def forage(task: Task, nest: Nest, ants: int, swaps: int, work: int) -> None:
    """Send out ants until all have gone, or the work is spent."""
    pool, path, fixed = task.pool, task.path, task.fixed
    for a in range(len(task.prices)):
        nest.pheromone[a], nest.worth[a] = 1.0, np.exp(-task.log_prices[a])
    work += pool.tally[WORK]
    for _ in range(ants):
        fill(nest.weights, 1)
        fill(nest.moved, -UNLIMITED)
        size, step = fixed, -1  # while the ant builds its first set, the step stays -1
        while step < swaps:
            if halted(task.flag) or pool.tally[WORK] > work:
                return
            work -= size * clause_words(pool) + len(task.prices) + _SAMPLE * 8
            missed = _survey(task, nest, size)
            if step >= 0 and total(task.prices, path[:size]) >= task.record[COST]:
                if size == fixed:
                    return
                size = _drop(task, nest, size, step)
            elif missed:
                path[size] = _choose(task, nest, step)
                nest.moved[path[size]] = step
                size += 1
                step += step >= 0
            elif _submit(task, nest, size):
                step += 1
        for a in range(len(task.prices)):
            nest.pheromone[a] = max((1 - _EVAPORATION) * nest.pheromone[a], _FAINTEST)
        for i in range(task.record[SIZE]):
            nest.pheromone[task.best[i]] += _EVAPORATION


@inline
def _survey(task: Task, nest: Nest, size: int) -> bool:
    """Find the clauses that the set hits once or never, and say whether it misses any."""
    words, covers = clause_words(task.pool), task.pool.covers
    unhit, once = nest.unhit[:words], nest.once[:words]
    copy(task.pool.live[:words], unhit)
    fill(once, NONE)
    for i in range(size):
        hit = covers[task.path[i]]
        for k in range(words):
            once[k] = once[k] & ~hit[k] | unhit[k] & hit[k]
            unhit[k] &= ~hit[k]
    missed = NONE
    for k in range(words):
        missed |= unhit[k]
    return missed != NONE


@inline
def _submit(task: Task, nest: Nest, size: int) -> bool:
    """Offer a set that hits every known clause, unless the rows refute it."""
    pool, known = task.pool, task.pool.tally[LEARNT]
    if not pool.complete and ask_rows(pool, task.path[:size]) >= 0:
        for clause in range(known, pool.tally[LEARNT]):
            nest.weights[clause % len(nest.weights)] = 1
        return False
    copy(task.path[:size], nest.spare)
    offer(task, nest.spare[: drop_dearest_first(pool, nest.spare, task.fixed, size, task.prices)])
    return True


@inline
def _drop(task: Task, nest: Nest, size: int, step: int) -> int:
    """Drop the attribute that alone hits the least weight per price, sparing the newest."""
    path, weakest, least = task.path, size - 1, np.inf
    for place in range(task.fixed, size):
        a, loss = path[place], 0
        if nest.moved[a] == step - 1:
            continue
        bar = least / nest.worth[a]
        for k in range(clause_words(task.pool)):
            own = nest.once[k] & task.pool.covers[a, k]
            while own:
                loss += nest.weights[64 * k + lowest(own)]
                own &= own - ONE
            if loss > bar:
                break
        if loss < bar or (loss == bar and nest.moved[a] < nest.moved[path[weakest]]):
            weakest, least = place, loss * nest.worth[a]
    nest.moved[path[weakest]] = step
    path[weakest] = path[size - 1]
    return size - 1


@inline
def _choose(task: Task, nest: Nest, step: int) -> int:
    """An attribute of a random missed clause: drawn while building, and later the best."""
    clauses, gains = task.pool.clauses, nest.gains
    missed = nest.sample[: _sample_missed(task, nest)]
    target = clauses[missed[draw(len(missed))]]
    fill(gains, 0.0)
    for i in range(len(missed)):
        weight = nest.weights[missed[i]]
        nest.weights[missed[i]] += step >= 0
        for w in range(len(target)):
            shared = target[w] & clauses[missed[i], w]
            while shared:
                gains[64 * w + lowest(shared)] += weight
                shared &= shared - ONE
    if step < 0:
        for a in range(len(gains)):
            gains[a] = nest.pheromone[a] * (gains[a] * nest.worth[a]) ** 4
        accumulate(gains)
        return spin(gains)
    best, top = -1, -1.0
    for a in range(len(gains)):
        if has(target, a):
            barred = nest.moved[a] >= step - 1 or task.prices[a] >= task.record[COST]
            score = 0.0 if barred else gains[a] * nest.worth[a]
            if score > top or (score == top and nest.moved[a] < nest.moved[best]):
                best, top = a, score
    return best


@inline
def _sample_missed(task: Task, nest: Nest) -> int:
    words, count = clause_words(task.pool), 0
    k = draw(words)
    for _ in range(words):
        k = k + 1 if k + 1 < words else 0
        unhit = nest.unhit[k]
        while unhit and count < _SAMPLE:
            nest.sample[count] = 64 * k + lowest(unhit)
            unhit &= unhit - ONE
            count += 1
    return count
