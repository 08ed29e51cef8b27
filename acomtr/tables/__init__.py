"""Files and DataFrames become coded decision tables; price lists become exact prices."""

from acomtr.tables.prices import Group, Prices
from acomtr.tables.table import Table

__all__ = ["Group", "Prices", "Table"]
