"""From a price list to the exact price of each of a table's attributes."""

import os
import re
from collections import defaultdict
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acomtr.errors import InputError, abridge, suggest
from acomtr.tables.bundled import bundled_prices
from acomtr.tables.names import Names, fold
from acomtr.tables.numbers import EXACT_BELOW, is_currency, read_amount, shown_mark
from acomtr.tables.price_lists import Entry, entries_of_file, entries_of_object
from acomtr.tables.prices import Group, Prices
from acomtr.tables.sheet import as_text, blaming
from acomtr.tables.table import Table

MOST_DECIMALS = 30
MOST_DISTORTION = Decimal("1e-6")  # the share of a price that rounding may change


class _Test(NamedTuple):
    cost: Decimal
    group: str
    shared: Decimal | None


def read_prices(costs: Any, table: Table) -> Prices:
    """The prices of a table's attributes.

    `costs` is a file, a mapping or Series by name, a DataFrame, or a sequence in the table's
    order. None stands for a bundled table's own prices, or else for 1 each.
    """
    if isinstance(costs, Prices):
        if len(costs.alone) != len(table.attributes):
            raise InputError(f"These prices are for another table than {table.name}.")
        return costs
    if costs is None:
        return _default_prices(table)
    if isinstance(costs, str | os.PathLike):
        entries = entries_of_file(Path(costs))
        with blaming(costs):
            return _priced(entries, table)
    with blaming("costs"):
        return _priced(entries_of_object(costs, table.attributes), table)


def _default_prices(table: Table) -> Prices:
    if file := bundled_prices(table.origin.file):
        entries = [entry for entry in entries_of_file(file) if entry.attribute in table.attributes]
        note = f"Prices are those bundled with {table.name}, in Canadian dollars (Turney 1995)."
        with blaming("the bundled prices"):
            return _priced(entries, table, note)
    units = np.ones(len(table.attributes), np.int64)
    return Prices(units, notes=("No prices were given, so every test costs 1.",))


def _priced(entries: list[Entry], table: Table, *notes: str) -> Prices:
    matched, unused = _match(entries, table)
    if unused:
        notes += (f"Ignored the price of what is not a test here: {abridge(unused)}.",)
    money = _Money(matched)
    tests = [money.test(entry) for entry in matched]
    groups = _groups(tests, matched)
    amounts = [test.cost for test in tests] + [shared for shared, _ in groups.values()]
    decimals, rounded = _grid(amounts, total=sum(amounts[: len(tests)], Decimal()))
    if rounded:
        notes += (f"Prices were rounded to {decimals} decimal places, to be added exactly.",)
    return Prices(
        np.array([_units(test.cost, decimals) for test in tests], np.int64),
        decimals,
        tuple(Group(name, _units(shared, decimals), of) for name, (shared, of) in groups.items()),
        notes,
    )


def _match(entries: list[Entry], table: Table) -> tuple[list[Entry], list[str]]:
    """An entry for each attribute, in the table's order, and the other columns that have one."""
    columns = [*table.attributes, *table.ignored, table.decision]
    names, found = Names(columns), dict[int, Entry]()
    for entry in entries:
        position = names.find(entry.attribute)
        if position is None:
            if entry is entries[-1] and re.fullmatch(
                "(grand)?(totals?|sum):?", fold(entry.attribute)
            ):
                continue
            raise InputError(
                f"{entry.place}'{entry.attribute}' has a price, but {table.name} has no such "
                f"column. {suggest(entry.attribute, table.attributes)}"
            )
        if position in found:
            raise InputError(f"{entry.place}'{columns[position]}' has two prices. Remove one.")
        found[position] = entry
    count = len(table.attributes)
    if unpriced := [f"'{columns[i]}'" for i in range(count) if i not in found]:
        raise InputError(
            f"there is no price for {abridge(unpriced)}. "
            "Give each test a price, or leave its column out with --ignore."
        )
    return [found[i] for i in range(count)], [columns[i] for i in found if i >= count]


