"""Two colonies that look for a shortest reduct, led by mutual information.

RSFSACO is by Chen, Miao and Wang (2010), and JSACO by Jensen and Shen (2003). They differ in
where an ant starts, what draws it and when it stops, and share the rest.
"""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from acomtr.compiled import halted, inline, kernel
from acomtr.compiled.bits import Codes, Floats, Ints, copy
from acomtr.errors import InputError
from acomtr.roughset import Universe
from acomtr.roughset.blocks import BIT, Blocks, measure, refine_by
from acomtr.roughset.pool import missed_clause
from acomtr.solvers.contract import UNLIMITED, Answer, Problem
from acomtr.solvers.heuristic import (
    COST,
    Count,
    Exponent,
    Heuristic,
    Share,
    Task,
    accumulate,
    draw,
    offer,
    reduce,
    spin,
)

MOST_ATTRIBUTES = 12_000  # every pair of attributes is an edge, with 8 bytes of its own

Positive = Annotated[float, Meta(gt=0, le=1e6)]
_FAINTEST = 1e-30  # pheromone evaporates no further, so that it never vanishes


class Rules(NamedTuple):
    ants: int
    cycles: int
    alpha: float
    beta: float
    rho: float
    q: float
    epsilon: float
    from_core: bool


class Graph(NamedTuple):
    """The edges of a vertex are worked out when an ant first leaves it."""

    columns: Codes
    blocks: Blocks
    information: NDArray[np.float32]  # log of each edge's heuristic; kept from trial to trial
    informed: NDArray[np.bool_]
    pheromone: NDArray[np.float32]
    wheel: Floats
    leaders: Ints  # the cycle's shortest paths, one after another, each closed by -1

    @staticmethod
    def of(universe: Universe, ants: int) -> "Graph":
        width = universe.width
        information, pheromone = np.empty((2, width, width), np.float32)
        leaders = np.empty(min(ants * (width + 1), 1 << 24), np.int64)
        informed, wheel = np.zeros(width, bool), np.empty(width)
        blocks = universe.blocks()
        return Graph(universe.columns, blocks, information, informed, pheromone, wheel, leaders)


