"""One column's texts as values of its quantity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.quantities import Quantity
from springline.ingest.answers import Answers
from springline.ingest.grid import TYPED
from springline.ingest.headers import Column, units_of
from springline.ingest.numbers import parse_numbers, parse_stations
from springline.ingest.times import parse_times
from springline.tunnel.targets import standard_name

_NO_VALUE = ["", "-", "--", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none"]
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_BOUNDS = {"<": "below", "≤": "below", ">": "above", "≥": "above"}


@dataclass(frozen=True)
class Parsed:
    """Per text: its value, why it has none, and whether it is only a bound."""

    values: pd.Series
    causes: pd.Series
    bounds: pd.Series | None = None


def clean(texts: pd.Series) -> pd.Series:
    texts = texts.astype("str").str.replace("[\\s\u00a0\u202f\u2009\u3000]+", " ", regex=True).str.strip()
    wide = texts.str.contains("[！-～]")
    return texts.mask(wide, texts[wide].str.translate(_FROM_FULL_WIDTH))


def parse_column(texts: pd.Series, column: Column, *, mark: str, answers: Answers) -> Parsed:
    quantity = column.quantity
    shown = f"{quantity.name} '" + texts.str.removeprefix(TYPED).str.slice(0, 40) + "' "
    if quantity.type == "text":
        return _texts(texts.str.removeprefix(TYPED), quantity, shown)
    filled = ~texts.str.lower().isin(_NO_VALUE)
    if quantity.type == "time":
        times = parse_times(texts, answers)
        return Parsed(times, (shown + "is not a date, such as 2026-03-09 07:30").where(filled & times.isna()))
    if quantity.unit == "%":
        column = _percent_or_share(texts, column, mark, answers)
    return _numbers(texts.where(filled, ""), column, mark, shown)


def _percent_or_share(texts: pd.Series, column: Column, mark: str, answers: Answers) -> Column:
    """A workbook holds 0.75 in a cell that shows 75%."""
    if not 0 < parse_numbers(texts, mark).max() <= 1:
        return column
    text = f"No {column.quantity.label} in the file is above 1. Is it in percent, or a fraction of 1?"
    answer = answers.ask(f"scale:{column.quantity.name}", text, ("percent", "fraction"))
    return Column(column.quantity, 100 if answer == "fraction" else 1)


def _texts(texts: pd.Series, quantity: Quantity, shown: pd.Series) -> Parsed:
    if quantity.name == "target":
        texts = texts.map(standard_name).astype("str")
    if not quantity.choices:
        return Parsed(texts.where(texts != ""), shown.where(pd.Series(False, texts.index)))
    texts = texts.str.lower()
    known = texts.isin(quantity.choices)
    cause = shown + f"is not one of {', '.join(quantity.choices)}"
    return Parsed(texts.where(known), cause.where(~known & ~texts.isin(_NO_VALUE)))


def _numbers(texts: pd.Series, column: Column, mark: str, shown: pd.Series) -> Parsed:
    quantity, bounds = column.quantity, None
    if quantity.name == "inflow_l_min":
        bounds = texts.str.slice(0, 1).map(_BOUNDS).astype("str")
        texts = texts.mask(texts.str.lower() == "dry", "0")
        texts = texts.mask(bounds.notna() & (texts.str.len() > 1), texts.str.slice(1).str.lstrip("= "))
    if column.factor == 1 and units_of(quantity):
        texts = texts.str.replace(rf"(\d) ?{quantity.unit}$", r"\1", regex=True)
    values = parse_numbers(texts, mark)
    if column.factor not in (1, None):
        values = (values * column.factor).round(9)
    if quantity.name == "chainage_m":  # It identifies records, so float noise must not split a section.
        values = values.fillna(parse_stations(texts)).round(3)
    checks = {
        "is not a number": values.isna() & (texts != ""),
        "is not a whole number": (values % 1 > 0) & (quantity.type == "integer"),
        f"must be {quantity.allowed}": (values < quantity.limits[0]) | (values > quantity.limits[1]),
    }
    cause = pd.Series(np.select(list(checks.values()), list(checks), ""), texts.index)
    return Parsed(values.where(cause == ""), (shown + cause).where(cause != ""), bounds)
