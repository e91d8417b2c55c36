"""Writes many rows of plain values. SQLAlchemy's work on each row would take longer than SQLite's."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Dialect, Table, insert
from sqlalchemy.sql.dml import Insert, UpdateBase


def insert_all(table: Table, rows: Sequence[dict[str, Any]], connection: Connection) -> None:
    write_all(_insert(table), rows, connection)


def write_all(statement: UpdateBase, rows: Sequence[dict[str, Any]], connection: Connection) -> None:
    """Every row has the same keys, and `statement` is made once, since it is looked up by identity."""
    if rows:
        sql, values_of = _prepared(statement, tuple(rows[0]), connection.dialect)
        connection.exec_driver_sql(sql, list(map(values_of, rows)))


@cache
def _insert(table: Table) -> Insert:
    return insert(table).inline()


@lru_cache(128)
def _prepared(
    statement: UpdateBase, keys: tuple[str, ...], dialect: Dialect
) -> tuple[str, Callable[[dict[str, Any]], Any]]:
    compiled: Any = statement.compile(dialect=dialect, column_keys=keys)
    defaults = {column.name: column.default.arg for column in compiled.insert_prefetch}
    in_order = itemgetter(*compiled.positiontup) if compiled.positional else dict
    return compiled.string, lambda row: in_order(defaults | row)
