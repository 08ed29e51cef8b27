"""What acomtr raises when the fault is in the input, and how it suggests a remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the remedy."""


class MissingExtra(InputError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Begin the message of any refusal from the block with the file or key that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `word`, or else lists the names."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    if nearest := get_close_matches(str(word).casefold(), folded, n=1):
        return f"Did you mean '{folded[nearest[0]]}'?"
    return f"Choose from: {abridge(names)}." if names else "There is none to choose from."


def abridge(names: Iterable[str], most: int = 12) -> str:
    """The names with commas between them, cut short so that a message stays readable."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def need_extra(module: str, extra: str, purpose: str) -> None:
    """Refuse, saying how to install it, unless an optional dependency is there."""
    if find_spec(module) is None:
        raise MissingExtra(
            f"{purpose} needs the '{extra}' extra. "
            f'In your copy of acomtr, run: pip install ".[{extra}]"'
        )
