"""The proven cheapest reduct, and all reducts of that cost."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from acomtr.compiled.bits import unpack
from acomtr.roughset import reduct_batches
from acomtr.solvers import plus
from acomtr.solvers.contract import UNLIMITED, Answer, Problem, Solver
from acomtr.solvers.exact.ladder import HARD, Ladder
from acomtr.solvers.exact.tree import Tree
from acomtr.solvers.heuristic import any_reduct, reduce

_DIVE = 200_000  # work for a first try without a ceiling, which settles most small tables
_TIE_WORK, _MOST_TIES = 20_000_000, 256


class Exact(Solver, frozen=True):
    """Branch and bound with a proof.

    Among reducts of least cost it takes the one with the fewest attributes, then with the earliest.
    Ties can be countless, so it compares only those that a brief look finds.
    """

    name = "exact"

    def solve(self, problem: Problem) -> Answer:
        tree = Tree(problem)
        best = _minimise(problem, tree)
        if not best.optimal or tree.work > _TIE_WORK:
            return best
        ties = _ties(problem, tree, best.cost, tree.work + _TIE_WORK)
        rivals = [best.attributes, *islice(ties, _MOST_TIES)]
        return best._replace(attributes=min(rivals, key=lambda tie: (len(tie), tie)))


def optimum(problem: Problem) -> Answer:
    """Some cheapest reduct; or, if work or time runs out, the best so far and a lower bound."""
    return _minimise(problem, Tree(problem))


def cheapest_reducts(problem: Problem, least: int) -> Iterator[tuple[int, ...]]:
    """Every reduct of the least cost, once that is known: the paper's Definition 2."""
    return _ties(problem, Tree(problem), least, UNLIMITED)


def _minimise(problem: Problem, tree: Tree) -> Answer:
    best = _improve(tree, None, UNLIMITED, min(_DIVE, problem.work))
    if best and tree.finished:
        return _tidy(problem, tree, best, best.cost)
    best = best or any_reduct(problem, problem.universe.pool())
    ladder = Ladder(tree.items.sunk, best.cost, tree.items.grain)
    while ladder.floor < best.cost and tree.work < problem.work and not problem.watch.stopped:
        amounts = problem.prices.amount(best.cost), problem.prices.amount(ladder.floor)
        problem.watch.status = "best {:,}, lower bound {:,}".format(*amounts)
        if ladder.last_work > HARD:
            effort = min(ladder.last_work, (problem.work - tree.work) // 2)
            rival = plus.improve(replace(problem, seed=ladder.floor % 2**32), best, effort)
            best = min(best, rival, key=lambda answer: answer.cost)
        before = tree.work
        best = _improve(tree, best, ladder.ceiling(best.cost - 1), problem.work) or best
        if tree.finished:
            ladder.climb(tree.ceiling, tree.work - before)
    return _tidy(problem, tree, best, ladder.floor)


def _improve(tree: Tree, best: Answer | None, ceiling: int, until: int) -> Answer | None:
    for cost, attributes in tree.sets(ceiling, until):
        best, tree.ceiling = Answer(tuple(attributes), cost), cost - 1
    return best


def _tidy(problem: Problem, tree: Tree, best: Answer, floor: int) -> Answer:
    """Drop what came free, or was overtaken by later choices, and attach the bound."""
    if floor < best.cost or not tree.items.each_has_own_price:
        best = reduce(problem, problem.universe.pool(), list(best.attributes))
    return best._replace(lower_bound=min(floor, best.cost))


def _ties(problem: Problem, tree: Tree, least: int, until: int) -> Iterator[tuple[int, ...]]:
    universe, required = problem.universe, problem.required
    for _, attributes in tree.sets(least, until):
        if tree.items.each_has_own_price:  # then a cheapest set has nothing to spare
            yield tuple(attributes)
            continue
        within = sorted(set(attributes).difference(required))
        for batch in reduct_batches(universe, within, required, problem.watch):
            until -= _TIE_WORK // 4 * (not len(batch))
            if until < 0:
                return
            for flags in unpack(batch, universe.width):
                yield tuple(flags.nonzero()[0].tolist())
