"""Copies of plans that only drand's quicknet beacon can open. Needs the optional extra `timelock`."""

import asyncio
import base64
import logging
from types import ModuleType

import httpx

from bots.api import Move, Settings
from core.games.showdown.moves import Unlock
from core.games.showdown.rule_data import PLAN, SEALING
from core.games.showdown.views import FightView

log = logging.getLogger(__name__)

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
PADDED_BYTES = 200  # Room for any salt and plan, so that a copy's length says nothing.
LOCKED_BYTES = 454
ROUND_BYTES = 8
RELAY_SECONDS = 10
assert SEALING["max_salt_chars"] + 1 + PLAN["max_chars"] <= PADDED_BYTES


def library() -> ModuleType | None:
    try:
        import bittensor_drand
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
    signature = await _signature(str(settings.beacon_url), view["lockRound"]) if copies else None
    opened = None
    if signature is not None:
        found = await asyncio.to_thread(
            lambda: {seat: unlock(locked, signature) for seat, locked in copies.items()}
        )
        opened = [(seat, *secret) for seat, secret in found.items() if secret]
    return Move("unlock", args=Unlock(turn=view["turn"], opened=opened))


async def _signature(relay: str, number: int) -> str | None:
    if library() is None:
        log.warning("A timelocked plan cannot be opened: the extra playhall[timelock] is not installed")
        return None
    try:
        # Making a client reads the certificate store, which takes too long for the event loop.
        async with asyncio.timeout(RELAY_SECONDS), await asyncio.to_thread(httpx.AsyncClient) as client:
            answer = await client.get(f"{relay.rstrip('/')}/{QUICKNET}/public/{number}")
        beacon = answer.raise_for_status().json()
        return bytes.fromhex(beacon["signature"]).hex() if beacon["round"] == number else None
    except (httpx.HTTPError, TimeoutError, ValueError, KeyError, TypeError) as error:
        log.warning("The beacon's round %s could not be had: %s", number, type(error).__name__)
        return None


def _decoded(locked: str) -> bytes:
    try:
        return base64.b64decode(locked, validate=True)
    except ValueError:
        return b""
