"""The map as the camera sees it, and the things that every picture puts on it."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import permutations

from PIL import Image, ImageDraw

from bots.api import Words, msg
from bots.api.drawing import INK, Point, fit, seat_colour, stamp, wording
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.camera import MAP_HEIGHT, WIDTH, Camera, bearing, corners, step
from bots.games.showdown.pictures.colours import BARK, CREAM, NIGHT, deep
from bots.games.showdown.pictures.icons import revolver, sights
from bots.games.showdown.pictures.props import SIGN_RISE, SIGN_WIDTH
from bots.games.showdown.pictures.scenery import FRONTS, backdrop, washed
from bots.games.showdown.pictures.strokes import stroke
from bots.games.showdown.pictures.tags import Tags
from bots.games.showdown.pictures.tokens import RADIUS, limbs, token
from core.games.showdown.sheets import CharacterSheet, GroundGun

# For each number of fighters in a hex: their size, and how far from its centre they stand.
CROWDS = {1: (1, 0), 2: (0.76, 0.52), 3: (0.68, 0.56), 4: (0.62, 0.62)}
# From afar, tokens overflow their hexes a little, or their numbers could not be read.
SMALLEST_TOKEN_ZOOM = 38


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a token stands, and its own zoom, which is less in a crowd."""

    at: Point
    zoom: int

    @property
    def radius(self) -> float:
        return self.zoom * RADIUS


def _back_to_back(facings: Sequence[int]) -> tuple[float, ...]:
    """A bearing from the hex's centre for each of a crowd, so that their pointers stick out of it."""
    places = [360 * (place - 0.5) / len(facings) for place in range(len(facings))]

    def outwardness(bearings: tuple[float, ...]) -> float:
        pairs = zip(bearings, facings, strict=True)
        return round(sum(math.cos(math.radians(degrees - 60 * facing)) for degrees, facing in pairs), 6)

    return max(permutations(places), key=outwardness)


