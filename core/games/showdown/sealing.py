"""A plan's hash, a turn's seed, and the beacon round that a player's own copy is locked to."""

import re
from collections.abc import Sequence

from core.api import digest
from core.games.showdown.rule_data import GAME, SEALING

HASH = re.compile("[0-9a-f]{64}")
SALT = re.compile(f"[0-9a-f]{{1,{SEALING['max_salt_chars']}}}")
NO_COPY = "none"  # The `locked` of a commit that comes without a timelocked copy.
SALT_DIGITS: int = 2 * SEALING["salt_bytes"]


def plan_hash(match: str, turn: int, seat: int, salt: str, plan: str) -> str:
    return digest(SEALING["hash_prefix"], match, turn, seat, salt, plan)


def turn_seed(match: str, turn: int, salts: Sequence[str], plans: Sequence[str], nonce: str) -> str:
    return digest(SEALING["seed_prefix"], match, turn, *salts, *plans, nonce)


def lock_round(commit_until: int) -> int:
    return int((commit_until + GAME["lock_delay"] - SEALING["round_epoch"]) // SEALING["round_seconds"] + 2)


def round_time(number: int) -> int:
    """When the beacon publishes a round, and copies locked to it can be opened."""
    return int(SEALING["round_epoch"] + (number - 1) * SEALING["round_seconds"])
