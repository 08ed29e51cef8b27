"""Algorithms compared over many random cost vectors: configs, the runner and saved results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from acomtr.experiments.results import Results

if TYPE_CHECKING:
    from acomtr.experiments.replaying import replay
    from acomtr.experiments.running import run, sweep

__all__ = ["Results", "replay", "run", "sweep"]

# Imported on first use: these need the solvers, and reading saved results does not.
_HOMES = {"replay": "replaying", "run": "running", "sweep": "running"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
