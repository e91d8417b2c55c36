"""A kick as it is kept, and which of those kept went in."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from core.api import typed
from core.games.shootout.config import Config
from core.games.shootout.kick import Plan, PlanView, Shot, ShotView, take
from core.games.shootout.presets import SHOTS

HOUSE = "house"


class ResultView(TypedDict):
    """A `Result`, by its fields' names."""

    outcome: str
    mode: str
    x: int
    y: int
    t: int
    v: int
    kx: int
    ky: int
    rx: int
    ry: int


class KickRecord(TypedDict):
    """One kick, in a state, an event or a view. These keys are stored, in this order."""

    round: int
    by: str  # The shooter, who may be `HOUSE`.
    shot: ShotView
    plan: PlanView
    seed: str
    result: ResultView
    at: int


def take_kick(index: int, by: str, shot: Shot, plan: Plan, seed: str, config: Config, at: int) -> KickRecord:
    """Take a shootout's kick number `index`, from 0."""
    result = take(shot, plan, bytes.fromhex(seed), config)
    return {
        "round": index // 2 + 1,
        "by": by,
        "shot": shot.view(),
        "plan": plan.view(),
        "seed": seed,
        "result": typed(ResultView, result._asdict()),
        "at": at,
    }


def goals(kicks: Sequence[KickRecord]) -> list[bool]:
    return [kick["result"]["outcome"] == "goal" for kick in kicks]


def panenkas(kicks: Sequence[KickRecord], player: str) -> dict[str, int]:
    """A tally of the Panenkas that a player scored with these kicks, if there were any."""
    own = [kick for kick in kicks if kick["by"] == player and kick["shot"] == SHOTS["panenka"].view()]
    return {"panenkas": scored} if (scored := sum(goals(own))) else {}