class _Money:
    """Reads amounts in the light of the whole list, which shows its decimal mark and currency."""

    def __init__(self, entries: list[Entry]) -> None:
        cells = [
            cell for entry in entries for cell in (entry.cost, entry.shared_cost) if as_text(cell)
        ]
        amounts = [read_amount(as_text(cell)) for cell in cells if isinstance(cell, str)]
        self.mark = shown_mark(amounts)
        units = {amount.unit for amount in amounts if amount}
        if len(amounts) < len(cells):
            units.add("")
        if any(map(is_currency, units)):
            units.discard("")  # a bare 3 goes with $2, though not with 2k
        if len(units) > 1:
            listed = abridge(sorted(unit or "none" for unit in units))
            raise InputError(f"it mixes the units {listed}. Write all prices in one.")

    def test(self, entry: Entry) -> _Test:
        cost = self._amount(entry.cost, entry, "price")
        shared = None
        if as_text(entry.discounted):
            shared = cost - self._amount(entry.discounted, entry, "discounted price")
        elif as_text(entry.shared_cost):
            shared = self._amount(entry.shared_cost, entry, "shared cost")
        if shared and not entry.group:
            where = "the .group file" if entry.discounted else "its group"
            raise InputError(
                f"{entry.place}'{entry.attribute}' shares a cost, but with no group. Add {where}."
            )
        return _Test(cost, entry.group, shared)

    def _amount(self, value: object, entry: Entry, what: str) -> Decimal:
        text = digits = as_text(value)
        subject = f"{entry.place}the {what} of '{entry.attribute}'"
        if isinstance(value, str) and (amount := read_amount(text)):
            bare_point = entry.points_are_decimal and "." in text and not amount.unit
            digits = amount.digits(self.mark or ("." if bare_point else None)) or ""
            if not digits:
                raise InputError(
                    f"{subject}, {text}, could be {amount.with_point} or {amount.with_comma}. "
                    "Remove the thousands separator, or add a last 0 to the decimals."
                )
        try:
            number = Decimal(digits)
        except InvalidOperation:
            number = Decimal("NaN")
        if not number.is_finite() or number < 0:
            found = f"'{text[:40]}'" if text else "missing"
            raise InputError(f"{subject} is {found}. Give a finite number, 0 or more.")
        if number >= EXACT_BELOW:
            raise InputError(f"{subject} is too large to add exactly. Use a larger unit.")
        return number


def _groups(tests: list[_Test], entries: list[Entry]) -> dict[str, tuple[Decimal, frozenset[int]]]:
    """Each group's shared cost and members. The cost need only be written once for a group."""
    members = defaultdict(list)
    for position, test in enumerate(tests):
        if test.group:
            members[fold(test.group).rstrip(".")].append(position)
    groups = {}
    for positions in members.values():
        name = tests[positions[0]].group
        stated = sorted({shared for p in positions if (shared := tests[p].shared) is not None})
        if len(stated) != 1:
            found = abridge(map(str, stated)) or "none"
            raise InputError(f"group '{name}' needs one shared cost, but has {found}.")
        for position in positions:
            if not 0 <= stated[0] <= tests[position].cost:
                entry = entries[position]
                raise InputError(
                    f"{entry.place}'{entry.attribute}' costs {tests[position].cost} and cannot "
                    f"share {stated[0]}. Its cost is its price alone, with the shared part in it."
                )
        if stated[0] and len(positions) > 1:
            groups[name] = stated[0], frozenset(positions)
    return groups


def _grid(amounts: list[Decimal], total: Decimal) -> tuple[int, bool]:
    """The fewest decimals that hold every amount, within what fits; and whether any is rounded."""
    needed = max(_decimals(amount) for amount in amounts)
    room = EXACT_BELOW - len(amounts)  # rounding may add a unit to each
    fitting = (d for d in range(min(needed, MOST_DECIMALS), -1, -1) if total.scaleb(d) < room)
    decimals = next(fitting, None)
    if decimals is None:
        raise InputError("the prices are too large to add exactly. Use a larger unit.")
    if decimals == needed:
        return decimals, False
    # A float's last digits are noise: without them 0.1 + 0.2 ties with 0.3.
    decimals = min(decimals, 14 - max(amounts).adjusted()) if decimals else 0
    on_grid = [Decimal(_units(amount, decimals)).scaleb(-decimals) for amount in amounts]
    for amount, near in zip(amounts, on_grid, strict=True):
        if amount and (not near or abs(near - amount) > amount * MOST_DISTORTION):
            raise InputError(
                f"the price {amount} is too small beside the total of {total:.6g} to be added "
                "exactly. Round it, or write 0."
            )
    return max(map(_decimals, on_grid)), True


def _decimals(amount: Decimal) -> int:
    return max(-int(amount.normalize().as_tuple().exponent), 0)


def _units(amount: Decimal, decimals: int) -> int:
    return round(amount.scaleb(decimals))