class Shortest(Heuristic, frozen=True):
    ants: Count | None = None  # by default, in proportion to the attributes
    cycles: Count = 100
    alpha: Exponent = 1.0
    beta: Exponent = 0.01
    rho: Share = 0.9
    q: Positive = 0.1
    epsilon: Positive = 0.001
    prune: bool = True

    from_core: ClassVar[bool]
    attributes_per_ant: ClassVar[int]

    def solve(self, problem: Problem) -> Answer:
        universe = problem.universe
        if universe.width > MOST_ATTRIBUTES:
            raise InputError(
                f"{self.name} takes at most {MOST_ATTRIBUTES:,} attributes, and "
                f"{universe.table.name} has {universe.width:,}. Use exact or aco-plus."
            )
        answer = super().solve(problem)
        return reduce(problem, universe.pool(), list(answer.attributes)) if self.prune else answer

    def search(self, task: Task, universe: Universe) -> None:
        ants = self.ants or max(universe.width // self.attributes_per_ant, 1)
        numbers = self.alpha, self.beta, self.rho, self.q, self.epsilon
        rules = Rules(ants, self.cycles, *map(float, numbers), self.from_core)  # type: ignore
        key = self, task.path[: task.fixed].tobytes()
        graph = universe.per_thread(key, lambda: Graph.of(universe, ants))
        _forage(task, graph, rules)


class Rsfsaco(Shortest, frozen=True):
    """Ants start from the core and stop once they hold all the mutual information."""

    name = "rsfsaco"
    from_core = True
    attributes_per_ant = 2

    def view(self, universe: Universe) -> Universe:
        return universe.by_information


class Jsaco(Shortest, frozen=True):
    """Ants start anywhere and stop once they preserve the positive region."""

    name = "jsaco"
    from_core = False
    attributes_per_ant = 1

    cycles: Count = 250
    beta: Exponent = 0.1


@kernel
def _forage(task: Task, graph: Graph, rules: Rules) -> None:
    width, pheromone = len(task.prices), graph.pheromone
    start = task.fixed if rules.from_core else task.required
    mean_price = 0.0
    for a in range(width):
        mean_price += np.exp(task.log_prices[a]) / width
        if halted(task.flag):
            return
        for b in range(a + 1):
            pheromone[a, b] = pheromone[b, a] = 0.5 + 0.01 * np.random.random()
    for _ in range(rules.cycles):
        shortest, listed = UNLIMITED, 0
        for _ in range(rules.ants):
            size, cost = _walk(task, graph, rules, start)
            if halted(task.flag):
                return
            if not size or cost > shortest:
                continue
            offer(task, task.path[:size])
            listed = listed if cost == shortest else 0
            shortest = cost
            if listed + size - start < len(graph.leaders):
                copy(task.path[start:size], graph.leaders[listed:])
                listed += size - start + 1
                graph.leaders[listed - 1] = -1
        length = max(shortest, 0.5) / mean_price
        update_pheromone(pheromone, graph.leaders[:listed], rules.rho, rules.q / length)


@inline
def _walk(task: Task, graph: Graph, rules: Rules, size: int) -> tuple[int, int]:
    """One ant's path, as its size and cost. The size is 0 if the ant gave up."""
    path, start, cost = task.path, size, 0
    for i in range(start):
        cost += task.prices[path[i]]
    while not halted(task.flag):
        load_wheel(task, graph, rules, start, size)
        path[size] = spin(graph.wheel)
        cost += task.prices[path[size]]
        size += 1
        if missed_clause(task.pool, path[:size]) < 0:
            return size, cost
        if rules.from_core and cost >= task.record[COST]:
            break
    return 0, cost


@kernel
def load_wheel(task: Task, graph: Graph, rules: Rules, start: int, size: int) -> None:
    """The running totals of the weights of an ant's moves. Its first is to any attribute."""
    wheel, here = graph.wheel, task.path[size - 1]
    if size > start and not graph.informed[here]:
        _inform(task, graph, rules, task.path[size - 1 : size])
    for a in range(len(wheel)):
        wheel[a] = 0.0
        if size > start:
            trail = rules.alpha * np.log(graph.pheromone[here, a])
            wheel[a] = trail + rules.beta * graph.information[here, a] - task.log_prices[a]
    for i in range(size):
        wheel[task.path[i]] = -np.inf
    top = -np.inf
    for a in range(len(wheel)):
        top = max(top, wheel[a])
    for a in range(len(wheel)):
        wheel[a] = np.exp(np.float32(wheel[a] - top))
    accumulate(wheel)


@inline
def _inform(task: Task, graph: Graph, rules: Rules, last: Ints) -> None:
    """RSFSACO: I(core + here + a; D) - I(core + here; D). JSACO: I(here + a; D)."""
    blocks, columns = graph.blocks, graph.columns
    here = last[0]
    partition = refine_by(blocks, 0, columns, task.path[: task.fixed * rules.from_core])
    partition = refine_by(blocks, partition, columns, last)
    baseline = measure(blocks, partition if rules.from_core else 0, blocks.constant)[0]
    for a in range(len(columns)):
        gain = (baseline - measure(blocks, partition, columns[a])[0]) / BIT
        graph.information[here, a] = np.log(max(gain / (len(blocks.n_log_n) - 1), rules.epsilon))
    graph.informed[here] = True


@kernel
def update_pheromone(pheromone: NDArray[np.float32], paths: Ints, rho: float, gift: float) -> None:
    for a in range(len(pheromone)):
        for b in range(len(pheromone)):
            pheromone[a, b] = max(rho * pheromone[a, b], _FAINTEST)
    for i in range(1, len(paths)):
        a, b = paths[i - 1], paths[i]
        if a >= 0 and b >= 0:
            pheromone[a, b] = pheromone[b, a] = pheromone[a, b] + gift
