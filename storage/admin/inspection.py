"""Looks at the stores for `playhall doctor`. It changes, migrates and locks none of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import field
from pathlib import Path

from alembic.runtime.migration import MigrationContext
from redis.exceptions import AuthenticationError, RedisError, ResponseError
from sqlalchemy import URL, Connection, func, inspect, select
from sqlalchemy.exc import DBAPIError

from core.frozen import frozen
from core.store.directory import Problem
from core.store.findings import Finding, Verdict, exposure
from core.store.port import SERVED_NOTE, StoreFault
from core.store.reads import KnownProblems, ParkedTimer, ParkedTimers
from storage.admin.backup_checks import inspect_backups
from storage.admin.disk import Growth, inspect_disk, measure_growth
from storage.data_folder import KEY_FILE
from storage.opening import FINGERPRINT, MAKE_A_KEY, fitting_vault, note, require_whole
from storage.redis import RedisLive
from storage.repos.problems import read_problems
from storage.repos.timers import read_parked_timers
from storage.sql.connections import (
    StoreUnusable,
    connect_read_only,
    database_url,
    is_blank,
    known_versions,
    shown,
)
from storage.sql.faults import check_pages, fault_behind, lost
from storage.sql.tables import Row, notes, problems

UNREADABLE = (DBAPIError, OSError, UnicodeDecodeError)
AS_THE_BOT = "Run Playhall as the user who owns it, or give it to this user with chown."


@frozen
class _Contents:
    version: str | None = None  # None where there is no store yet.
    fingerprint: str | None = None
    can_migrate: bool = True
    is_standby: bool = False
    has_served: bool = False
    growth: Growth = field(default_factory=Growth)


def inspect_store(
    folder: Path, url: str | None, key: str | None, now: float, *, backed_up: bool
) -> Iterator[Finding]:
    """Check the store, its key and its disk, and its daily backups if it is `backed_up`."""
    if not url:
        yield from _folder(folder)
    contents = None
    try:
        location = database_url(url, folder)
        contents = _contents(location, folder, now)
    except StoreFault as fault:
        yield Finding(Verdict.FAILED, "Database", str(fault), fault.remedy)
    except StoreUnusable as error:
        yield Finding(Verdict.FAILED, "Database", str(error))
    except UNREADABLE as error:
        yield _unopened(location, error)
    if contents is None:
        yield Finding(Verdict.SKIPPED, "Migrations", "Not checked without the database.")
    else:
        yield _database(location, contents)
        yield from _migrations(contents)
    yield from _key(folder, url, key, contents)
    found = contents or _Contents()
    if not url:
        with suppress(PermissionError):  # The data folder's own check has said so.
            yield inspect_disk(folder, found.growth, backed_up=backed_up)
    elif found.version:
        yield Finding(Verdict.OK, "Disk", f"{found.growth} Watch the free space on PostgreSQL's server.")
    if backed_up:
        with suppress(PermissionError):
            yield from inspect_backups(folder, key, now, has_served=found.has_served)
    else:
        why = "Playhall makes no daily backups of PostgreSQL" if url else "PLAYHALL_DAILY_BACKUPS is off"
        yield Finding(Verdict.SKIPPED, "Backups", f"{why}. Make your own, with `playhall backup FILE`.")


def known_problems(folder: Path, url: str | None, now: int) -> list[Problem]:
    """What the platforms have refused the bot lately. Empty where `inspect_store` finds no usable store."""
    with (
        suppress(StoreUnusable, *UNREADABLE),
        _looking_at(database_url(url, folder)) as connection,
    ):
        if connection and inspect(connection).has_table(problems.name):
            return read_problems(KnownProblems(now), connection)
    return []


def parked_timers(folder: Path, url: str | None, now: int) -> list[ParkedTimer]:
    """Empty where `inspect_store` finds no usable store, or one that has yet to be migrated."""
    with suppress(StoreUnusable, *UNREADABLE), _looking_at(database_url(url, folder)) as connection:
        if connection:
            return read_parked_timers(ParkedTimers(now), connection)
    return []


async def inspect_redis(url: str | None) -> Finding:
    if not url:
        return Finding(Verdict.OK, "Redis", "None is set, and one process needs none.")
    try:
        live = RedisLive(url, "")
    except StoreUnusable as error:
        return Finding(Verdict.FAILED, "Redis", str(error))
    try:
        await live.client.execute_command("EVAL", "return 1", 0)  # type: ignore[no-untyped-call]
    except AuthenticationError:
        fix = "Put the right one in PLAYHALL_REDIS_URL, like redis://:password@host:6379/0."
        return Finding(Verdict.FAILED, "Redis", "The server wants another password.", fix)
    except ResponseError as error:
        fix = "Correct PLAYHALL_REDIS_URL, or let its user run scripts (EVAL)."
        return Finding(Verdict.FAILED, "Redis", f"The server refuses: {error}", fix)
    except (RedisError, OSError) as error:
        fix = "Start the server, or correct PLAYHALL_REDIS_URL. Until then, play goes on from SQL."
        return Finding(Verdict.FAILED, "Redis", f"Cannot reach it: {error}", fix)
    finally:
        await live.close()
    return Finding(Verdict.OK, "Redis", "The server answers, and runs scripts.")


def _folder(folder: Path) -> Iterator[Finding]:
    subject, elsewhere = "Data folder", "Name another with PLAYHALL_DATA or --data."
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        yield Finding(Verdict.FAILED, subject, f"{nearest} is not a folder.", elsewhere)
        return
    needed = (nearest, *(folder.glob("playhall.*") if nearest == folder else ()))
    if closed := [each for each in needed if not os.access(each, os.R_OK | os.W_OK) and each.exists()]:
        fix = AS_THE_BOT if nearest == folder else elsewhere
        yield Finding(Verdict.FAILED, subject, f"This user cannot write to {closed[0]}.", fix)
    else:
        state = "can be written" if nearest == folder else "will be made at the first start"
        yield Finding(Verdict.OK, subject, f"{folder} {state}.")


@contextmanager
def _looking_at(location: URL) -> Iterator[Connection | None]:
    """A read-only connection, or None where SQLite has no file yet."""
    if is_blank(location):
        yield None
        return
    engine = connect_read_only(location)
    try:
        with engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def _contents(location: URL, folder: Path, now: float) -> _Contents:
    with _looking_at(location) as connection:
        if connection is None:
            if loss := lost(location, folder):
                raise loss
            return _Contents()
        check_pages(connection, indexes=True)
        version = MigrationContext.configure(connection).get_current_revision()
        require_whole(connection, folder, version)
        if not (version and inspect(connection).has_table(notes.name)):
            return _Contents(version, None, *_rights(connection))
        if connection.dialect.name == "postgresql":
            _read_every_table(connection)
        return _Contents(
            version,
            note(connection, FINGERPRINT),
            *_rights(connection),
            has_served=bool(note(connection, SERVED_NOTE)),
            growth=measure_growth(connection, now) if version in known_versions() else Growth(),
        )


def _read_every_table(connection: Connection) -> None:
    """PostgreSQL has no check of its own, but reports a damaged page when it reads one."""
    connection.exec_driver_sql("SET LOCAL enable_indexonlyscan = off")
    for name in Row.metadata.tables.keys() & inspect(connection).get_table_names():
        connection.execute(select(func.count()).select_from(Row.metadata.tables[name]))


def _rights(connection: Connection) -> tuple[bool, bool]:
    if connection.dialect.name == "sqlite":
        return True, False
    asked = select(func.has_schema_privilege(func.current_schema(), "CREATE"), func.pg_is_in_recovery())
    can_create, is_standby = connection.execute(asked).one()
    return bool(can_create), bool(is_standby)


def _unopened(location: URL, error: Exception) -> Finding:
    if fault := fault_behind(error, location):
        return Finding(Verdict.FAILED, "Database", str(fault), fault.remedy)
    cause = error.strerror if isinstance(error, OSError) else getattr(error, "orig", error)
    reason = str(cause).strip().partition("\n")[0]
    if location.get_backend_name() != "sqlite":
        fix = "Start the server and make the database, or correct PLAYHALL_DATABASE_URL."
    elif isinstance(error, OSError) or not os.access(location.database or "", os.R_OK):
        fix = AS_THE_BOT
    else:
        fix = "If it is damaged, restore a backup into a new folder with `playhall restore`."
    return Finding(Verdict.FAILED, "Database", f"Cannot open {shown(location)}: {reason}.", fix)


def _database(location: URL, contents: _Contents) -> Finding:
    where = shown(location)
    if contents.is_standby:
        fix = "Point PLAYHALL_DATABASE_URL at the primary."
        return Finding(Verdict.FAILED, "Database", f"{where} is a standby, which cannot be written.", fix)
    if contents.version is None:
        return Finding(Verdict.OK, "Database", f"No store yet. The first start makes one in {where}.")
    return Finding(Verdict.OK, "Database", f"{where} opens.")


def _migrations(contents: _Contents) -> Iterator[Finding]:
    subject, version, known = "Migrations", contents.version, known_versions()
    if version == known[0]:
        yield Finding(Verdict.OK, subject, f"Up to date (schema {version}).")
    elif version and version not in known:
        fix = "Upgrade Playhall, or restore a backup made by this release."
        yield Finding(Verdict.FAILED, subject, f"A newer Playhall wrote this store (schema {version}).", fix)
    elif not contents.can_migrate:
        fix = "Make it the database's owner, or GRANT CREATE ON SCHEMA public to it."
        yield Finding(Verdict.FAILED, subject, "The database's user may not create tables.", fix)
    elif version:
        text = f"{known.index(version)} will run at the next start (schema {version} to {known[0]})."
        fix = "Make a backup first, with `playhall backup FILE`: the older release will refuse the store."
        yield Finding(Verdict.WARNING, subject, text, fix)


def _key(folder: Path, url: str | None, key: str | None, contents: _Contents | None) -> Iterator[Finding]:
    path, is_new = folder / KEY_FILE, contents is not None and contents.version is None
    if url and not key:
        fix = MAKE_A_KEY if is_new else f"Set it to the store's key. For a new store: {MAKE_A_KEY}"
        yield Finding(Verdict.FAILED, "Key", "PostgreSQL needs PLAYHALL_KEY, the same on every worker.", fix)
        return
    try:
        has_file = not url and path.exists()
        if has_file and (exposed := exposure("Key", path)):
            yield exposed
        if is_new and not (key or has_file):
            yield Finding(Verdict.OK, "Key", f"The first start makes {path}. Keep a copy of it.")
            return
        fingerprint = contents.fingerprint if contents else None
        fitting_vault(folder, key, fingerprint)
    except StoreUnusable as error:
        yield Finding(Verdict.FAILED, "Key", str(error))
    except OSError as error:
        yield Finding(Verdict.FAILED, "Key", f"Cannot read {path}: {error.strerror}.", AS_THE_BOT)
    else:
        state = "fits the store" if fingerprint else "is well formed. There is no store to try it on"
        yield Finding(Verdict.OK, "Key", f"{'PLAYHALL_KEY' if key else path} {state}.")
