"""Checking one part of a config, with messages that say where the fault is."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from acomtr.errors import InputError, suggest

T = TypeVar("T", bound=msgspec.Struct)

LONGEST_LABEL = 100
_PLAIN_WORDS = {
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a mapping",
    "`null`": "nothing",
}


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` in front of any refusal from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def convert(given: Mapping[str, Any], kind: type[T]) -> T:
    """The mapping as a `kind`, or a refusal that names the key."""
    check_keys(given, kind.__struct_fields__)
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).partition(" - at `$.")
        cause = re.sub("`[^`]+`", lambda word: _PLAIN_WORDS.get(word[0], word[0]), cause)
        place = f"{key.rstrip('`')}: " if key else ""
        raise InputError(f"{place}{cause[0].lower()}{cause[1:]}.") from None


def check_keys(given: Iterable[str], known: tuple[str, ...]) -> None:
    for key in given:
        if key not in known:
            raise InputError(f"unknown key '{key}'. {suggest(key, known)}")


def as_label(given: object, key: str = "label") -> str:
    """A name that fits in a row of a table."""
    plain = isinstance(given, str | int | float) and not isinstance(given, bool)
    label = unicodedata.normalize("NFC", " ".join(str(given).split())) if plain else ""
    if not 0 < len(label) <= LONGEST_LABEL or {"Cc", "Cs"} & {*map(unicodedata.category, label)}:
        raise InputError(f"{key}: expected text of 1 to {LONGEST_LABEL} printable characters.")
    return label
