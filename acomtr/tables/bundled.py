"""The public tables that ship with acomtr, and their prices."""

from pathlib import Path

from acomtr.shipped import DATA

PRICES = DATA / "prices"

# The literature takes every other bundled table as nominal, exactly as written.
WITH_MEASUREMENTS = frozenset({"heart-cleveland", "hepatitis", "wine"})


def bundled_names() -> list[str]:
    """The names that stand for a table wherever a file is expected."""
    return sorted(path.stem for path in DATA.glob("*.csv"))


def bundled_table(name: str) -> Path:
    return DATA / f"{name}.csv"


def bundled_prices(table_file: Path | None) -> Path | None:
    """The price list that belongs to a table's file, if it is a bundled table and has one."""
    if table_file is None or table_file.parent != DATA:
        return None
    prices = PRICES / table_file.name
    return prices if prices.is_file() else None
