"""Searches that prove their answers."""

from acomtr.solvers.exact.cheapest import Exact, cheapest_reducts, optimum

__all__ = ["Exact", "cheapest_reducts", "optimum"]
