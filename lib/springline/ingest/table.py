"""A file as tables of records, with the rows that could not be read."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.errors import InputError, RowProblem
from springline.core.kinds import Kind
from springline.core.quantities import QUANTITIES
from springline.ingest.answers import Answers
from springline.ingest.cells import clean, parse_column
from springline.ingest.checks import listed_rows
from springline.ingest.grid import Grid, read_grids
from springline.ingest.layout import Layout, find_layout
from springline.ingest.numbers import decimal_mark
from springline.ingest.summaries import is_summary_label, without_summaries

_FREE_TEXT = ("formation", "support_class", "stop_reason")  # Here Max or Minimum may be a real value.
_BLANK = {"number": "float64", "integer": "float64", "text": "str", "time": "datetime64[us]"}


@dataclass(frozen=True)
class Table:
    """`rows` has a `drive` and every column of the kind, and is indexed by (sheet, row)."""

    kind: Kind
    rows: pd.DataFrame


@dataclass(frozen=True)
class Reading:
    tables: list[Table]
    problems: list[RowProblem]
    notes: list[str]


def read_file(file_name: str, data: bytes, given: Mapping[str, str] | None = None) -> Reading:
    """One table per kind in the file. Raises `InputError`, with questions if answers would help."""
    answers = Answers(given)
    grids = read_grids(file_name, data, answers.given.get("encoding"))
    parts: dict[str, list[Table]] = {}
    problems, notes, strangers = [], [], []
    for grid in grids:
        if (layout := find_layout(grid, answers)) is None:
            strangers += [grid.sheet] if grid.cells.fillna("").ne("").any(axis=None) else []
            continue
        rows, bad, summaries = _read_rows(grid, layout, answers)
        parts.setdefault(layout.kind.name, []).append(Table(layout.kind, rows))
        problems += bad
        if len(summaries):
            places = listed_rows(pd.MultiIndex.from_product([[grid.sheet], summaries]))
            notes.append(f"Totals and averages are left out: {places}.")
        notes += [f"The column {header} is left out." for header in layout.left_out]
    if not parts:
        raise InputError("No header row was found. It needs chainage_m and the other columns of a template.")
    for sheet in strangers:
        answers.ask(f"sheet:{sheet}", f"The sheet {sheet} has no known header. Leave it out?", ["ignore"])
    answers.require_all()
    tables = [Table(same[0].kind, pd.concat([table.rows for table in same])) for same in parts.values()]
    filled = [table for table in tables if len(table.rows)]
    if not problems and not filled:
        raise InputError("The file has a header but no rows.")
    return Reading(filled or tables, problems, notes)


def _read_rows(
    grid: Grid, layout: Layout, answers: Answers
) -> tuple[pd.DataFrame, list[RowProblem], pd.Index]:
    kind, index = layout.kind, layout.body.index
    codes, texts = {}, {}
    for number in layout.columns:  # Each distinct text is parsed once.
        codes[number], distinct = pd.factorize(layout.body[number].fillna(""))
        texts[number] = clean(pd.Series(distinct))
    numeric = [
        texts[n] for n, column in layout.columns.items() if column.quantity.type in ("number", "integer")
    ]
    mark = decimal_mark(pd.concat(numeric, ignore_index=True), grid.delimiter, answers)

    rows = pd.DataFrame(
        {
            name: pd.Series(index=index, dtype=_BLANK[QUANTITIES[name].type])
            for name in ("drive", *kind.columns)
        }
    )
    filled = pd.Series(np.any([texts[n].ne("").to_numpy()[codes[n]] for n in codes], axis=0), index)
    causes, bounds = [_ragged(layout, filled)], None
    for number, column in layout.columns.items():
        name, spread = column.quantity.name, codes[number]
        parsed = parse_column(texts[number], column, mark=mark, answers=answers)
        rows[name] = parsed.values.array.take(spread)
        refused = parsed.causes.notna().to_numpy()[spread]
        causes.append(pd.Series(parsed.causes.array.take(spread[refused]), index[refused]))
        if name in kind.required:
            causes.append(pd.Series(f"{name} is blank", index[filled & rows[name].isna() & ~refused]))
        if parsed.bounds is not None:
            bounds = pd.Series(parsed.bounds.array.take(spread), index)
    if bounds is not None and "inflow_bound" in rows:
        rows["inflow_bound"] = bounds.fillna(rows["inflow_bound"])

    may_label = [n for n, column in layout.columns.items() if column.quantity.name not in _FREE_TEXT]
    labelled = np.any([is_summary_label(texts[n]).to_numpy()[codes[n]] for n in may_label], axis=0)
    rows, summaries = without_summaries(rows[filled], pd.Series(labelled, index)[filled], grid.sheet, answers)
    if kind.name == "grouting":
        rows, unsure = _with_rounds(rows)
        causes.append(unsure)
    bad = pd.concat(causes).astype(object).sort_index(kind="stable").drop(summaries, errors="ignore")
    rows = rows[~rows.index.isin(bad.index)].fillna(kind.defaults)
    problems = [RowProblem(row, cause, grid.sheet) for row, cause in bad.items()]
    return pd.concat({grid.sheet: rows}), problems, summaries


def _with_rounds(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """A hole without a round is in the first, unless it may just repeat a later round above it."""
    blank = rows["round"].isna() & rows["hole"].notna()
    unsure = blank & (rows["round"].ffill() > 1)
    causes = pd.Series("round is blank, below a row of a later round", rows.index[unsure])
    return rows.assign(round=rows["round"].mask(blank, 1)), causes


def _ragged(layout: Layout, filled: pd.Series) -> pd.Series:
    """Rows whose cells may have slipped into the wrong columns."""
    beyond = layout.body.iloc[:, layout.width :].fillna("").apply(clean).ne("").any(axis=1)
    short = layout.body[max(layout.columns)].isna() & filled
    long_cause = "has more cells than the header, as happens with decimal commas in a comma-separated file"
    return pd.concat(
        [
            pd.Series(long_cause, beyond.index[beyond]),
            pd.Series("has fewer cells than the header", short.index[short]),
        ]
    )
