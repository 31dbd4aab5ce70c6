"""Finding the header of a table, the meaning of its columns, and its kind."""

import re
from dataclasses import dataclass

import pandas as pd

from springline.core.errors import InputError
from springline.core.kinds import KINDS, MOVEMENTS, Kind
from springline.ingest.answers import Answers
from springline.ingest.cells import clean
from springline.ingest.grid import TYPED, Grid
from springline.ingest.headers import RECORDED, Column, is_remark, is_unit, recognise, units_of

_SEARCHED_ROWS = 50
_TIME_OF_DAY = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[aApP][mM])?"


@dataclass(frozen=True)
class Layout:
    """`body` holds the rows under the header. `columns` maps its column numbers to their meaning."""

    kind: Kind
    body: pd.DataFrame
    columns: dict[int, Column]
    width: int
    left_out: tuple[str, ...]


def find_layout(grid: Grid, answers: Answers) -> Layout | None:
    """None if no row looks like a header."""
    top = grid.cells.head(_SEARCHED_ROWS).fillna("")
    scores = [sum(recognise(cell) is not None for cell in row) for row in top.to_numpy()]
    if max(scores, default=0) < 2:
        return None
    start = scores.index(max(scores))
    header = grid.cells.iloc[start].dropna()
    body = grid.cells.iloc[start + 1 :]
    again = body[body[header[header != ""].index[0]] == header[header != ""].iloc[0]]
    body = body.drop(again.index[(again[header.index] == header).all(axis=1)])
    headers, body = _with_unit_row(clean(header).str.removeprefix(TYPED), body)
    body, headers = _join_date_and_time(body, headers)

    columns, left_out = {}, []
    for number, text in headers.items():
        if (column := recognise(text)) is None and body[number].fillna("").str.strip().ne("").any():
            column = _unknown_column(text or f"column {number + 1}", answers)
            left_out += [] if column else [text or f"column {number + 1}"]
        if column is not None:
            columns[number] = _with_unit(column, text, answers)
    answers.require_all()
    kind = _kind([column.quantity.name for column in columns.values()], answers)
    for number, column in list(columns.items()):
        if column.quantity.name not in ("drive", *kind.columns):
            text = f"{kind.label} records have no place for the column {headers[number]}. Leave it out?"
            answers.ask(f"column:{headers[number]}", text, ["ignore"])
            left_out.append(headers[number])
            del columns[number]
    return Layout(kind, body, columns, len(header), tuple(left_out))


def _with_unit_row(headers: pd.Series, body: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """Fold a row of units under the header into it."""
    if body.empty:
        return headers, body
    units = clean(body.iloc[0][headers.index].fillna("")).str.strip("-[]() ")
    if not units.ne("").any() or not all(map(is_unit, units[units != ""])):
        return headers, body
    return headers.combine(units, _header_with_unit), body.iloc[1:]


def _header_with_unit(header: str, unit: str) -> str:
    says_so = re.search(rf"[\W_]{re.escape(unit).replace('/', '[/_]')}\W*$", header, re.IGNORECASE)
    return header if says_so or not unit else f"{header} ({unit})"


def _join_date_and_time(body: pd.DataFrame, headers: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    times = [
        n for n, text in headers.items() if (column := recognise(text)) and column.quantity.name == "time"
    ]
    if len(times) != 2:
        return body, headers
    day, clock = sorted(times, key=lambda n: clean(body[n].fillna("")).str.fullmatch(_TIME_OF_DAY).sum())
    body = body.copy()
    body[day] = body[day].fillna("").str.removesuffix("T00:00:00") + " " + body[clock].fillna("")
    return body, headers.drop(clock)


def _unknown_column(header: str, answers: Answers) -> Column | None:
    if is_remark(header):
        return None
    name = answers.ask(f"column:{header}", f"What does the column {header} hold?", ["ignore", *RECORDED])
    return Column(RECORDED[name], None if RECORDED[name].unit else 1.0) if name in RECORDED else None


def _with_unit(column: Column, header: str, answers: Answers) -> Column:
    if column.factor is not None:
        return column
    units = units_of(column.quantity)
    unit = answers.ask(f"unit:{header}", f"In what unit is the column {header}?", units)
    return Column(column.quantity, units[unit] if unit else None)


def _kind(names: list[str], answers: Answers) -> Kind:
    """The kind that has a place for most of the columns."""
    if repeated := {name for name in names if names.count(name) > 1}:
        raise InputError(f"More than one column holds {', '.join(sorted(repeated))}. Keep one of them.")
    given = set(names) - {"drive"}
    fit = {name: len(given & set(kind.columns)) for name, kind in KINDS.items()}
    best = [name for name in KINDS if fit[name] == max(fit.values())]
    if given == {"time", "chainage_m"}:
        best = ["face_log"]
    elif best == ["probes", "grouting"] and "inflow_l_min" in given:
        best = ["probes"]  # Grout holes come with a round, a pressure or a take.
    if len(best) > 1 or "kind" in answers.given:
        best = [answers.ask("kind", "What kind of records are these?", KINDS) or ""]
        answers.require_all()
    kind = KINDS[best[0]]
    missing = [name for name in kind.required if name not in given]
    if kind.name == "readings" and not given & set(MOVEMENTS):
        missing.append(" or ".join(MOVEMENTS))
    if missing:
        raise InputError(
            f"This looks like {kind.label.lower()}, but it has no column for {', '.join(missing)}."
        )
    return kind
