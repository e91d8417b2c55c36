"""Connections to SQLite or PostgreSQL, and the migrations."""

import sqlite3
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, OperationalError

from storage.data_folder import DATABASE_FILE
from storage.sql.kept import FORMS_KEPT, run_on_sqlite

READERS = 4
WAIT_SECONDS = 10
WRITER_CACHE_KIB, CHECKPOINT_PAGES = 12_000, 8000
LOG_KEPT_BYTES = 40 * 2**20
FROZEN_SECONDS = 20
# Without these, a query to a server that has vanished from the network waits for many minutes.
PATIENCE: dict[str, Any] = {
    "connect_timeout": WAIT_SECONDS,
    "keepalives_idle": WAIT_SECONDS,
    "keepalives_interval": 2,
    "tcp_user_timeout": 2000 * WAIT_SECONDS,
}
MIGRATIONS = Path(__file__).parent.parent / "migrations"
MIGRATION_LOCK = int.from_bytes(b"playhall")


class StoreUnusable(Exception):
    """The store cannot be opened as it is configured. The message says what to do."""


def database_url(given: str | None, folder: Path) -> URL:
    if not given:
        return URL.create("sqlite", database=str(folder / DATABASE_FILE))
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise StoreUnusable("PLAYHALL_DATABASE_URL must look like postgresql://user:password@host/database.")
    if "@" in (url.host or ""):  # The rest of the password, which an error would then show as the host.
        raise StoreUnusable("In PLAYHALL_DATABASE_URL, write an @ in the password as %40.")
    return url.set(drivername="postgresql+psycopg")


@lru_cache(8)
def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def is_blank(url: URL) -> bool:
    """Whether a SQLite file is missing or empty. Connecting would make one, and delete the old one's log."""
    file = sqlite_file(url)
    try:
        return file is not None and not file.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return True


def shown(url: URL) -> str:
    """A database's URL with no password, which may also be in the query."""
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def connect(url: URL, *, writing: bool) -> Engine:
    """A writer takes its locks as it goes; a reader sees one moment for a whole transaction."""
    options: dict[str, Any] = {"pool_size": 1 if writing else READERS, "hide_parameters": True}
    if url.get_backend_name() != "sqlite":
        level = "READ COMMITTED" if writing else "REPEATABLE READ"
        engine = create_engine(url, isolation_level=level, connect_args=PATIENCE | dict(url.query), **options)
        event.listen(engine, "handle_error", _drop_if_unanswered)
        if writing:
            event.listen(engine, "connect", _limit_idleness)
        return engine
    engine = create_engine(
        url, connect_args={"timeout": WAIT_SECONDS, "cached_statements": FORMS_KEPT}, **options
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes too late to cover our reads.
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        if writing:  # A group's pages must fit, or they are written to the log more than once.
            connection.execute(f"PRAGMA cache_size=-{WRITER_CACHE_KIB}")
            connection.execute(f"PRAGMA wal_autocheckpoint={CHECKPOINT_PAGES}")
            # The log grows for as long as a backup reads, and would keep that size.
            connection.execute(f"PRAGMA journal_size_limit={LOG_KEPT_BYTES}")
        connection.execute("PRAGMA secure_delete=FAST")  # An erased name is not left in its page.

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        run_on_sqlite("BEGIN IMMEDIATE" if writing else "BEGIN", connection)

    return engine


def connect_read_only(url: URL) -> Engine:
    """Connect for a quick look that leaves no trace."""
    if url.get_backend_name() != "sqlite":
        return connect(url, writing=False).execution_options(postgresql_readonly=True)
    path = Path(url.database or "").resolve()
    # Where no log is open, even a reader would make one, and leave it behind.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    opened = partial(sqlite3.connect, f"{path.as_uri()}?{mode}", uri=True, timeout=WAIT_SECONDS)
    return create_engine(url, creator=opened)


def _drop_if_unanswered(context: ExceptionContext) -> None:
    """A server that crashes in mid-query can leave a connection that looks open but cannot roll back."""
    code = getattr(context.original_exception, "sqlstate", None)
    if isinstance(context.sqlalchemy_exception, OperationalError) and code is None:
        context.is_disconnect = True


def _limit_idleness(connection: Any, _record: object) -> None:
    """PostgreSQL takes back the locks of a worker that has frozen or vanished in mid-transaction."""
    connection.execute(f"SET idle_in_transaction_session_timeout = {round(FROZEN_SECONDS * 1000)}")
    connection.commit()


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def schema_version(connection: Connection, *, lock: bool = True) -> str | None:
    """The store's migration, or None for a new store.

    The `lock` holds off other workers' start-up until the transaction ends.
    """
    if lock and connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    version = MigrationContext.configure(connection).get_current_revision()
    if version is not None:
        require_known(version, "store")
    return version


def known_versions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]


def require_known(version: str, what: str) -> None:
    if version not in known_versions():
        named = " ".join(str(version).split())  # On one line, whatever the file holds.
        raise StoreUnusable(f"The {what} was written by a newer Playhall (schema {named}). Upgrade Playhall.")


def migrate(connection: Connection, version: str = "head") -> None:
    command.upgrade(alembic_config(connection), version)
