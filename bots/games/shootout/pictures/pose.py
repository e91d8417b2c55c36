"""Where the keeper's joints go so that the figure fills the reach ellipse.

A place is a complex number, x + y * 1j in mm, which makes turning a limb a multiplication.
"""

import cmath
import math
from typing import NamedTuple

from core.games.shootout.kick import STANDING_HEIGHT, Keeper

ARM, LEG = 600, 800
GLOVE = 105
FULL_LEAN = 1000  # Further from the middle than this, a pose only moves sideways.
LOWEST = 75  # A joint's middle, when the limb lies on the grass.
# Hands and feet in a circle of radius 1, for an upright keeper: the left one, then the right.
READY = (-0.95 + 0.12j, 0.95 + 0.12j, -0.62 - 0.98j, 0.62 - 0.98j)
STAR = (-0.76 + 0.65j, 0.76 + 0.65j, -0.66 - 0.75j, 0.66 - 0.75j)
DIVE_RIGHT = (-0.5 + 0.86j, 0.3 + 0.95j, -0.52 - 0.8j, 0.16 - 0.98j)


class Limb(NamedTuple):
    root: complex
    joint: complex
    end: complex


class Pose(NamedTuple):
    """Where each of the keeper's joints is."""

    head: complex
    chest: complex
    hips: complex
    arms: tuple[Limb, ...]
    legs: tuple[Limb, ...]

    @property
    def up(self) -> complex:
        return unit(self.chest - self.hips)


def unit(step: complex) -> complex:
    return step / abs(step) if step else 1j


def pose(keeper: Keeper, mode: str, save: complex | None = None) -> Pose:
    """Fit the figure to the keeper's reach. With `save`, a glove or a boot gets to that place."""
    lean = 0 if mode == "star" else min(abs(keeper.kx) / FULL_LEAN, 1)
    side = math.copysign(1, keeper.kx)
    # A low dive is flat, and a high one points at the top corner.
    flat = min(84, 62 - (keeper.ky - STANDING_HEIGHT) / 36)
    turn = cmath.rect(1, -side * math.radians(lean * flat))
    chest, hips = _inside(keeper, 0.36j * turn), _inside(keeper, -0.14j * turn)
    up = unit(chest - hips)
    hips = _above_grass(chest - 470 * up, 170)
    right = up * -1j
    roots = [chest - 165 * right, chest + 165 * right, hips - 90 * right, hips + 90 * right]
    ends = [_inside(keeper, place * turn) for place in _spread(mode, lean, side, keeper.ky)]
    if save is not None:
        ends = _reaching(roots, ends, save)
    arms = tuple(_bend(roots[i], ends[i], ARM, right * out - up) for i, out in ((0, -1), (1, 1)))
    legs = tuple(_bend(roots[i], ends[i], LEG, right * out + up / 2) for i, out in ((2, -1), (3, 1)))
    return Pose(chest + 255 * up, chest, hips, arms, legs)


def _spread(mode: str, lean: float, side: float, height: int) -> list[complex]:
    if mode == "star":
        return list(STAR)
    dive = DIVE_RIGHT if side > 0 else [-DIVE_RIGHT[i].conjugate() for i in (1, 0, 3, 2)]
    # The arms go up early in a dive, and for a leap on the spot.
    stretch = min(1, max(1.6 * lean, (height - STANDING_HEIGHT) / 600))
    return [unit(start + (end - start) * stretch) for start, end in zip(READY, dive, strict=True)]


def _inside(keeper: Keeper, place: complex) -> complex:
    """A place in the unit circle, moved to the part of the ellipse that is above the grass."""
    tall = keeper.ry - GLOVE if place.imag > 0 else min(keeper.ry - GLOVE / 2, keeper.ky - LOWEST)
    return complex(keeper.kx + place.real * (keeper.rx - GLOVE), keeper.ky + place.imag * tall)


def _above_grass(place: complex, lowest: float = LOWEST) -> complex:
    return complex(place.real, max(place.imag, lowest))


def _reaching(roots: list[complex], ends: list[complex], ball: complex) -> list[complex]:
    """Move the hands or a foot to the ball.

    Both gloves go if both arms are long enough, or else whichever limb has least to do.
    """
    if all(abs(ball - shoulder) < 1.1 * ARM for shoulder in roots[:2]):
        apart = unit(roots[1] - roots[0]) * 160
        return [_above_grass(ball - apart), _above_grass(ball + apart), *ends[2:]]
    effort = [
        abs(ball - root) / length + abs(ball - end) / 1500
        for root, end, length in zip(roots, ends, (ARM * 1.3, ARM * 1.3, LEG, LEG), strict=True)
    ]
    best = effort.index(min(effort))
    # Just short of the ball, which would otherwise hide what stopped it.
    return [*ends[:best], ball - 140 * unit(ball - roots[best]), *ends[best + 1 :]]


def _bend(root: complex, end: complex, length: float, towards: complex) -> Limb:
    """A limb between two places. Its elbow or knee sticks out by as much as it has to spare."""
    span = end - root
    spare = math.sqrt(max(length**2 - abs(span) ** 2, 80**2)) / 2
    out = unit(span) * 1j
    if (out * towards.conjugate()).real < 0:
        out = -out
    return Limb(root, _above_grass(root + span / 2 + out * min(spare, 220)), end)
