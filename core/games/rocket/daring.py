"""Daring scoring: five fixed loads, of which the heaviest to survive wins."""

from itertools import accumulate

from core.api import Draws
from core.games.rocket.flight import STAGES, Flight, Load, Mission

RISKS = (1, 2, 3, 4, 5)
FIELDS = (2, 3, 4)  # How many pilots may launch together.
PAYLOADS = (10, 30, 50, 70, 90)
# For each weather, the percent of flights that each risk survives. A point either way can spoil the mixed
# play, so run `make balance` after a change.
CHANCES = (
    (90, 56, 43, 31, 27),
    (89, 55, 43, 31, 26),
    (88, 54, 42, 31, 25),
    (87, 53, 39, 30, 24),
    (86, 52, 39, 30, 23),
    (85, 51, 39, 30, 22),
)
# For each weather and each of `FIELDS`, the equilibrium's weight on each risk. `make balance` checks it.
MIXES = (
    ((310, 232, 458, 0, 0), (301, 0, 424, 275, 0), (226, 2, 282, 0, 490)),
    ((339, 225, 435, 0, 0), (301, 0, 414, 285, 0), (178, 0, 352, 0, 470)),
    ((321, 272, 407, 0, 0), (314, 20, 385, 281, 0), (230, 0, 300, 124, 346)),
    ((203, 428, 369, 0, 0), (179, 207, 248, 366, 0), (171, 106, 228, 172, 324)),
    ((231, 428, 341, 0, 0), (241, 146, 314, 300, 0), (129, 173, 118, 299, 280)),
    ((262, 427, 311, 0, 0), (305, 82, 378, 235, 0), (85, 244, 7, 429, 235)),
)
# The stage and the cause of a loss. Which one is drawn changes nothing but the story.
LOSSES = (
    (1, "engine_failure"),
    (2, "payload_overload"),
    (2, "separation_failure"),
    (3, "asteroid_collision"),
)


def load_at(mission: Mission, risk: int) -> Load:
    """A risk's payload, with exactly the fuel that it burns."""
    payload = PAYLOADS[risk - 1]
    return Load(mission.fuel_needed(Load(0, payload)), payload)


def risk_of(payload: int) -> int:
    return PAYLOADS.index(payload) + 1


def chance(weather: int, risk: int) -> int:
    """The percent of flights that survive."""
    return CHANCES[weather][risk - 1]


def fly(mission: Mission, load: Load, draws: Draws) -> Flight:
    """Fly one of the five loads. One draw decides whether it survives, and a second how it is lost."""
    fuel_left = tuple(load.fuel - stage * mission.burn(load) for stage in STAGES)
    if draws.below(100) < chance(mission.weather, risk_of(load.payload)):
        return Flight(load, fuel_left, score=mission.score(load))
    stage, cause = draws.choice(LOSSES)
    return Flight(load, fuel_left[: stage - 1], cause)


def house_risks(weather: int, draws: Draws) -> list[int]:
    """A house bot's risk for each of `FIELDS`. It loads on sitting down, before it knows who else will."""
    risks = []
    for weights in MIXES[weather]:
        drawn = draws.below(sum(weights))
        risks.append(
            next(risk for risk, total in zip(RISKS, accumulate(weights), strict=True) if total > drawn)
        )
    return risks
