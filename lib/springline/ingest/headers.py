"""Which quantity a column holds, and in what unit."""

import re
import unicodedata
from dataclasses import dataclass

from springline.core.kinds import KINDS
from springline.core.quantities import QUANTITIES, Quantity

RECORDED = {name: QUANTITIES[name] for kind in KINDS.values() for name in ("drive", *kind.columns)}
_REMARKS = {"comment", "comments", "remark", "remarks", "note", "notes"}

# Per stored unit: what other units are worth, spelled as `_squeeze` leaves them.
_UNITS: dict[str, dict[str, float]] = {
    "m": {"m": 1, "km": 1000, "cm": 0.01, "mm": 0.001, "ft": 0.3048},
    "mm": {"mm": 1, "cm": 10, "m": 1000, "in": 25.4},
    "MPa": {"mpa": 1, "bar": 0.1, "kpa": 0.001, "psi": 0.00689476},
    "l/min": {"lmin": 1, "lpm": 1, "ls": 60, "lh": 1 / 60, "m3h": 1000 / 60},
    "l": {"l": 1, "litre": 1, "litres": 1, "liter": 1, "liters": 1, "m3": 1000},
    "kg": {"kg": 1, "t": 1000, "tonnes": 1000},
    "h": {"h": 1, "hours": 1, "min": 1 / 60},
    "%": {"pct": 1},
}


@dataclass(frozen=True)
class Column:
    """`factor` turns the file's unit into the stored one. It is None while that unit is not known."""

    quantity: Quantity
    factor: float | None = 1.0


def _squeeze(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold().replace("%", "pct"))


def units_of(quantity: Quantity) -> dict[str, float]:
    return _UNITS.get(quantity.unit, {})


def _spellings() -> dict[str, Column]:
    spellings = {}
    for quantity in RECORDED.values():
        units = units_of(quantity)
        stem = _squeeze(quantity.name).removesuffix(next(iter(units), ""))
        # Metres and percent go without saying. Other units differ from site to site.
        unsaid = None if quantity.unit not in ("", "m", "%") else 1.0
        for name in (stem, _squeeze(quantity.label), *map(_squeeze, quantity.synonyms)):
            spellings[name] = Column(quantity, unsaid)
            spellings |= {name + unit: Column(quantity, factor) for unit, factor in units.items()}
    return spellings


_SPELLINGS = _spellings()


def recognise(header: str) -> Column | None:
    return _SPELLINGS.get(_squeeze(header))


def is_remark(header: str) -> bool:
    return _squeeze(header) in _REMARKS


def is_unit(cell: str) -> bool:
    return any(_squeeze(cell) in units for units in _UNITS.values())