class MapPainter:
    """Draws fighters, aims and guns on the map.

    `sheets` are the fighters as the picture leaves them. A free seat's has no hex.
    """

    def __init__(self, camera: Camera, sheets: Sequence[CharacterSheet], words: Words) -> None:
        self.camera, self.sheets, self.zoom = camera, sheets, camera.zoom
        self.canvas = backdrop(self.zoom).crop(camera.window)
        self.tags = Tags(words)
        self._spots = {seat: self._stand(seat) for seat, sheet in enumerate(sheets) if sheet.hex}
        for building, (x, y) in FRONTS.items():
            sign = fit(wording(words, captions.SIGNS[building]), SIGN_WIDTH * self.zoom, self.zoom // 2, 10)
            sign.draw(self.canvas, *camera.project((x, y - SIGN_RISE)), BARK)

    def spot(self, name: str, seat: int = -1) -> Spot:
        """Where to draw in a hex: the seat's own place if it ends up there, and otherwise the centre."""
        if seat in self._spots and self.sheets[seat].hex == name:
            return self._spots[seat]
        return Spot(self.camera.centre(name), self.zoom)

    def _stand(self, seat: int) -> Spot:
        name = self.sheets[seat].hex
        crowd = [other for other, sheet in enumerate(self.sheets) if sheet.hex == name]
        size, reach = CROWDS[len(crowd)]
        degrees = _back_to_back([self.sheets[other].facing for other in crowd])[crowd.index(seat)]
        zoom = max(self.zoom, SMALLEST_TOKEN_ZOOM)
        return Spot(step(self.camera.centre(name), degrees, reach * zoom), round(size * zoom))

    def shade(self, hexes: Collection[str], seat: int) -> None:
        """Tint hexes in a seat's colour. Do it first, since it copies them from a shaded backdrop."""
        mask, shape = Image.new("1", self.canvas.size), corners((0, 0), self.zoom * 0.96)
        draw = ImageDraw.Draw(mask)
        for x, y in map(self.camera.centre, hexes):
            if -self.zoom < x < WIDTH + self.zoom and -self.zoom < y < MAP_HEIGHT + self.zoom:
                draw.polygon([(x + across, y + down) for across, down in shape], 255)
        if box := mask.getbbox():
            left, top = self.camera.left, self.camera.top
            shaded = washed(self.zoom, seat).crop((left + box[0], top + box[1], left + box[2], top + box[3]))
            self.canvas.paste(shaded, box, mask.crop(box))

    def draw_ghost(self, seat: int, sheet: CharacterSheet) -> None:
        at = self.camera.centre(sheet.hex)
        stamp(self.canvas, token(seat, sheet, round(self.zoom * 0.8), faint=True), *at)
        self.tags.avoid(at, self.zoom * 0.4)

    def draw_step(self, seat: int, origin: Point, target: Point, *, forced: bool = False) -> None:
        """An arrow that stops short of both hexes' centres, where tokens may stand."""
        degrees = bearing(origin, target)
        ends = step(origin, degrees, self.zoom * 0.3), step(target, degrees, -self.zoom * 0.62)
        width = self.zoom * 0.15
        stroke(self.canvas, ends, seat_colour(seat), width, rim=INK, dash=0.1 if forced else 0, arrow=True)
        self.tags.avoid_line(ends)

    def sight_line(self, origin: Spot, target: Spot) -> tuple[Point, Point] | None:
        """A line from rim to rim, keeping right so that two who face each other get a line each."""
        if math.dist(origin.at, target.at) <= origin.radius + target.radius + 4:
            return None
        degrees = bearing(origin.at, target.at)
        return step(origin.at, degrees + 14, origin.radius), step(target.at, degrees + 166, target.radius)

    def draw_aim(self, seat: int, origin: Spot, target: Spot) -> None:
        if ends := self.sight_line(origin, target):
            stroke(self.canvas, ends, deep(seat), 2 + self.zoom / 18, dash=0.1)
            self.tags.avoid_line(ends)
        stamp(self.canvas, sights(round(target.zoom * 1.9), deep(seat)), *target.at)

    def draw_aims(self, but: int = -1, *, tagged: bool = True) -> None:
        for seat, sheet in enumerate(self.sheets):
            if sheet.aim and sheet.is_alive and seat != but:
                origin = self._spots[seat]
                target = self.spot(sheet.aim_hex or self.sheets[sheet.aim_at].hex, sheet.aim_at)
                self.draw_aim(seat, origin, target)
                if tagged:
                    self.tags.add(msg("Aim +{points}", points=sheet.aim), origin.at, origin.radius, seat=seat)

    def draw_fighters(self) -> None:
        for seat in sorted(self._spots, key=lambda seat: self.sheets[seat].is_alive):
            sheet, spot = self.sheets[seat], self._spots[seat]
            stamp(self.canvas, token(seat, sheet, spot.zoom), *spot.at)
            self.tags.avoid(spot.at, spot.radius * 1.1, weight=10)
            for limb in limbs(sheet, spot.at, spot.zoom):
                self.tags.avoid(limb, spot.zoom * 0.3, weight=10)
            if posture := captions.posture(sheet):
                self.tags.add(posture, spot.at, spot.radius, seat=seat, fill=NIGHT, ink=CREAM)

    def draw_ground(self, ground: Sequence[GroundGun]) -> None:
        """Draw the dropped guns, low in their hex and clear of its number and of whoever stands there."""
        seen: Counter[str] = Counter()
        occupied = {sheet.hex for sheet in self.sheets}
        for gun in ground:
            reach = 0.85 if gun.hex in occupied else 0.45
            at = step(self.camera.centre(gun.hex), 190 + 70 * seen[gun.hex], self.zoom * reach)
            seen[gun.hex] += 1
            stamp(self.canvas, revolver(round(self.zoom * 0.85), 105), *at)
            self.tags.avoid(at, self.zoom * 0.3, weight=3)

    def finish(self) -> Image.Image:
        self.tags.draw(self.canvas)
        return self.canvas
