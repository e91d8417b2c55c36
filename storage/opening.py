"""Opens a store: the key, the migrations and the store's own id."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, insert, select
from sqlalchemy.exc import DBAPIError

from core.engine.vault import KEY_BYTES, Vault
from core.plain_text import decode_file
from storage.sql.connections import StoreUnusable, connect, database_url, migrate, schema_version, shown
from storage.sql.tables import notes
from storage.store import SqlStore

KEY_FILE = "secret.key"
FINGERPRINT, STORE_ID = "store.fingerprint", "store.id"
NO_STORE = "That database holds no Playhall store."
MAKE_A_KEY = 'Make one with: python3 -c "import secrets; print(secrets.token_hex(32))"'


@dataclass(frozen=True, slots=True)
class Opened:
    store: SqlStore
    vault: Vault
    id: str  # Prefixes its Redis keys, so that stores never read each other's sessions.


def open_store(folder: Path, url: str | None, key: str | None, *, create: bool = True) -> Opened:
    """Blocks, so call it from a thread. Nothing is changed unless the key fits."""
    location = database_url(url, folder)
    if url and not key:
        raise StoreUnusable(f"PostgreSQL needs PLAYHALL_KEY, the same on every worker. {MAKE_A_KEY}")
    if not create:
        require_store(location, folder)
    writer = connect(location, writing=True)
    try:
        with explained(location), writer.begin() as connection:
            is_new = schema_version(connection) is None
            if is_new and not create:
                raise StoreUnusable(NO_STORE)
            if is_new and not key and not (folder / KEY_FILE).exists():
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
        writer.dispose()
        raise
    return Opened(SqlStore(writer, connect(location, writing=False)), vault, store_id)


def require_store(location: URL, folder: Path) -> None:
    """SQLite would make an empty file."""
    if location.get_backend_name() == "sqlite" and not Path(location.database or "").exists():
        raise StoreUnusable(f"There is no Playhall store in {folder}. Name its folder with --data.")


@contextmanager
def explained(location: URL) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StoreUnusable(f"Cannot open the database {shown(location)}: {error.orig}") from None


def fitting_vault(folder: Path, key: str | None, fingerprint: str | None) -> Vault:
    vault = Vault(_key(folder / KEY_FILE, key))
    if fingerprint not in (None, vault.fingerprint):
        source = "PLAYHALL_KEY" if key else folder / KEY_FILE
        raise StoreUnusable(f"{source} is not the key of this store. Put the right key back.")
    return vault


def note(connection: Connection, key: str) -> str:
    return bytes(connection.scalar(select(notes.c.value).where(notes.c.key == key)) or b"").decode()


def _key(path: Path, given: str | None) -> bytes:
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
