"""What a creator may set: the time for a kick, and a config string of the margin and a few constants."""

import re
from dataclasses import dataclass
from typing import TypedDict

from core.api import Refusal

# Each key's field, least and most.
KEYS = {
    "winBy": ("win_by", 1, 3),
    "goalWidth": ("goal_width", 6400, 7000),
    "keeperScale": ("keeper_scale", 1117, 1235),
    "diveMax": ("dive_max", 4680, 5460),
    "diveMin": ("dive_min", 2340, 2730),
    "ballMaxSpeed": ("ball_max_speed", 34000, 37400),
}
PAIR = re.compile(r"\s*(\S+?)\s*=\s*([+-]?[0-9]{1,18})\s*")
DEFAULT_TIMEOUT, MIN_TIMEOUT, MAX_TIMEOUT = 120, 30, 200_000
MAX_LEAGUE_TIMEOUT = 7 * 86400


class ConfigView(TypedDict):
    winBy: int
    goalWidth: int
    keeperScale: int
    diveMax: int
    diveMin: int
    ballMaxSpeed: int


@dataclass(frozen=True, slots=True)
class Config:
    """The winning margin and the physical constants of one match."""

    win_by: int = 2
    goal_width: int = 6555
    keeper_scale: int = 1176
    dive_max: int = 5200
    dive_min: int = 2600
    ball_max_speed: int = 34000

    @classmethod
    def parse(cls, text: str) -> "Config":
        """Read a string like `winBy=1,goalWidth=6800`, or refuse it."""
        given = {}
        for item in filter(str.strip, text.split(",")):
            pair = PAIR.fullmatch(item)
            if pair is None:
                raise Refusal("bad_config", given=item.strip())
            if pair[1] not in KEYS:
                raise Refusal("bad_config", "key", given=pair[1], keys=list(KEYS))
            given[pair[1]] = int(pair[2])
        for key, value in given.items():
            _, least, most = KEYS[key]
            if not least <= value <= most:
                raise Refusal("bad_config", "range", key=key, least=least, most=most)
        config = cls(**{KEYS[key][0]: value for key, value in given.items()})
        if config.dive_max != 2 * config.dive_min:
            raise Refusal("bad_config", "agility")
        return config

    def view(self) -> ConfigView:
        return {
            "winBy": self.win_by,
            "goalWidth": self.goal_width,
            "keeperScale": self.keeper_scale,
            "diveMax": self.dive_max,
            "diveMin": self.dive_min,
            "ballMaxSpeed": self.ball_max_speed,
        }

    @classmethod
    def from_view(cls, view: ConfigView) -> "Config":
        return cls(
            win_by=view["winBy"],
            goal_width=view["goalWidth"],
            keeper_scale=view["keeperScale"],
            dive_max=view["diveMax"],
            dive_min=view["diveMin"],
            ball_max_speed=view["ballMaxSpeed"],
        )


def checked_timeout(given: int | None, most: int = MAX_TIMEOUT) -> int:
    """The seconds for each kick or round: the default if none were given, and refused if out of range."""
    timeout = given or DEFAULT_TIMEOUT
    if not MIN_TIMEOUT <= timeout <= most:
        raise Refusal("out_of_range", "duration", option="timeout", least=MIN_TIMEOUT, most=most)
    return timeout
