"""The sliders that set a load, with the odds of every setting, so that they can follow a finger."""

from base64 import b64encode
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache
from itertools import product
from typing import TypeVar

from bots.api import Fields, Joined, Percent, Text, msg
from bots.games.rocket import loads
from bots.games.rocket.names import HAZARDS, RISKS
from core.games.rocket import daring
from core.games.rocket.flight import MAX_LOAD, Load, Mission
from core.games.rocket.presets import presets

Value = TypeVar("Value", bound=Hashable)
AMOUNTS = range(MAX_LOAD + 1)


def dials(mission: Mission) -> Fields:
    """The first call for a weather tries every load, so make it off the event loop."""
    return {"chanceName": msg("Survives"), **(_daring(mission) if mission.is_daring else _classic(mission))}


def _daring(mission: Mission) -> Fields:
    risks = daring.RISKS
    slider = {
        "name": "risk",
        "label": msg("Risk"),
        "least": risks[0],
        "most": risks[-1],
        "start": risks[len(risks) // 2],
        "names": [RISKS[risk] for risk in risks],
    }
    each_its_own = b64encode(bytes(range(len(risks)))).decode()
    chances = [_chance(daring.chance(mission.weather, risk) / 100, "") for risk in risks]
    return {
        "sliders": [slider],
        "presets": [],
        "chances": {"values": chances, "at": each_its_own},
        "prizeName": msg("Payload"),
        "prizes": {"values": list(daring.PAYLOADS), "at": each_its_own},
    }


def _classic(mission: Mission) -> Fields:
    safest = next(iter(presets(mission).values()))
    scale = {"least": 0, "most": MAX_LOAD, "danger": mission.danger_line}
    needed = {"by": "payload", "values": [mission.fuel_needed(Load(0, payload)) for payload in AMOUNTS]}
    chances, points, points_at = _tables(replace(mission, altitude=1, reward=0))
    return {
        "sliders": [
            {"name": "fuel", "label": msg("Fuel"), "start": safest.fuel, "needed": needed, **scale},
            {"name": "payload", "label": msg("Payload"), "start": safest.payload, **scale},
        ],
        "presets": [{"label": name, "values": values} for name, values in loads.ready_made(mission)],
        "chances": chances,
        "prizeName": msg("Score"),
        "prizes": {"values": [each * mission.altitude for each in points], "at": points_at},
    }


@cache
def _tables(mission: Mission) -> tuple[Fields, list[int], str]:
    """The chances and the scores of every load. A score grows with the altitude, so one table serves all."""
    every = [Load(fuel, payload) for fuel, payload in product(AMOUNTS, AMOUNTS)]
    dangers = [_dangers(mission, load) for load in every]
    examples = dict(zip(dangers, every, strict=True))
    kinds, kinds_at = _indexed(dangers)
    chances = [
        _chance(float(mission.survival(examples[kind])), Joined([HAZARDS[name] for name in kind], " · "))
        for kind in kinds
    ]
    return {"values": chances, "at": kinds_at}, *_indexed(map(mission.score, every))


def _dangers(mission: Mission, load: Load) -> tuple[str, ...]:
    """The hazards that a load brings on itself, which are all that set its chance apart from another's."""
    if load.fuel < mission.fuel_needed(load):
        return ("fuel_shortage",)
    usual = mission.hazards(Load(0, 0))
    return tuple(hazard.name for hazard in mission.hazards(load) if hazard not in usual)


def _indexed(cells: Iterable[Value]) -> tuple[list[Value], str]:
    """The distinct values, and for each cell a byte that says which it has, in base64."""
    places: dict[Value, int] = {}
    at = bytes(places.setdefault(cell, len(places)) for cell in cells)
    return list(places), b64encode(at).decode()


def _chance(share: float, warning: Text) -> Fields:
    return {"share": share, "text": Percent(share), "warning": warning}
