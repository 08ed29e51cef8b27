"""The four questions that people ask of their own table, in names and money rather than codes."""

from acomtr.questions.enumerating import Reducts, reducts
from acomtr.questions.inspecting import Inspection, inspect
from acomtr.questions.solution import Solution
from acomtr.questions.solving import solve
from acomtr.questions.trading import Frontier, Point, frontier

__all__ = [
    "Frontier",
    "Inspection",
    "Point",
    "Reducts",
    "Solution",
    "frontier",
    "inspect",
    "reducts",
    "solve",
]
