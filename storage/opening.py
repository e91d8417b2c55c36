"""Opens a store: the key, the migrations and the store's own id."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from core.engine.vault import KEY_BYTES, Vault
from core.frozen import frozen
from core.plain_text import decode_file
from storage.data_folder import KEY_FILE, mark_made, mark_making, sync_folder
from storage.sql.connections import (
    StoreUnusable,
    connect,
    database_url,
    is_blank,
    known_versions,
    migrate,
    schema_version,
    shown,
)
from storage.sql.faults import check_pages, damaged, fault_behind, lost
from storage.sql.tables import journal, notes
from storage.store import SqlStore

FINGERPRINT, STORE_ID = "store.fingerprint", "store.id"
NO_STORE = "That database holds no Playhall store."
MAKE_A_KEY = 'Make one with: python3 -c "import secrets; print(secrets.token_hex(32))"'


@frozen
class Opened:
    store: SqlStore
    vault: Vault
    id: str  # Prefixes its Redis keys, so that stores never read each other's sessions.


def open_store(folder: Path, url: str | None, key: str | None, *, create: bool = True) -> Opened:
    """Open the store, or make one where there has never been one. Raises `StoreUnusable` or `StoreFault`.

    Blocks, so call it from a thread. Nothing is changed unless the store is sound and the key fits.
    """
    location = database_url(url, folder)
    if url and not key:
        raise StoreUnusable(f"PostgreSQL needs PLAYHALL_KEY, the same on every worker. {MAKE_A_KEY}")
    if not create:
        require_store(location, folder)
    elif is_blank(location) and (loss := lost(location, folder)):
        raise loss
    writer, reader = connect(location, writing=True), connect(location, writing=False)
    try:
        if not url:
            with explained(location), reader.begin() as connection:  # A reader holds up no running bot.
                check_pages(connection, indexes=not create)
        with explained(location), writer.begin() as connection:
            version = schema_version(connection)
            require_whole(connection, folder, version)
            is_new = version is None
            if is_new and not create:
                raise StoreUnusable(NO_STORE)
            if is_new and not key and not (folder / KEY_FILE).exists():
                mark_making(folder)
                _write_key(folder / KEY_FILE)
            vault = fitting_vault(folder, key, None if is_new else note(connection, FINGERPRINT))
            migrate(connection)
            if is_new:
                identity = {FINGERPRINT: vault.fingerprint, STORE_ID: secrets.token_hex(8)}
                connection.execute(
                    insert(notes), [{"key": k, "value": v.encode()} for k, v in identity.items()]
                )
            store_id = note(connection, STORE_ID)
    except BaseException:
        reader.dispose()
        writer.dispose()
        raise
    if create:
        mark_made(location, folder)
    return Opened(SqlStore(writer, reader), vault, store_id)


def require_store(location: URL, folder: Path) -> None:
    if is_blank(location):
        raise lost(location, folder) or StoreUnusable(
            f"There is no Playhall store in {folder}. Name its folder with --data."
        )


def require_whole(connection: Connection, folder: Path, version: str | None) -> None:
    """Raise `StoreDamaged` unless the database holds a store, or has never held one."""
    location, tables = connection.engine.url, inspect(connection).get_table_names()
    if version is None:
        if {journal.name, notes.name} <= set(tables):
            raise damaged(location, "it has lost its schema's version")
        if loss := lost(location, folder):
            raise loss
    elif version in known_versions() and not (notes.name in tables and note(connection, FINGERPRINT)):
        raise damaged(location, "its tables have been emptied or dropped")


@contextmanager
def explained(location: URL) -> Iterator[None]:
    """Turn a database's errors into `StoreFault` or `StoreUnusable`."""
    try:
        yield
    except (DBAPIError, UnicodeDecodeError) as error:
        reason = error.orig if isinstance(error, DBAPIError) else error.reason
        unusable = StoreUnusable(f"Cannot open the database {shown(location)}: {reason}")
        raise fault_behind(error, location) or unusable from None


def fitting_vault(folder: Path, key: str | None, fingerprint: str | None, key_name: str = "") -> Vault:
    vault = Vault(read_key(folder / KEY_FILE, key))
    if fingerprint not in (None, vault.fingerprint):
        source = key_name or ("PLAYHALL_KEY" if key else folder / KEY_FILE)
        raise StoreUnusable(f"{source} is not the key of this store. Put the right key back.")
    return vault


def note(connection: Connection, key: str) -> str:
    return bytes(connection.scalar(select(notes.c.value).where(notes.c.key == key)) or b"").decode()


def read_key(path: Path, given: str | None) -> bytes:
    if not given and not path.exists():
        raise StoreUnusable(f"{path} is missing. Put it back, or set PLAYHALL_KEY to what it held.")
    try:
        key = bytes.fromhex(given or decode_file(path.read_bytes()))
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise StoreUnusable(f"{'PLAYHALL_KEY' if given else path} must be {2 * KEY_BYTES} hex digits.")
    return key


def _write_key(path: Path) -> None:
    """Whole and on disk before the store that needs it exists."""
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secrets.token_hex(KEY_BYTES) + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)
