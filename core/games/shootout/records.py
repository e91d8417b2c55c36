"""A kick as it is kept, and the score that kicks add up to."""

from collections.abc import Sequence

from core.games.shootout.config import Config
from core.games.shootout.kick import Plan, Shot, take
from core.machine import Data
from core.refusals import Refusal

HOUSE = "house"
DEFAULT_TIMEOUT, MIN_TIMEOUT, MAX_TIMEOUT = 120, 30, 200_000


def played(index: int, by: str, shot: Shot, plan: Plan, seed: str, config: Config, at: int) -> Data:
    """Take a shootout's kick number `index`, from 0."""
    result = take(shot, plan, bytes.fromhex(seed), config)
    inputs = {"shot": shot.view(), "plan": plan.view(), "seed": seed}
    return {"round": index // 2 + 1, "by": by, **inputs, "result": result._asdict(), "at": at}


def goals(kicks: Sequence[Data]) -> list[bool]:
    return [kick["result"]["outcome"] == "goal" for kick in kicks]


def timeout_of(options: Data) -> int:
    timeout: int = options.get("timeout") or DEFAULT_TIMEOUT
    if not MIN_TIMEOUT <= timeout <= MAX_TIMEOUT:
        raise Refusal("out_of_range", "duration", option="timeout", least=MIN_TIMEOUT, most=MAX_TIMEOUT)
    return timeout
