"""How a table is to be read: the same options for commands, Python and configs."""

import math
from typing import Annotated, Any, Literal, Self

import msgspec

from acomtr.checking import convert, plain
from acomtr.errors import InputError

MOST_BINS = 1000

Name = str | int  # a column's name, or its number from 1


class TableOptions(msgspec.Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """The keyword arguments of `load`."""

    decision: Name | None = None
    ignore: tuple[Name, ...] | Name = ()
    keep: tuple[Name, ...] | Name = ()
    no_header: bool = False
    discretize: Literal["quantile", "width", "mdl"] = "quantile"
    bins: Annotated[int, msgspec.Meta(ge=2, le=MOST_BINS)] = 5
    cuts: dict[str, list[float] | float] | None = None
    missing: Literal["value", "drop"] = "value"
    as_is: bool = False
    sheet: Name | None = None

    def __post_init__(self) -> None:
        for name, points in self.given_cuts.items():
            if not points or not all(map(math.isfinite, points)):
                raise InputError(f"the cuts of '{name}' must be one or more finite numbers")
        if self.as_is and self.asks_for_intervals:
            raise InputError("--as-is cuts nothing, so leave out --cuts, --bins and --discretize")

    @classmethod
    def checked(cls, **options: Any) -> Self:
        """Options from Python values of any suitable type, or else a refusal."""
        return convert(plain(options), cls)

    @property
    def given_cuts(self) -> dict[str, list[float]]:
        return {name: sorted(set(several(points))) for name, points in (self.cuts or {}).items()}

    @property
    def asks_for_intervals(self) -> bool:
        default = (self.discretize, self.bins) == ("quantile", 5)
        return bool(self.cuts) or not default


def several(given: Any) -> list[Any]:
    """One item and a sequence of items alike, as a list."""
    return list(given) if isinstance(given, list | tuple) else [given]
