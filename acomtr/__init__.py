"""The cheapest set of tests that still decides the class."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from acomtr.errors import InputError

if TYPE_CHECKING:
    from acomtr.experiments import replay, run, sweep
    from acomtr.questions import frontier, inspect, reducts, solve
    from acomtr.tables import load

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "frontier",
    "inspect",
    "load",
    "reducts",
    "replay",
    "run",
    "solve",
    "sweep",
]

# Imported on first use, so that `acomtr --help` waits for neither pandas nor Numba.
_HOMES = {
    "load": "tables",
    **dict.fromkeys(["frontier", "inspect", "reducts", "solve"], "questions"),
    **dict.fromkeys(["replay", "run", "sweep"], "experiments"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'acomtr' has no attribute {name!r}")
    return getattr(import_module(f"acomtr.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
