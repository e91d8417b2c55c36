"""Inserts many rows with one statement."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Table, insert

from storage.sql.kept import Kept


def insert_all(table: Table, rows: Sequence[dict[str, Any]], connection: Connection) -> None:
    """Every row has the same keys."""
    _insert(table).run_each(rows, connection)


def fields_of(row: Any) -> dict[str, Any]:
    """A `@frozen` row's values, for an insert. `dataclasses.asdict` copies deeply, which takes longer."""
    return {name: getattr(row, name) for name in row.__slots__}


@cache
def _insert(table: Table) -> Kept:
    """Inline, because nobody needs a new row's id back."""
    return Kept(insert(table).inline())
