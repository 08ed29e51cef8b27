"""A digest of a user's function, so that saved results are never reused for another."""

import hashlib
import inspect
import re
from collections.abc import Callable
from functools import partial
from numbers import Number
from types import CodeType, FunctionType
from typing import Any

import numpy as np


def function_checksum(function: Callable[..., Any]) -> str:
    """Of the function's whole module, since it may call helpers there, and of what it holds."""
    inner = getattr(function, "func", function)  # inside a partial
    try:
        source = inspect.getsource(inspect.getmodule(inner) or inner)
    except (OSError, TypeError):  # typed at a prompt or in a notebook
        source = ""
    return hashlib.sha256((source + _describe(function, set())).encode()).hexdigest()[:16]


def _describe(thing: Any, seen: set[int]) -> str:
    """A callable's code and the values that it uses, in words that do not vary from run to run."""
    if isinstance(thing, CodeType):
        parts = [thing.co_code, thing.co_names, *thing.co_consts]
    elif isinstance(thing, frozenset | set):
        return repr(sorted(map(repr, thing)))
    elif not callable(thing) or isinstance(thing, type):
        value = thing.tolist() if isinstance(thing, np.ndarray) else thing
        return re.sub(r" at 0x\w+", "", repr(value))
    elif id(thing) in seen:
        return ""
    elif isinstance(thing, partial):
        parts = [thing.func, *thing.args, *thing.keywords, *thing.keywords.values()]
    elif isinstance(thing, FunctionType):
        held = inspect.getclosurevars(thing)
        # Of the globals, only helpers and plain settings: a list may be a log that the runs fill.
        settings = [v for v in held.globals.values() if isinstance(v, FunctionType | Number | str)]
        parts = [thing.__code__, *(thing.__defaults__ or ()), *held.nonlocals.values(), *settings]
    else:  # a method, or an object that can be called
        owner = getattr(thing, "__self__", thing)
        parts = [getattr(thing, "__name__", ""), *getattr(owner, "__dict__", {}).values()]
    seen.add(id(thing))
    return " ".join(_describe(part, seen) for part in parts)
