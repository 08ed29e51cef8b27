"""Which column is the decision, and which the options single out."""

from dataclasses import dataclass

from acomtr.errors import InputError
from acomtr.tables.names import Names, fold
from acomtr.tables.options import TableOptions, several
from acomtr.tables.sheet import Sheet

DECISION_NAMES = frozenset({"class", "decision", "target", "label"})


@dataclass(frozen=True)
class Roles:
    """The options, with each column given by its position."""

    decision: int
    decision_is_named: bool  # by an option, by the file or by what it is called
    ignore: frozenset[int]
    keep: frozenset[int]
    cuts: dict[int, list[float]]


def assign_roles(sheet: Sheet, options: TableOptions) -> Roles:
    names = Names(sheet.names)
    ignore = frozenset(names.position(name, "--ignore") for name in several(options.ignore))
    keep = frozenset(names.position(name, "--keep") for name in several(options.keep))
    cuts = {names.position(name, "--cuts"): at for name, at in options.given_cuts.items()}
    candidates = [position for position in range(len(sheet.columns)) if position not in ignore]
    if len(candidates) < 2:
        found = f"only '{names.names[candidates[0]][:60]}'" if candidates else "none"
        remedy = "Ignore fewer." if ignore else "Separate columns with commas, semicolons or tabs."
        raise InputError(
            f"it needs a decision and at least one other column, but has {found}. {remedy}"
        )
    named = _named_decision(sheet, names, options, candidates)
    decision = candidates[-1] if named is None else named
    if torn := ignore & {decision, *keep, *cuts}:
        raise InputError(f"'{names.names[min(torn)]}' is both used and ignored. Choose one.")
    return Roles(decision, named is not None, ignore, keep, cuts)


def _named_decision(
    sheet: Sheet, names: Names, options: TableOptions, candidates: list[int]
) -> int | None:
    if options.decision is not None:
        return names.position(options.decision, "--decision")
    if sheet.decision is not None:
        return names.position(sheet.decision, "@outputs")
    if sheet.headless:
        raise InputError(
            "with no header, nothing shows which column is the decision. "
            f"Give its number, from 1 to {len(sheet.columns)}, with --decision."
        )
    likely = [position for position in candidates if fold(names.names[position]) in DECISION_NAMES]
    if len(likely) > 1 and likely[-1] != candidates[-1]:
        rivals = " and ".join(f"'{names.names[position]}'" for position in likely)
        raise InputError(f"{rivals} could each be the decision. Name one with --decision.")
    return likely[-1] if likely else None
