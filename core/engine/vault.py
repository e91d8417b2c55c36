"""Encrypts what must stay secret in SQL and Redis."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from core.machines.chance import keyed

PLAIN, SEALED = b"P", b"S"
NONCE_BYTES = 12
KEY_BYTES = 32


class Vault:
    def __init__(self, key: bytes) -> None:
        self.fingerprint = keyed(key.hex(), "fingerprint")
        self._cipher = AESGCM(bytes.fromhex(keyed(key.hex(), "vault")))
        self._marking_key = keyed(key.hex(), "marks")

    def mark(self, text: str) -> str:
        """A hash that only the key's holder can work out."""
        return keyed(self._marking_key, text)

    def pack(self, data: bytes, label: str, *, sealed: bool = True) -> bytes:
        """Make a blob of `data`, encrypted if `sealed`.

        `label` names the row, so that a sealed blob cannot be moved to another.
        """
        if not sealed:
            return PLAIN + data
        nonce = os.urandom(NONCE_BYTES)
        return SEALED + nonce + self._cipher.encrypt(nonce, data, label.encode())

    def unpack(self, blob: bytes, label: str) -> bytes:
        mark, body = blob[:1], blob[1:]
        if mark == PLAIN:
            return body
        try:
            return self._cipher.decrypt(body[:NONCE_BYTES], body[NONCE_BYTES:], label.encode())
        except InvalidTag:
            raise ValueError(f"the stored data of {label} is damaged") from None
