"""Opens stores quickly. Their tables and SQL are the real ones."""

from concurrent.futures import Executor, Future

from alembic.runtime.migration import MigrationContext
from sqlalchemy import event
from sqlalchemy.util import LRUCache

from storage import opening
from storage.sql.connections import connect, migrate
from storage.store import SqlStore

_migration_sql = {}  # By kind of database.
_dialects = {}  # By kind of database, and whether for writing.
_compiled = LRUCache(5000)


def install(patch):
    patch.setattr(opening, "connect", _connect)
    patch.setattr(opening, "migrate", _migrate)
    patch.setattr(opening, "SqlStore", _store)


def _connect(url, *, writing):
    """An engine that reuses the statements that earlier ones compiled, and does not wait for the disk."""
    engine, kind = connect(url, writing=writing), (url.get_backend_name(), writing)
    engine.dialect = _dialects.get(kind, engine.dialect)  # A compiled statement is kept under its dialect.
    engine.update_execution_options(compiled_cache=_compiled)

    @event.listens_for(engine, "connect")
    def connected(connection, _record):
        _dialects.setdefault(kind, engine.dialect)  # Only now has it learnt the server's version.
        if engine.name == "sqlite":
            connection.execute("PRAGMA synchronous=OFF")

    return engine


def _migrate(connection):
    """The first new store is migrated, and later ones are given the SQL that this took."""
    kind = connection.dialect.name
    if MigrationContext.configure(connection).get_current_revision():
        migrate(connection)
    elif kind in _migration_sql:
        for statement, values in _migration_sql[kind]:
            connection.exec_driver_sql(statement, values)
    else:
        executed = []
        event.listen(connection, "after_cursor_execute", lambda *call: executed.append(call[2:4]))
        migrate(connection)
        _migration_sql[kind] = list(executed)


def _store(writer, reader):
    """SQLite answers sooner than a thread wakes. On PostgreSQL, the store keeps its threads."""
    store = SqlStore(writer, reader)
    if writer.name == "sqlite":
        store._write_thread = store._on_loop.write_thread = _AtOnce()
        store._read_threads = store._on_loop.checkpoints.threads = _AtOnce()
    return store


class _AtOnce(Executor):
    def submit(self, work, *args):
        done = Future()
        try:
            done.set_result(work(*args))
        except Exception as error:
            done.set_exception(error)
        return done
