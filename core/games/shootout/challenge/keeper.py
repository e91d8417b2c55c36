"""The keeper of the day, as his secret makes him: his name, habit and scouting report, and a kick at him."""

from core.api import Draws, digest
from core.games.shootout.challenge.habits import HABITS, MIDDLE, SIDES, Kick, likelihood, next_dive
from core.games.shootout.config import Config
from core.games.shootout.presets import PLANS, SHOTS
from core.games.shootout.records import HOUSE, KickRecord, take_kick

NAMES = (
    "otto",
    "bruno",
    "hugo",
    "igor",
    "marco",
    "nico",
    "oscar",
    "pablo",
    "rudi",
    "sami",
    "tomas",
    "viktor",
)
# He is bigger than a pot's keeper and always gets the height right, so that the side is what counts.
CONFIG = Config(keeper_scale=1400)
SCOUTED = 10
CLEARER_BY = 4  # A report fits his habit at least so many times better than it fits any other.


def name_of(secret: str) -> str:
    return Draws(secret).fork("name").choice(NAMES)


def habit_of(secret: str) -> str:
    return Draws(secret).fork("habit").choice(list(HABITS))


def scouting_report(secret: str) -> tuple[Kick, ...]:
    """His last dives, oldest first. They are drawn again until his habit can be told from them."""
    habit, draws = habit_of(secret), Draws(secret).fork("report")
    while True:
        kicks = [Kick(draws.choice(SIDES), draws.choice(SIDES), "")]  # One for the first to follow.
        for _ in range(SCOUTED):
            side, seed = draws.choice(SIDES), digest(draws.seed, draws.below(2**64))
            kicks.append(face(habit, kicks[-1], side, seed)[0])
        report = tuple(kicks[1:])
        runner_up = max(likelihood(other, report) for other in HABITS if other != habit)
        if likelihood(habit, report) >= CLEARER_BY * runner_up:
            return report


def face(
    habit: str, last: Kick, side: str, seed: str, by: str = HOUSE, at: int = 0
) -> tuple[Kick, KickRecord]:
    """One kick at him, in brief and in full."""
    draws = Draws(seed)
    dive, height = next_dive(habit, last, draws), draws.choice(("low", "high"))
    shot = SHOTS[f"placed-{height}-{'centre' if side == MIDDLE else side}"]
    plan = PLANS["star" if dive == MIDDLE else f"dive-{height}-{dive}"]
    record = take_kick(0, by, shot, plan, seed, CONFIG, at)
    return Kick(side, dive, record["result"]["outcome"]), record
