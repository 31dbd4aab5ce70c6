"""The tables of a site. A change here needs a new format version, with a migration.

Rows are only ever added. A corrected row stays, and `superseded_by` names the import that replaced it.
There are no primary keys on records: at ten million rows they cost ten times the time and space.
"""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from springline.core.kinds import KINDS
from springline.core.quantities import QUANTITIES

FORMAT_VERSION = 1
_TYPES = {"number": "DOUBLE", "integer": "BIGINT", "text": "VARCHAR", "time": "TIMESTAMP"}
_HISTORY = "drive_id INTEGER NOT NULL, import_id INTEGER NOT NULL, superseded_by INTEGER"


def sql_type(column: str) -> str:
    return _TYPES[QUANTITIES[column].type]


def listed(columns: Iterable[str], template: str = '"{0}"', separator: str = ", ") -> str:
    return separator.join(template.format(column) for column in columns)


def create_tables(cursor: DuckDBPyConnection) -> None:
    cursor.execute("CREATE TABLE format AS SELECT ?::INTEGER AS version", [FORMAT_VERSION])
    cursor.execute(
        """CREATE TABLE imports (
            import_id INTEGER NOT NULL, imported_at TIMESTAMP NOT NULL, file_name VARCHAR NOT NULL,
            original VARCHAR NOT NULL, kinds VARCHAR[] NOT NULL, added BIGINT NOT NULL,
            already_held BIGINT NOT NULL, corrected BIGINT NOT NULL, skipped BIGINT NOT NULL,
            flags VARCHAR[] NOT NULL)"""
    )
    cursor.execute(f"CREATE TABLE drives (name VARCHAR, tunnel_file VARCHAR, {_HISTORY})")
    for kind in KINDS.values():
        columns = ", ".join(f'"{column}" {sql_type(column)}' for column in kind.columns)
        cursor.execute(f"CREATE TABLE {kind.name} ({columns}, {_HISTORY})")
