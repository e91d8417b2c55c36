"""The house's move, which comes from a kick's seed and never from the player's move or history."""

from collections.abc import Mapping
from itertools import accumulate

from core.games.shootout.config import Config
from core.games.shootout.kick import FULL, Plan, Shot
from core.games.shootout.presets import PLANS, preset_shot

HOUSES = ("rookie", "pro")
# An equilibrium of the default game, in 65,536ths. `make odds` solves it again.
PLAN_MIX = {
    "read": 25506,
    "dive-low-left": 10641,
    "dive-low-right": 10641,
    "dive-high-left": 9374,
    "dive-high-right": 9374,
}
SHOT_MIX = {
    "driven-low-left": 12054,
    "driven-low-right": 12054,
    "placed-high-left": 11262,
    "placed-high-right": 11262,
    "curler-left": 6466,
    "curler-right": 6466,
    "driven-high-left": 2986,
    "driven-high-right": 2986,
}


def house_plan(seed: bytes, house: str = "pro") -> Plan:
    return PLANS[from_mix(PLAN_MIX, seed)] if house == "pro" else Plan(*_two_byte_numbers(seed))


def house_shot(seed: bytes, config: Config, house: str = "pro") -> Shot:
    if house == "pro":
        return preset_shot(from_mix(SHOT_MIX, seed), config)
    across, upward, power, _ = _two_byte_numbers(seed)
    half = config.goal_width // 2 - 250
    contact_x, contact_y = ((byte - 128) * 350 // 128 for byte in seed[6:8])
    return Shot(
        2 * half * across // FULL - half,
        300 + 2324 * upward // FULL,
        contact_x,
        contact_y,
        450 + 550 * power // FULL,
    )


def from_mix(mix: Mapping[str, int], seed: bytes) -> str:
    """Pick a name by its weight, with the seed's first two bytes."""
    drawn = int.from_bytes(seed[:2])
    return next(name for name, total in zip(mix, accumulate(mix.values()), strict=True) if total > drawn)


def _two_byte_numbers(seed: bytes) -> list[int]:
    return [int.from_bytes(seed[start : start + 2]) for start in range(0, 8, 2)]
