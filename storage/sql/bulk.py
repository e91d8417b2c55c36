"""Inserts many rows with one statement."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Insert, Table, insert


def insert_all(table: Table, rows: Sequence[dict[str, Any]], connection: Connection) -> None:
    """Every row has the same keys."""
    if rows:  # Given none, SQLAlchemy would insert one row of defaults.
        connection.execute(_insert(table), rows)


@cache
def _insert(table: Table) -> Insert:
    """Inline, because nobody needs a new row's id back."""
    return insert(table).inline()
