"""The exact search's tree, which can be walked again under another ceiling with all it learnt."""

from collections.abc import Iterator

import numpy as np

from acomtr.compiled.bits import NONE, words_for
from acomtr.roughset.pool import Pool
from acomtr.solvers.contract import Problem
from acomtr.solvers.exact import branching
from acomtr.solvers.exact.branching import COUNT, FINISHED, FOUND, FULL, ITEM, SIZE, SPENT, Stack
from acomtr.solvers.exact.items import FREE, Items

SLICE = 10_000_000  # work between two looks at the watch


class Tree:
    def __init__(self, problem: Problem) -> None:
        universe = problem.universe
        self.watch = problem.watch
        self.items = Items.of(problem.prices, problem.required)
        self.pool = universe.pool()
        if not self.pool.complete:
            # The dearer a pass over the rows, the more it is worth learning from each.
            appetite = min(4 + len(universe.rows.labels) // APPETITE, 64)
            self.pool = Pool.empty(universe.rows, universe.width, appetite)
        count = len(self.items.prices)
        levels, words = min(count, 2 * universe.table.rows) + 2, words_for(count)
        bits = np.empty((2 * levels + 1, words), np.uint64)
        self.stack = Stack(
            np.empty((len(self.pool.clauses), words), np.uint64),
            np.empty(16 * len(self.pool.clauses), np.int32),
            np.zeros(6, np.int64),
            np.empty((levels, 6), np.int64),
            bits[:levels],
            bits[levels:-1],
            bits[-1],
            np.empty(count, np.int64),
            np.empty(count + 2, np.int64),
            np.empty(universe.width + 1, np.int64),
        )
        self.ceiling = 0
        self.finished = False

    @property
    def work(self) -> int:
        return int(self.stack.state[SPENT])

    def sets(self, ceiling: int, until: int) -> Iterator[tuple[int, list[int]]]:
        """Sets that preserve the region, with their cost, while `work` is below `until`.

        The caller may lower `ceiling` on the way. If `finished` is set in the end, every reduct
        within the ceiling lies inside one of the sets.
        """
        self._restart(ceiling)
        while not self.finished and self.work < until and not self.watch.stopped:
            stack, room = self.stack, self.ceiling - self.items.sunk
            work = min(until - self.work, SLICE)
            why = branching.descend(self.pool, self.items, stack, room, work)
            self.finished = why == FINISHED
            if why == FOUND:
                depth = stack.state[SIZE]
                cost = self.items.sunk + int(stack.frames[depth, branching.COST])
                yield cost, self.items.attributes(stack.frames[:depth, ITEM])
            elif why == FULL:
                self._grow()

    def _restart(self, ceiling: int) -> None:
        stack, count = self.stack, len(self.items.prices)
        self.ceiling, self.finished = ceiling, ceiling < self.items.sunk
        if stack.state[COUNT] and not self.pool.complete:
            # Narrow clauses first: they give the best bounds and the quickest refutations.
            clauses = stack.clauses[: stack.state[COUNT]]
            affordable = self.items.prices.searchsorted(ceiling, "right")
            widths = np.bitwise_count(clauses[:, : words_for(affordable)]).sum(axis=1)
            clauses[:] = clauses[widths.argsort(kind="stable")]
        stack.state[:2] = 0, True
        stack.frames[0] = count, 0, 0, 0, 0, words_for(count)
        stack.allowed[0] = ~NONE
        stack.allowed[0, -1] = (1 << count - 64 * (words_for(count) - 1)) - 1
        stack.taken[:] = 0
        stack.taken[FREE] = 1

    def _grow(self) -> None:
        clauses, lists = self.stack.clauses, self.stack.lists
        if self.stack.state[COUNT] + self.pool.appetite > len(clauses):
            clauses = np.concatenate([clauses, np.empty_like(clauses)])
        else:
            lists = np.concatenate([lists, np.empty_like(lists)])
        self.stack = self.stack._replace(clauses=clauses, lists=lists)


APPETITE = 256
