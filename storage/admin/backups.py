"""A whole store as one file that either database can take back. docs/operating.md has the format."""

import gzip
import json
import os
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeAlias

from sqlalchemy import (
    URL,
    Connection,
    Integer,
    MetaData,
    Table,
    delete,
    func,
    insert,
    inspect,
    select,
    update,
)
from sqlalchemy.exc import InterfaceError, InternalError, OperationalError, ProgrammingError, StatementError

from core.store.port import RESTORED_NOTE
from core.unpacking import DAMAGED_GZIP, TooLarge, count_values, unpacked
from storage.data_folder import mark_made, sync_folder
from storage.opening import (
    FINGERPRINT,
    NO_STORE,
    STORE_ID,
    explained,
    fitting_vault,
    note,
    require_store,
    require_whole,
)
from storage.sql.connections import (
    StoreUnusable,
    connect,
    database_url,
    migrate,
    require_known,
    schema_version,
)
from storage.sql.faults import check_pages
from storage.sql.tables import notes

FORMAT = 1
ROWS_A_LINE = 500
USUAL_LINE_BYTES = 2**20  # A line with more than one row is split past this.
MOST_LINE_BYTES, MOST_LINE_VALUES = 64 * 2**20, 250_000
DRAFT_SUFFIX = ".part"
BAD_CONTENT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
Progress: TypeAlias = Callable[[int, int], None]  # Rows done, and rows in all.


