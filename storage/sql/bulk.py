"""Inserts many rows with one statement."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Table, insert

from storage.sql.kept import Kept


def insert_all(table: Table, rows: Sequence[dict[str, Any]], connection: Connection) -> None:
    """Every row has the same keys."""
    _insert(table).run_each(rows, connection)


@cache
def _insert(table: Table) -> Kept:
    """Inline, because nobody needs a new row's id back."""
    return Kept(insert(table).inline())
