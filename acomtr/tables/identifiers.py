"""Columns that name a row rather than describe it. Each alone would "decide" the class."""

import re

import numpy as np

from acomtr.tables.reading import Reading

LEAST_ROWS = 20  # below this, ordinary columns are often all distinct
NEARLY_DISTINCT = 0.9
ROW_LABELS = "row label"  # our name for an unnamed first column

_THING = (
    "account|case|client|customer|employee|encounter|invoice|member|order|participant|passenger"
    "|patient|person|record|respondent|row|sample|serial|specimen|student|subject|user"
)
_ID_NAME = re.compile(
    rf"(.* )?(id|uuid|guid|identifier|mrn|ssn)( ?(no|nr|number|[0-9]+))?|id .*"
    rf"|({_THING})( code)? ?(id|no|nr|num|number|#|name)|#|unnamed 0|{ROW_LABELS}"
)


def has_id_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_.:-]+", " ", name).strip().lower()
    return _ID_NAME.fullmatch(words) is not None


def identifier_by_name(name: str, reading: Reading) -> str | None:
    """Why the column's name marks it as an identifier, if it does."""
    distinct, rows = len(reading.levels), len(reading.index)
    # A yes or no, such as `has_id`, identifies nobody.
    if distinct > 2 and (rows >= LEAST_ROWS or distinct == rows) and has_id_name(name):
        return "its name marks it as an identifier"
    return None


def identifier_by_values(reading: Reading) -> str | None:
    """Why the column's values mark it as an identifier, if they do."""
    distinct = len(reading.levels)
    if distinct < NEARLY_DISTINCT * LEAST_ROWS:
        return None
    cells = len(reading.index) - reading.missing_cells()
    if cells < LEAST_ROWS or distinct < NEARLY_DISTINCT * cells:
        return None
    share = f"{distinct:,} different values in {cells:,} rows"
    if not reading.numeric:
        return f"it looks like an identifier ({share})"
    if reading.is_whole() and _counts_rows(reading.levels, repeats=cells - distinct):
        return f"it looks like a running number ({share})"
    return None


def _counts_rows(levels: np.ndarray, repeats: int) -> bool:
    """Whether whole numbers are spaced too regularly to have been measured."""
    steps = np.diff(levels)
    usual = np.sort(steps)[len(steps) // 2]
    evenly_spaced = np.mean(np.abs(steps - usual) < usual / 2) >= 0.8
    # So many measurements in so narrow a range would have repeated about this often.
    expected_repeats = len(levels) ** 2 / (2 * (levels[-1] - levels[0]))
    return bool(evenly_spaced or (repeats == 0 and expected_repeats >= 6))
