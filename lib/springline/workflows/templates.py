"""Empty files to fill in."""

import io

import pandas as pd

from springline.core.bundle import BUNDLE
from springline.core.kinds import KINDS

TEMPLATES = BUNDLE / "data" / "templates"


def template(file_name: str) -> bytes:
    return (TEMPLATES / file_name).read_bytes()


def workbook_template() -> bytes:
    """A sheet for each kind of record."""
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="xlsxwriter") as book:
        for kind in KINDS.values():
            pd.read_csv(TEMPLATES / f"{kind.name}.csv").to_excel(book, sheet_name=kind.label, index=False)
            book.sheets[kind.label].set_column(0, len(kind.columns), 20)
    return buffer.getvalue()
