"""The three-stage ant colony of Xu, Zhao, Min and Zhu (2013): addition, deletion, filtration."""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from msgspec import Meta

from acomtr.compiled import halted, inline, kernel
from acomtr.compiled.bits import Codes, Floats, Ints, copy, fill
from acomtr.roughset import Universe
from acomtr.roughset.pool import missed_clause
from acomtr.roughset.reduction import drop_last_first
from acomtr.solvers.heuristic import Count, Exponent, Heuristic, Task, accumulate, draw, offer, spin

_MOST_EDGES = 1 << 24  # far more than a colony walks; past it, new edges take no pheromone
_HUGE, _TINY = 1e250, 1e-250


class Colony(NamedTuple):
    """The graph and one batch of ants. Its last vertex is the core.

    Only edges that were walked are stored, in a linked list for each vertex, so that a table of
    any width fits.
    """

    newest: Codes  # each vertex's latest edge, or -1
    edges: Codes  # edge x (far end, the vertex's edge before, pheromone)
    boosts: Floats  # each edge's pheromone ** beta
    appeal: Floats  # each attribute's (1000 / price) ** alpha, scaled to at most 1
    wheel: Floats
    paths: Ints  # ant x step
    sizes: Ints  # the length of each ant's path, or -1 once it has stopped

    @staticmethod
    def of(width: int, ants: int, batch: int) -> "Colony":
        edges = min(width * min(2 * ants, width + 1) + width, _MOST_EDGES)
        return Colony(
            np.empty(width + 1, np.int32),
            np.empty((edges, 3), np.int32),
            np.empty(edges),
            np.empty(width),
            np.empty(width),
            np.empty((batch, width), np.int64),
            np.empty(batch, np.int64),
        )


class ThreeStage(Heuristic, frozen=True):
    ants: Count = 100
    alpha: Annotated[tuple[Exponent, ...], Meta(min_length=1)] = (1.0, 2.0, 3.0, 4.0)
    beta: Exponent = 2.0
    batch: Annotated[int, Meta(ge=1, le=10_000)] = 20
    last: Count = 20  # the paper's n, which it does not give: fitted to its published FOF

    distributed: ClassVar[bool]

    def search(self, task: Task, universe: Universe) -> None:
        shape = universe.width, self.ants, min(self.batch, self.ants)
        colony = universe.per_thread((Colony, shape), lambda: Colony.of(*shape))
        alphas = np.array(self.alpha, float)
        _compete(task, colony, alphas, float(self.beta), self.ants, self.last, self.distributed)


class Centralized(ThreeStage, frozen=True):
    """Ants mark the path as they walked it; deletion comes after them all."""

    name = "aco-centralized"
    distributed = False


class Distributed(ThreeStage, frozen=True):
    """Each ant deletes at once, and marks its shortened path."""

    name = "aco-distributed"
    distributed = True


@kernel
def _compete(
    task: Task, colony: Colony, alphas: Floats, beta: float, ants: int, last: int, distributed: bool
) -> None:
    """Algorithm 1, on a fresh colony for each alpha."""
    for rival in range(len(alphas)):
        fill(colony.newest, -1)
        weigh_prices(task.log_prices, alphas[rival], task.path[: task.fixed], colony.appeal)
        edges = 0
        for born in range(0, ants, len(colony.paths)):
            batch = walking = min(len(colony.paths), ants - born)
            for ant in range(batch):
                copy(task.path[: task.fixed], colony.paths[ant])
                colony.sizes[ant] = task.fixed
            while walking:
                for ant in range(batch):
                    if colony.sizes[ant] < 0 or not _step(task, colony, ant, alphas[rival]):
                        continue
                    path, size = colony.paths[ant], colony.sizes[ant]
                    colony.sizes[ant] = -1
                    walking -= 1
                    ending = bool(halted(task.flag))
                    filtered = ending or born + ant >= ants - last
                    if not distributed:
                        edges = deposit(colony, path[:size], task.fixed, beta, edges)
                    if distributed or filtered:
                        size = drop_last_first(task.pool, path, task.fixed, size)
                    if distributed:
                        edges = deposit(colony, path[:size], task.fixed, beta, edges)
                    if filtered:
                        offer(task, path[:size])
                    if ending:
                        return


@inline
def _step(task: Task, colony: Colony, ant: int, alpha: float) -> bool:
    """Move an ant to one more attribute, and say whether its set now preserves the region."""
    path, size = colony.paths[ant], colony.sizes[ant]
    if size:
        vertex = len(path) if size == task.fixed else path[size - 1]
        load_wheel(colony, colony.appeal, vertex, path[:size])
        if colony.wheel[-1] < _TINY:  # only attributes far dearer than the cheapest are left
            weigh_prices(task.log_prices, alpha, path[:size], colony.wheel)
            load_wheel(colony, colony.wheel, vertex, path[:size])
        path[size] = spin(colony.wheel)
    else:
        path[size] = draw(len(path))
    colony.sizes[ant] = size + 1
    return missed_clause(task.pool, path[: size + 1]) < 0


@kernel
def weigh_prices(log_prices: Floats, alpha: float, visited: Ints, appeal: Floats) -> None:
    """Set each unvisited attribute's appeal, relative to the cheapest of them."""
    copy(log_prices, appeal)
    for i in range(len(visited)):
        appeal[visited[i]] = np.inf
    least = np.inf
    for a in range(len(appeal)):
        least = min(least, appeal[a])
    for a in range(len(appeal)):
        appeal[a] = np.exp(alpha * (least - appeal[a])) if appeal[a] < np.inf else 0.0


@kernel
def load_wheel(colony: Colony, appeal: Floats, vertex: int, visited: Ints) -> None:
    """The transition rule, equation 6: the running totals of the weights of a vertex's moves."""
    wheel = colony.wheel
    copy(appeal, wheel)
    edge = colony.newest[vertex]
    while edge >= 0:
        wheel[colony.edges[edge, 0]] *= colony.boosts[edge]
        edge = colony.edges[edge, 1]
    for i in range(len(visited)):
        wheel[visited[i]] = 0.0
    accumulate(wheel)


@kernel
def deposit(colony: Colony, path: Ints, fixed: int, beta: float, edges: int) -> int:
    """Add 1 to each edge of a path, and return the number of edges now stored."""
    if fixed and len(path) > fixed:
        edges = _mark(colony, len(colony.wheel), path[fixed], beta, edges)
    for i in range(fixed + 1, len(path)):
        edges = _mark(colony, path[i - 1], path[i], beta, edges)
        edges = _mark(colony, path[i], path[i - 1], beta, edges)
    return edges


@inline
def _mark(colony: Colony, vertex: int, end: int, beta: float, edges: int) -> int:
    edge = colony.newest[vertex]
    while edge >= 0 and colony.edges[edge, 0] != end:
        edge = colony.edges[edge, 1]
    if edge < 0:
        if edges == len(colony.edges):
            return edges
        edge = edges
        edges += 1
        colony.edges[edge, 0], colony.edges[edge, 1] = end, colony.newest[vertex]
        colony.edges[edge, 2], colony.newest[vertex] = 1, edge
    colony.edges[edge, 2] += 1
    pheromone = float(colony.edges[edge, 2])
    colony.boosts[edge] = pheromone * pheromone if beta == 2 else min(pheromone**beta, _HUGE)
    return edges
