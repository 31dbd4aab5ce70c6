"""A file as grids of text cells, one per sheet, indexed by the row numbers that the user sees."""

import csv
import io
import zipfile
from dataclasses import dataclass
from datetime import date, time
from pathlib import PurePath

import clevercsv
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from springline.core.errors import InputError
from springline.core.files import decode

MAX_ROWS = 5_000_000
MAX_COLUMNS = 256
MAX_CELLS = 100_000_000
MAX_UNPACKED_MB = 1000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TYPED = "\0"  # Marks a number that a workbook stored as such: its decimal point is beyond doubt.


@dataclass(frozen=True)
class Grid:
    """A cell past the end of its row is missing, and an empty one is ""."""

    cells: pd.DataFrame
    sheet: str = ""
    delimiter: str = ""


def read_grids(file_name: str, data: bytes, encoding: str | None = None) -> list[Grid]:
    if (suffix := PurePath(file_name).suffix.lower()) in WORKBOOKS:
        return _workbook(data, merged=suffix != ".ods")  # The reader has no merged cells for ods.
    return [_delimited(decode(data, encoding))]


def _numbered(rows: list) -> pd.DataFrame:
    return pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1), dtype=object)


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 100 or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has {rows:,} rows and {columns:,} columns. The limits are {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS} columns and {MAX_CELLS:,} cells. Split it."
        )


def _delimited(text: str) -> Grid:
    if TYPED in text:
        raise InputError("The file is not a table of text. Save it as CSV UTF-8 or as xlsx.")
    _check_size(text.count("\n"), 0)
    start = "\n".join(text[:8000].splitlines()[:30])
    dialect = clevercsv.Detector().detect(start, delimiters=[",", ";", "\t", "|"]) if start.strip() else None
    delimiter = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(map(tuple, reader))
    except csv.Error as error:
        raise InputError(f"Row {reader.line_num} cannot be split into cells: {error}.") from None
    if reader.line_num > len(rows):
        _refuse_open_quote(rows, delimiter)
    width = max(map(len, rows), default=0)
    _check_size(len(rows), width)
    padded = [row + (None,) * (width - len(row)) for row in rows]
    return Grid(_numbered(padded), delimiter=delimiter)


def _refuse_open_quote(rows: list[tuple[str, ...]], delimiter: str) -> None:
    """A stray quotation mark swallows the rows after it, which would vanish without a word."""
    width = max(max(map(len, rows)) - 1, 1)
    for number, row in enumerate(rows, 1):
        if any(line.count(delimiter) >= width for cell in row for line in cell.split("\n")[1:]):
            raise InputError(f"Row {number} opens a quotation mark that runs on into the rows below.")


def _workbook(data: bytes, *, merged: bool) -> list[Grid]:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MAX_UNPACKED_MB * 2**20:
                raise InputError(f"The workbook unpacks to more than {MAX_UNPACKED_MB} MB. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merged) for name in book.sheet_names)
        return [_sheet(sheet, merged=merged) for sheet in sheets]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"The workbook cannot be opened: {error}.") from None


def _sheet(sheet: CalamineSheet, *, merged: bool) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    _check_size(last_row + 1, last_column + 1)
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for (top, left), (bottom, _) in (merged and sheet.merged_cell_ranges) or ():
        for row in rows[top + 1 : bottom + 1]:  # A cell merged downwards holds for each of its rows.
            row[left : left + 1] = rows[top][left : left + 1]
    return Grid(_numbered(rows), sheet=sheet.name)


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{TYPED}{cell:.15g}"
    return str(cell)
