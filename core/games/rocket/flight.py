"""The mission, and how one rocket flies it."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Literal, TypeAlias

from core.api import Draws

Scoring: TypeAlias = Literal["classic", "cargo", "daring"]
PAYLOAD_WEIGHT: dict[Scoring, int] = {"classic": 1, "cargo": 2, "daring": 1}
STAGES = (1, 2, 3)
MAX_LOAD = 100


@dataclass(frozen=True, slots=True)
class Load:
    """A pilot's secret choice."""

    fuel: int
    payload: int


@dataclass(frozen=True, slots=True)
class Hazard:
    """One way to lose a rocket, and its chance in that stage."""

    stage: int
    name: str
    percent: int


@dataclass(frozen=True, slots=True)
class Mission:
    """The conditions that every pilot of a race flies in."""

    weather: int
    altitude: int
    reward: int
    scoring: Scoring

    @classmethod
    def drawn(cls, draws: Draws, scoring: Scoring) -> "Mission":
        return cls(draws.between(0, 5), 3 * draws.between(500, 999), draws.between(80, 359), scoring)

    @property
    def is_daring(self) -> bool:
        """Whether it has the five loads of `daring`, whose chances take the place of these hazards."""
        return self.scoring == "daring"

    @property
    def danger_line(self) -> int:
        """The least fuel, or payload, that risks an overload."""
        return 80 - 2 * self.weather

    def burn(self, load: Load) -> int:
        """The fuel that each stage takes."""
        return (load.payload + 2 * self.weather) // 3

    def fuel_needed(self, load: Load) -> int:
        return len(STAGES) * self.burn(load)

    def hazards(self, load: Load) -> list[Hazard]:
        """A load's hazards, in the order that they are met.

        One that does not apply has no chance, but still takes a draw.
        """
        return [
            Hazard(1, "engine_failure", 3),
            Hazard(1, "fuel_overload", 10 if load.fuel >= self.danger_line else 0),
            Hazard(2, "payload_overload", 10 if load.payload >= self.danger_line else 0),
            Hazard(2, "separation_failure", 5 + self.weather),
            Hazard(3, "asteroid_collision", 10 + self.weather),
        ]

    def survival(self, load: Load) -> Fraction:
        """The chance that the load reaches orbit."""
        if load.fuel < self.fuel_needed(load):
            return Fraction(0)
        percents = [100 - hazard.percent for hazard in self.hazards(load)]
        return Fraction(prod(percents), 100 ** len(percents))

    def score(self, load: Load) -> int:
        """What the load scores if it survives."""
        fuel_left = load.fuel - self.fuel_needed(load)
        if fuel_left < 0:
            return 0
        return (PAYLOAD_WEIGHT[self.scoring] * load.payload + fuel_left) * self.altitude


@dataclass(frozen=True, slots=True)
class Flight:
    """How one rocket fared.

    `fuel_left` has an entry for each stage that was survived; `lost` is what ended the one after.
    """

    load: Load
    fuel_left: tuple[int, ...]
    lost: str | None = None
    score: int = 0


def fly(mission: Mission, load: Load, draws: Draws) -> Flight:
    """Fly a load through the three stages, with a draw for each hazard."""
    fuel_left: tuple[int, ...] = ()
    fuel = load.fuel
    for stage in STAGES:
        if fuel < mission.burn(load):
            return Flight(load, fuel_left, "fuel_shortage")
        fuel -= mission.burn(load)
        for hazard in mission.hazards(load):
            if hazard.stage == stage and draws.below(100) < hazard.percent:
                return Flight(load, fuel_left, hazard.name)
        fuel_left += (fuel,)
    return Flight(load, fuel_left, score=mission.score(load))
