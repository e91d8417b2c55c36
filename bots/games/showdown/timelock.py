"""Copies of plans that only drand's quicknet beacon can open. Needs the optional extra `timelock`."""

import asyncio
import base64
import logging
from collections.abc import Sequence
from types import ModuleType

from bots.api import Move, Settings
from core.games.showdown.moves import Unlock
from core.games.showdown.rule_data import PLAN, SEALING
from core.games.showdown.views import FightView

log = logging.getLogger(__name__)

PADDED_BYTES = 200  # Room for any salt and plan, so that a copy's length says nothing.
LOCKED_BYTES = 454
ROUND_BYTES = 8
assert SEALING["max_salt_chars"] + 1 + PLAN["max_chars"] <= PADDED_BYTES


def library() -> ModuleType | None:
    try:
        import bittensor_drand
        import py_arkworks_bls12381  # noqa: F401 (the extra is whole only with it)
    except ImportError:
        return None
    module: ModuleType = bittensor_drand
    return module


def lock(salt: str, plan: str, number: int) -> str:
    drand = library()
    assert drand is not None
    locked, _ = drand.encrypt_at_round(f"{salt}|{plan}".encode().ljust(PADDED_BYTES), number)
    return base64.b64encode(locked).decode()


def round_of(locked: str) -> int | None:
    """The round that one of our own copies is locked to, which it ends with in the clear."""
    data = _decoded(locked)
    return int.from_bytes(data[-ROUND_BYTES:], "little") if len(data) == LOCKED_BYTES else None


def unlock(locked: str, signature: str) -> tuple[str, str] | None:
    """Open a timelocked copy. Returns its salt and plan, or None if it will not open."""
    drand = library()
    assert drand is not None
    if round_of(locked) is None:
        return None
    try:
        salt, _, plan = (
            drand.decrypt_with_signature(_decoded(locked), signature).decode().rstrip(" ").partition("|")
        )
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # The native library panics on some damaged input, and that is no `Exception`.
        return None
    return salt, plan


async def open_copies(view: FightView, settings: Settings) -> Move:
    """Fetch a turn's beacon round once it is out, and work out the `unlock` move from it."""
    copies = {player["seat"]: player["locked"] for player in view["players"] if player["locked"]}
    signature = await _signature(settings.beacon_relays, view["lockRound"]) if copies else None
    opened = None
    if signature is not None:
        found = await asyncio.to_thread(
            lambda: {seat: unlock(locked, signature) for seat, locked in copies.items()}
        )
        opened = [(seat, *secret) for seat, secret in found.items() if secret]
    return Move("unlock", args=Unlock(turn=view["turn"], opened=opened))


async def _signature(relays: Sequence[str], number: int) -> str | None:
    if library() is None:
        log.warning("A timelocked plan cannot be opened: the extra playhall[timelock] is not installed")
        return None
    from bots.games.showdown.beacon import fetch_signature  # It needs the same extra.

    return await fetch_signature(relays, number)


def _decoded(locked: str) -> bytes:
    try:
        return base64.b64decode(locked, validate=True)
    except ValueError:
        return b""