def back_up(folder: Path, url: str | None, path: Path, progress: Progress) -> int:
    """Copy the store to a file, as of one moment, while the bot runs.

    It needs no key, changes nothing, and refuses a damaged store. Returns the rows copied.
    """
    location = database_url(url, folder)
    require_store(location, folder)
    if path.exists():
        raise StoreUnusable(f"{path} exists already. Name another file.")
    reader, draft = (
        connect(location, writing=False),
        path.with_name(f"{path.name}.{secrets.token_hex(4)}{DRAFT_SUFFIX}"),
    )
    try:
        with explained(location), reader.begin() as connection, ExitStack() as stack:
            check_pages(connection, indexes=True)
            version = schema_version(connection, lock=False)
            require_whole(connection, folder, version)
            if version is None:
                raise StoreUnusable(NO_STORE)
            file = stack.enter_context(
                os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
            )
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:
                for line, done, total in _lines(connection, version):
                    packed.writelines(_written(line))
                    progress(done, total)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        with suppress(OSError):  # A shared or network folder may not allow it.
            sync_folder(path.parent)
    except OSError as error:
        raise StoreUnusable(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
        reader.dispose()
    return total


def restore(
    folder: Path, url: str | None, key: str | None, path: Path, progress: Progress, *, key_name: str = ""
) -> int:
    """Fill an empty database from a backup, whole or not at all. Returns the rows copied."""
    location, lines = database_url(url, folder), _read(path)
    header = next(lines, None)
    if not isinstance(header, dict) or not isinstance(header.get("playhallBackup"), int):
        raise _damaged(path)
    if header["playhallBackup"] > FORMAT:
        raise StoreUnusable("The backup was written by a newer Playhall. Upgrade Playhall.")
    if url and not key:
        raise StoreUnusable(
            "PostgreSQL needs PLAYHALL_KEY. Set it to the key of the store that was backed up."
        )
    fitting_vault(folder, key, str(header.get("fingerprint")), key_name)
    writer = connect(location, writing=True)
    try:
        with explained(location), writer.begin() as connection:
            schema_version(connection)
            if inspect(connection).get_table_names():
                raise StoreUnusable("There is a store there already. Restore into a new folder or database.")
            try:
                rows = _fill(connection, header, lines, progress)
            except (OperationalError, InterfaceError, InternalError, ProgrammingError):
                raise  # The database is at fault, and not the file.
            except (*BAD_CONTENT, StatementError):
                raise _damaged(path) from None
    finally:
        writer.dispose()
    mark_made(location, folder)
    return rows


def _tables(connection: Connection) -> dict[str, Table]:
    """The tables as the database has them, which may be as an older release had them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return dict(sorted(found.tables.items()))


def _own_tables(version: str) -> set[str]:
    """The tables that a restore will make. An operator or a replication tool may have added others."""
    scratch = connect(URL.create("sqlite"), writing=True)
    try:
        with scratch.begin() as connection:
            migrate(connection, version)
            return set(inspect(connection).get_table_names())
    finally:
        scratch.dispose()


def _lines(connection: Connection, version: str) -> Iterator[tuple[dict[str, Any], int, int]]:
    own, done = _own_tables(version), 0
    tables = {name: table for name, table in _tables(connection).items() if name in own}
    counts = {
        name: connection.execute(select(func.count()).select_from(table)).scalar_one()
        for name, table in tables.items()
    }
    total = sum(counts.values())
    yield (
        {
            "playhallBackup": FORMAT,
            "schema": version,
            "fingerprint": note(connection, FINGERPRINT),
            "rows": counts,
        },
        0,
        total,
    )
    for name, table in tables.items():
        for rows in connection.execute(select(table).execution_options(yield_per=ROWS_A_LINE)).partitions():
            done += len(rows)
            yield {"table": name, "columns": table.c.keys(), "rows": list(map(list, rows))}, done, total


def _written(line: dict[str, Any]) -> Iterator[bytes]:
    """A line as the file holds it, in halves if it is long, so that a restore will take it."""
    text, rows = json.dumps(line, separators=(",", ":"), default=_as_text).encode() + b"\n", line["rows"]
    is_usual = len(text) <= USUAL_LINE_BYTES and count_values(text) <= MOST_LINE_VALUES
    if not is_usual and len(rows) > 1:
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            yield from _written(line | {"rows": half})
    elif not is_usual and (reason := _excess(text)):
        raise StoreUnusable(f"Cannot back up a row of the table {line['table']}: {reason}.")
    else:
        yield text


def _excess(line: bytes) -> str | None:
    if len(line) > MOST_LINE_BYTES:
        return f"it has a line of over {MOST_LINE_BYTES // 2**20} MiB"
    if count_values(line) > MOST_LINE_VALUES:
        return f"it has a line of over {MOST_LINE_VALUES:,} values"
    return None


def _as_text(value: bytes) -> str:
    return b64encode(value).decode()


def _fill(connection: Connection, header: dict[str, Any], lines: Iterator[Any], progress: Progress) -> int:
    if not re.fullmatch(r"\w{1,32}", header["schema"]):
        raise ValueError("no schema is named like this")
    require_known(header["schema"], "backup")
    migrate(connection, header["schema"])
    tables, total, done = _tables(connection), sum(header["rows"].values()), 0
    for line in lines:
        table = tables[line["table"]]
        if not 0 < len(line["rows"]) <= min(ROWS_A_LINE, total - done):
            raise ValueError("no backup has such a line")
        if not all(isinstance(value, str | int | float | None) for row in line["rows"] for value in row):
            raise TypeError("no column holds such a value")
        binary = {name for name in line["columns"] if table.c[name].type.python_type is bytes}
        rows = [
            {
                name: b64decode(value) if name in binary and value is not None else value
                for name, value in zip(line["columns"], row, strict=True)
            }
            for row in line["rows"]
        ]
        connection.execute(insert(table), rows)
        done += len(rows)
        progress(done, total)
    if done != total:
        raise ValueError("rows are missing")
    for table in tables.values():
        _continue_numbering(table, connection)
    migrate(connection)
    # A new id is a new prefix in Redis, whose states may be ahead of these.
    fresh = secrets.token_hex(8).encode()
    connection.execute(update(notes).where(notes.c.key == STORE_ID).values(value=fresh))
    connection.execute(delete(notes).where(notes.c.key == RESTORED_NOTE))
    connection.execute(insert(notes).values(key=RESTORED_NOTE, value=fresh))
    if connection.dialect.name == "postgresql":  # Until it has statistics, a press reads whole tables.
        quoted = map(connection.dialect.identifier_preparer.quote, inspect(connection).get_table_names())
        connection.exec_driver_sql(f"ANALYZE {', '.join(quoted)}")
    return done


def _continue_numbering(table: Table, connection: Connection) -> None:
    """SQLite does so by itself."""
    if connection.dialect.name == "postgresql" and "id" in table.c and isinstance(table.c.id.type, Integer):
        following = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
        connection.execute(
            select(func.setval(func.pg_get_serial_sequence(table.name, "id"), following, False))
        )


def _read(path: Path) -> Iterator[Any]:
    """gzip checks its own checksum on reaching the end."""
    try:
        with path.open("rb") as packed, unpacked(packed) as file:
            while line := file.readline(MOST_LINE_BYTES + 1):
                if reason := _excess(line):
                    raise TooLarge(reason)
                yield json.loads(line)
    except TooLarge as error:
        raise StoreUnusable(f"{path} is no Playhall backup: {error}. Nothing was restored.") from None
    except (*DAMAGED_GZIP, ValueError, RecursionError):
        raise _damaged(path) from None
    except OSError as error:
        raise StoreUnusable(f"Cannot read {path}: {error.strerror}.") from None


def _damaged(path: Path) -> StoreUnusable:
    return StoreUnusable(f"{path} is not a whole Playhall backup. Nothing was restored.")
