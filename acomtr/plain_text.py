"""People's text on its way in from bytes, and on its way out to a spreadsheet."""

import math
import re

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the likeliest first
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_HARMLESS = re.compile(r"[-+]+|[-+][0-9.,]+([eE][-+]?[0-9]+)?")  # a bare sign, or a signed number


def decode(content: bytes) -> str | None:
    """The text, or None for binary data."""
    from charset_normalizer import from_bytes

    fitting = from_bytes(
        content, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    # Not `best()`, which garbles sound UTF-8 that has a few symbols in it, such as a minus sign.
    match = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    return None if match is None or "\0" in str(match) else str(match)


def csv_cell(text: str) -> str:
    """The text, with an apostrophe before it if a spreadsheet would take it for a formula."""
    if text.startswith(_FORMULA_STARTS) and not _HARMLESS.fullmatch(text):
        return "'" + text
    return text
