"""A kick as it is kept, and which of those kept went in."""

from collections.abc import Sequence

from core.api import Data
from core.games.shootout.config import Config
from core.games.shootout.kick import Plan, Shot, take

HOUSE = "house"


def played(index: int, by: str, shot: Shot, plan: Plan, seed: str, config: Config, at: int) -> Data:
    """Take a shootout's kick number `index`, from 0."""
    result = take(shot, plan, bytes.fromhex(seed), config)
    inputs = {"shot": shot.view(), "plan": plan.view(), "seed": seed}
    return {"round": index // 2 + 1, "by": by, **inputs, "result": result._asdict(), "at": at}


def goals(kicks: Sequence[Data]) -> list[bool]:
    return [kick["result"]["outcome"] == "goal" for kick in kicks]
