"""Statements that run on every press. SQLAlchemy compiles each once, and the driver runs it from then on.

Running a statement through SQLAlchemy takes several times longer than SQLite does to answer it.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, TypeAlias

from sqlalchemy import Boolean, Connection, Dialect
from sqlalchemy.exc import DBAPIError

Values: TypeAlias = Mapping[str, Any]
LENGTH_STEP = 256
FORMS_KEPT = 500
MOST_VALUES = 10_000  # In one list; SQLite takes 32,766 in a statement.


class Kept:
    """Make one at import, not for each use. Its values are text, numbers, flags, bytes, or lists for `IN`."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement

    def rows(self, values: Values, connection: Connection) -> list[Any]:
        """Named tuples."""
        form = self._form(values, connection)
        rows = _execute(form.sql, form.bound(values), connection)[0]
        return rows and form.named(rows)

    def first(self, values: Values, connection: Connection) -> Any:
        """The first row, or None."""
        rows = self.rows(values, connection)
        return rows[0] if rows else None

    def column(self, values: Values, connection: Connection) -> list[Any]:
        return [row[0] for row in self.rows(values, connection)]

    def run(self, values: Values, connection: Connection) -> int:
        """Returns how many rows it changed."""
        form = self._form(values, connection)
        return _execute(form.sql, form.bound(values), connection)[1]

    def run_each(self, rows: Sequence[Values], connection: Connection) -> None:
        """Every row has the same keys."""
        if rows:
            form = self._form(rows[0], connection)
            bound = list(map(form.bound, rows))
            _execute(form.sql, bound if len(rows) > 1 else bound[0], connection)

    def _form(self, values: Values, connection: Connection) -> "_Form":
        lengths: tuple[tuple[str, int], ...] = ()
        make: Callable[..., _Form] = _kept_form
        for name, value in values.items():
            if type(value) is list:
                lengths += ((name, _rounded_up(len(value))),)
                make = _Form if len(value) > 2 * LENGTH_STEP else make
        return make(self.statement, connection.dialect, tuple(values), lengths)


class _Form:
    """A statement compiled for one database, one set of values' names, and lists of certain lengths."""

    def __init__(
        self, statement: Any, dialect: Dialect, names: tuple[str, ...], lengths: tuple[tuple[str, int], ...]
    ) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        blanks = dict.fromkeys(names) | {name: [0] * length for name, length in lengths}
        expanded = compiled.construct_expanded_state(blanks)
        self.sql: str = expanded.statement
        defaults = {each.key: each.default.arg for each in compiled.insert_prefetch}
        self._fixed: dict[str, Any] = {**expanded.parameters, **defaults}
        self._slots = [(name, expanded.parameter_expansion.get(name, ())) for name, _ in lengths]
        self._in_order = _in_order(expanded.positiontup)
        self.bound: Callable[[Values], Any] = self._filled_in
        if not lengths and self._fixed.keys() <= set(names):
            self.bound = self._in_order
        columns = list(getattr(statement, "exported_columns", {}).items())
        row = namedtuple("Row", [name for name, _ in columns], rename=True)  # type: ignore[misc]
        self._row = partial(tuple.__new__, row)
        self._flags = [at for at, (_, each) in enumerate(columns) if isinstance(each.type, Boolean)]

    def named(self, rows: list[Any]) -> list[Any]:
        if self._flags:  # SQLite has only numbers for them.
            rows = list(map(list, rows))
            for row in rows:
                for at in self._flags:
                    row[at] = row[at] if row[at] is None else bool(row[at])
        return list(map(self._row, rows))

    def _filled_in(self, values: Values) -> Any:
        every = {**self._fixed, **values}
        for name, slots in self._slots:
            items = values[name]
            if len(slots) == 1:
                every[slots[0]] = items[0]
            else:
                every.update(zip(slots, items + items[-1:] * (len(slots) - len(items)), strict=False))
        return self._in_order(every)


_kept_form = lru_cache(FORMS_KEPT)(_Form)


def _in_order(names: Sequence[str] | None) -> Callable[[Values], Any]:
    """Puts values as the driver takes them: by position or, with no `names`, by name."""
    if names is None:
        return dict
    return itemgetter(*names) if len(names) > 1 else lambda values: tuple(values[name] for name in names)


def _rounded_up(length: int) -> int:
    """A list is made longer by repeating its last item, so that few lengths need a form of their own."""
    if length > LENGTH_STEP:
        return -(-length // LENGTH_STEP) * LENGTH_STEP
    return length if length < 3 else 1 << (length - 1).bit_length()


def run_on_sqlite(sql: str, connection: Connection, values: Any = ()) -> tuple[list[Any], int]:
    """The rows and the count of changes, with errors as SQLAlchemy would raise them."""
    driver: Any = connection.connection.dbapi_connection
    try:
        cursor = driver.executemany(sql, values) if type(values) is list else driver.execute(sql, values)
        return cursor.fetchall(), cursor.rowcount
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error


def _execute(sql: str, values: Any, connection: Connection) -> tuple[list[Any], int]:
    if connection.dialect.name == "sqlite":
        if not connection.in_transaction():
            connection.begin()
        return run_on_sqlite(sql, connection, values)
    result = connection.exec_driver_sql(sql, values)  # A server can go away, which SQLAlchemy sees to.
    return list(result.all()) if result.returns_rows else [], result.rowcount
