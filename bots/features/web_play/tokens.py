"""The secrets of links and sessions. Each carries its own proof, so a made-up one costs no storage."""

import hmac
import re
import secrets

from core.engine.vault import Vault

RANDOM_BYTES, PROOF_DIGITS = 16, 16
TOKEN = re.compile(f"([0-9a-f]{{{2 * RANDOM_BYTES}}})([0-9a-f]{{{PROOF_DIGITS}}})")


def new_token(vault: Vault) -> str:
    random = secrets.token_hex(RANDOM_BYTES)
    return random + _proof(vault, random)


def is_genuine(vault: Vault, token: str) -> bool:
    """Whether this store's key made it. It may have ended since."""
    parts = TOKEN.fullmatch(token)
    return parts is not None and hmac.compare_digest(parts[2], _proof(vault, parts[1]))


def stored_id(vault: Vault, token: str) -> str:
    """What a token is stored under, so that a copy of the store signs nobody in."""
    return vault.mark(f"web session:{token}")


def _proof(vault: Vault, random: str) -> str:
    return vault.mark(f"web token:{random}")[:PROOF_DIGITS]
