"""Numbers as the cells of a report."""

from acomtr.experiments.measures import Measures
from acomtr.experiments.statistics import SignTest


def share(value: float, digits: int = 3) -> str:
    """Rounding never makes 0 or 1 of a share that is not: they mean never and always."""
    step = 10**-digits
    if 0 < value < 1:
        value = min(max(value, step), 1 - step)
    return f"{value:.{digits}f}"


def interval(measures: Measures, digits: int = 3) -> str:
    return "-".join(share(end, digits) for end in measures.interval)


def p_value(test: SignTest | None) -> str:
    if test is None:
        return "best"
    return "<0.001" if test.p < 0.001 else f"{test.p:.3f}"


def milliseconds(measures: Measures) -> str:
    value = 1000 * measures.seconds
    return f"{value:.3f}" if value < 10 else f"{value:,.0f}"
