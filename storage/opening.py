"""Opens a store: the key, the migrations and the store's own id."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import DBAPIError

from core.vault import KEY_BYTES, Vault
from storage.database import StoreUnusable, connect, database_url, migrate, schema_version
from storage.sql import SqlStore
from storage.tables import notes

KEY_FILE = "secret.key"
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
    if not url and not create and not Path(location.database or "").exists():
        raise StoreUnusable(f"There is no Playhall store in {folder}. Name its folder with --data.")
    writer = connect(location, writing=True)
    try:
        with writer.begin() as connection:
            is_new = schema_version(connection) is None
            if is_new and not create:
                raise StoreUnusable("That database holds no Playhall store.")
            vault = Vault(_key(folder / KEY_FILE, key, is_new=is_new))
            if not is_new and _note(connection, "store.fingerprint") != vault.fingerprint:
                source = "PLAYHALL_KEY" if key else folder / KEY_FILE
                raise StoreUnusable(f"{source} is not the key of this store. Put the right key back.")
            migrate(connection)
            if is_new:
                identity = {"store.fingerprint": vault.fingerprint, "store.id": secrets.token_hex(8)}
                connection.execute(
                    insert(notes), [{"key": k, "value": v.encode()} for k, v in identity.items()]
                )
            store_id = _note(connection, "store.id")
    except BaseException as error:
        writer.dispose()
        if isinstance(error, DBAPIError):
            where = location.render_as_string(hide_password=True) if url else location.database
            raise StoreUnusable(f"Cannot open the database {where}: {error.orig}") from None
        raise
    return Opened(SqlStore(writer, connect(location, writing=False)), vault, store_id)


def _note(connection: Connection, key: str) -> str:
    return bytes(connection.scalar(select(notes.c.value).where(notes.c.key == key)) or b"").decode()


def _key(path: Path, given: str | None, *, is_new: bool) -> bytes:
    if not given and not path.exists():
        if not is_new:
            raise StoreUnusable(f"{path} is missing. Put it back, or set PLAYHALL_KEY to what it held.")
        _write_key(path)
    try:
        key = bytes.fromhex(given or path.read_text(encoding="utf-8-sig"))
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
