"""The pictures of a race and its stages, at twice a phone's width, so text is rarely under 22 pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from bots.api import Text, Words, chips, msg
from bots.api.drawing import (
    INK,
    NARROW,
    SEAT_COLOURS,
    WHITE,
    Colour,
    Label,
    Palette,
    Sheet,
    Style,
    badge,
    drawable_name,
    fit,
    main_colours,
    mix,
    seat_colour,
    shape_name,
    shorten,
    stamp,
    wording,
)
from bots.games.rocket import scenery, sprites
from bots.games.rocket.loads import chance_of
from bots.games.rocket.names import HAZARDS, RISKS, WEATHER
from bots.games.rocket.scenery import GROUND, HEADER, ORBIT, SPACE, STAGE_HEIGHT, WIDTH, stage_top
from bots.games.rocket.sprites import AQUA, CREAM, GOLD, ORANGE, PALE, RED, SLATE, STEEL, icon, plate
from core.games.rocket.flight import STAGES, Mission
from core.games.rocket.views import FlightView, RaceView, mission_of, result_of

LANES_LEFT, LANES_WIDTH = 42, 672
NAME_Y, SCORE_Y, ROCKET_Y = 163, 217, 310
SALMON: Colour = (255, 132, 120)
MAROON: Colour = (92, 16, 36)


def draw_flight(view: RaceView, words: Words) -> bytes:
    """A finished race as a PNG."""
    mission, result = view["mission"], result_of(view)
    painter = _Painter(mission["weather"], words)
    lanes = _lanes(painter, result["flights"], result["winner"])
    winner = next((lane for lane in lanes if lane.won), None)

    if winner:
        winner.draw_spotlight()
        _draw_headline(painter, winner.flight)
    else:
        _draw_all_lost(painter)
    _draw_landmark(painter, mission["weather"], lanes)
    _draw_facts(painter, view, is_returned=winner is None)
    _draw_stage_names(painter)
    for lane in lanes:
        tied = bool(result["photoFinish"] and winner and lane.flight["score"] == winner.flight["score"])
        lane.draw_pilot()
        lane.draw_score()
        lane.draw_climb()
        lane.draw_load(mission_of(view))
        if tied:
            lane.draw_photo_finish()
    return painter.sheet.png()


def draw_stage(view: RaceView, flown: int, words: Words) -> bytes:
    """A race after so many stages, as a PNG. It shows nothing of what came later."""
    weather, flights = view["mission"]["weather"], result_of(view)["flights"]
    painter = _Painter(weather, words)
    heading = msg("Stage {number}", number=flown) if flown else msg("The loads")
    painter.row(WIDTH / 2, 42, WHITE, painter.label(heading, WIDTH - 100, 46))
    _draw_landmark(painter, weather, _lanes(painter, [{**each, "stages": []} for each in flights]))
    _draw_facts(painter, view, is_returned=False)
    _draw_stage_names(painter)
    for lane in _lanes(painter, [{**each, "stages": each["stages"][:flown]} for each in flights]):
        lane.draw_pilot()
        lane.draw_climb(has_launched=flown > 0)
        lane.draw_load(mission_of(view))
    return painter.sheet.png()


class _Painter:
    """A sheet with the sky on it, and the reader's wording for what is written there."""

    def __init__(self, weather: int, words: Words) -> None:
        self._backdrop = _backdrop(weather)
        self.sheet = Sheet(self._backdrop.palette, self._backdrop.sky.size, INK)
        self.sheet.show(self._backdrop.sky, 0)
        self.words = words

    def label(self, text: Text, width: float, size: int, smallest: int = 18, *, wrap: bool = False) -> Label:
        return fit(wording(self.words, text), width, size, smallest, wrap=wrap)

    def name(self, flight: FlightView) -> str:
        return drawable_name(self.words.names.get(flight["addr"], ""))

    def stamp(self, sprite: Image.Image, x: float, y: float) -> None:
        """Onto the sky, whatever is under its middle."""
        self.sheet.stamp(sprite, x, y, self._backdrop.shades[int(y)])

    def row(
        self, x: float, y: float, colour: Colour, *parts: Image.Image | Label, align: float = 0.5
    ) -> None:
        """Icons and labels side by side. `align` is the share of the row that lies left of `x`."""
        gap = 6
        x -= (sum(part.width + gap for part in parts) - gap) * align
        for part in parts:
            if isinstance(part, Label):
                self.sheet.write(part, x + part.width / 2, y, colour)
            else:
                self.sheet.stamp(part, x + part.width / 2, y)
            x += part.width + gap


@dataclass(frozen=True, slots=True)
class _Lane:
    """One pilot's column of the picture, centred on `x`."""

    painter: _Painter
    flight: FlightView
    x: int
    width: int
    won: bool

    @property
    def room(self) -> int:
        """The widest that anything in the lane may be."""
        return min(self.width - 14, 250)

    @property
    def ends_low(self) -> bool:
        return len(self.flight["stages"]) <= 1

    def draw_spotlight(self) -> None:
        # In pieces, since pasting the frame's empty middle would cost more than the rest of the lane.
        reach, border, radius = self.room // 2 + 8, 3, 18
        top, bottom = HEADER + 6 + radius, GROUND + 100 - radius
        upper, lower = sprites.frame_ends(2 * reach, radius, border)
        self.painter.stamp(upper, self.x, top - radius / 2)
        self.painter.stamp(lower, self.x, bottom + radius / 2)
        for left in (self.x - reach, self.x + reach - border):
            self.painter.sheet.fill(GOLD, (left, top, left + border, bottom))
        self.painter.stamp(sprites.halo(), self.x, ROCKET_Y - 6)

    def draw_pilot(self) -> None:
        parts: list[Image.Image | Label] = [badge(self.flight["seat"], 38, "")]
        if name := self.painter.name(self.flight):
            label = fit(name, self.room - 44, 26, 22)
            parts.append(label if label.lines == (name,) else fit(name, self.room - 44, 22, 22, wrap=True))
        self.painter.row(self.x, NAME_Y, WHITE, *parts)

    def draw_score(self) -> None:
        """What decides the race: the score or, in a daring race, the load."""
        risk = self.flight.get("risk")
        score = self.painter.label(RISKS[risk] if risk else self.flight["score"], self.room - 14, 36)
        if self.won:
            self.painter.stamp(plate(self.room - 2, 46, 12, GOLD), self.x, SCORE_Y)
        colour = INK if self.won else WHITE if self.flight["survived"] else STEEL
        self.painter.row(self.x, SCORE_Y, colour, score)

    def draw_climb(self, *, has_launched: bool = True) -> None:
        painter, seat, stages = self.painter, self.flight["seat"], self.flight["stages"]
        deck = GROUND - 10
        if not stages:
            painter.stamp(sprites.rocket(seat, burning=False), self.x, deck - 30)
            if has_launched:
                self._notice(msg("Never launched"), stage_top(1) + 54, PALE, INK, STEEL)
        elif "lost" in stages[-1]:
            cause, top = stages[-1]["lost"], stage_top(stages[-1]["stage"])
            self._trail(top + STAGE_HEIGHT - (8 if cause == "fuel_shortage" else 30), deck)
            painter.stamp(sprites.wreck(seat, cause), self.x, top + 108)
            self._notice(HAZARDS[cause], top + 36, WHITE, MAROON, RED)
        else:
            reached = stages[-1]["stage"]
            height = ROCKET_Y if reached == STAGES[-1] else stage_top(reached) - 20
            self._trail(height + 40, deck)
            painter.stamp(sprites.rocket(seat, burning=True), self.x, height)
        painter.stamp(sprites.pad(), self.x, deck + 8)
        for stage in stages:
            if "fuelLeft" in stage and "risk" not in self.flight:
                y = stage_top(stage["stage"]) + STAGE_HEIGHT // 2
                painter.stamp(plate(92, 42, 20, INK, seat_colour(seat)), self.x, y)
                painter.row(self.x - 2, y, WHITE, icon("fuel", 22), painter.label(stage["fuelLeft"], 46, 28))

    def draw_load(self, mission: Mission) -> None:
        fuel, payload = self.flight["fuel"], self.flight["payload"]
        if fuel is None or payload is None:
            self.painter.row(self.x, GROUND + 52, STEEL, self.painter.label(msg("No load"), self.room, 24))
            return
        if risk := self.flight.get("risk"):
            chance = chance_of(mission, risk)
            self._amount(GROUND + 34, "flag", chance, msg("Chance {percent}", percent=chance), risky=False)
        else:
            text = msg("Fuel {amount}", amount=fuel)
            self._amount(GROUND + 34, "fuel", fuel, text, risky=fuel >= mission.danger_line)
        risky = not risk and payload >= mission.danger_line
        self._amount(GROUND + 72, "payload", payload, msg("Payload {amount}", amount=payload), risky=risky)

    def _amount(self, y: int, kind: str, amount: Text, text: Text, *, risky: bool) -> None:
        label = self.painter.label(text, self.room - 36, 24, 16)
        if label.is_cut:  # The number matters more than the word.
            label = self.painter.label(amount, self.room - 36, 24)
        self.painter.row(self.x, y, ORANGE if risky else WHITE, icon("warning" if risky else kind, 26), label)

    def draw_photo_finish(self) -> None:
        text, room = msg("Photo finish"), self.room - 42
        label = self.painter.label(text, room, 24, 20)
        if label.is_cut:
            label = self.painter.label(text, room, 20, 16, wrap=True)
        self.painter.stamp(plate(label.width + 42, label.height + 10, 8, WHITE), self.x, ORBIT + 16)
        self.painter.row(self.x, ORBIT + 16, INK, icon("flag", 26), label)

    def _trail(self, top: int, bottom: int) -> None:
        self.painter.stamp(sprites.trail(self.flight["seat"], bottom - top), self.x, (top + bottom) / 2)
        self.painter.stamp(sprites.smoke(), self.x, bottom - 12)

    def _notice(self, text: Text, y: int, colour: Colour, fill: Colour, edge: Colour) -> None:
        label = self.painter.label(text, self.room - 16, 23, 16, wrap=True)
        self.painter.stamp(plate(label.width + 20, label.height + 12, 10, fill, edge), self.x, y)
        self.painter.row(self.x, y, colour, label)


def _lanes(painter: _Painter, flights: Sequence[FlightView], winner: str | None = None) -> list[_Lane]:
    """In seat order, since a badge's number would pass for a rank if they were sorted by result."""
    width = LANES_WIDTH // len(flights)
    return [
        _Lane(painter, flight, LANES_LEFT + width * index + width // 2, width, flight["addr"] == winner)
        for index, flight in enumerate(sorted(flights, key=lambda flight: flight["seat"]))
    ]


def _draw_headline(painter: _Painter, winner: FlightView) -> None:
    # The name is shortened first, so that it cannot push the rest of the sentence out.
    name = shorten(painter.name(winner), 400, Style(46, NARROW))
    text = msg("{name} wins!", name=name or shape_name(winner["seat"]))
    headline = painter.label(text, WIDTH - 160, 46, 26)
    painter.row(WIDTH / 2, 42, GOLD, icon("crown", 54), headline, badge(winner["seat"], 48, ""))


@cache
def _red_glow() -> Image.Image:
    """A red glow over the empty orbit."""
    return scenery.gradient(
        (WIDTH, ORBIT), [(0, (*MAROON, 255)), (HEADER, (*MAROON, 255)), (ORBIT, (*MAROON, 0))]
    )


def _draw_all_lost(painter: _Painter) -> None:
    painter.sheet.blend(_red_glow(), WIDTH / 2, ORBIT / 2)
    painter.row(
        WIDTH / 2, 42, WHITE, icon("warning", 46), painter.label(msg("All rockets lost"), WIDTH - 100, 46)
    )
    verdict = painter.label(msg("Nobody reached orbit"), WIDTH - 160, 30)
    x = LANES_LEFT + LANES_WIDTH / 2
    painter.stamp(plate(verdict.width + 48, 60, 28, INK, RED), x, ROCKET_Y)
    painter.row(x, ROCKET_Y, SALMON, verdict)


def _draw_facts(painter: _Painter, view: RaceView, *, is_returned: bool) -> None:
    """The mission on the left, and on the right what became of the pot."""
    mission, y, margin = view["mission"], 98, 20
    conditions = msg(
        "{weather} · Altitude {altitude}", weather=WEATHER[mission["weather"]], altitude=mission["altitude"]
    )
    if mission["scoring"] == "daring":
        conditions = msg("Daring race · {weather}", weather=WEATHER[mission["weather"]])
    sign = scenery.weather_icon(mission["weather"])
    if not view["pot"]:
        painter.row(WIDTH / 2, y, PALE, sign, painter.label(conditions, WIDTH - 100, 26))
        return
    outcome = msg("Bids returned") if is_returned else msg("Pot: {chips}", chips=chips(view["pot"]))
    pot = painter.label(outcome, 320, 26)
    painter.row(WIDTH - margin, y, WHITE if is_returned else GOLD, pot, align=1)
    room = WIDTH - 3 * margin - pot.width - sign.width - 6
    painter.row(margin, y, PALE, sign, painter.label(conditions, room, 26), align=0)


def _draw_landmark(painter: _Painter, weather: int, lanes: list[_Lane]) -> None:
    """Puts the weather's showpiece in the emptiest gap between two lanes."""

    def crowding(pair: tuple[_Lane, _Lane]) -> int:
        left, right = pair
        # A wreck's sign is on its right, so a wreck left of the gap is most in the way.
        return 3 * left.ends_low + 2 * right.ends_low + left.won + right.won

    if landmark := scenery.landmark(weather):
        sprite, y = landmark
        left, right = min(pairwise(lanes), key=crowding)
        painter.stamp(sprite, (left.x + right.x) / 2, y)


def _draw_stage_names(painter: _Painter) -> None:
    bands = [
        (msg("Stage {number}", number=stage), stage_top(stage) + STAGE_HEIGHT // 2) for stage in (1, 2, 3)
    ]
    for text, y in [*bands, (msg("Orbit"), ROCKET_Y)]:
        painter.sheet.write(painter.label(text, 128, 24, 16), 20, y, PALE, upward=True)


class _Backdrop(NamedTuple):
    palette: Palette
    sky: Image.Image  # In the palette.
    shades: Sequence[Colour]  # The mean colour at each height.


@cache
def _backdrop(weather: int) -> _Backdrop:
    sky = scenery.sky(weather)
    palette, means = _palette(weather, sky), sky.resize((1, sky.height), Image.Resampling.BOX).tobytes()
    shades = [tuple(means[3 * y : 3 * y + 3]) for y in range(sky.height)]
    return _Backdrop(palette, palette.index(sky), shades)


def _palette(weather: int, sky: Image.Image) -> Palette:
    """The 256 colours for one weather.

    Flat colours exactly, the ramps that smooth the letters, and the best of the sky and the sprites.
    """
    flat = [WHITE, INK, SPACE, GOLD, ORANGE, RED, CREAM, PALE, STEEL, SLATE, AQUA, SALMON, MAROON]
    flat += [sprites.WOOD, sprites.BARK, sprites.ROCK, scenery.LIGHTNING, *SEAT_COLOURS]
    flat += [mix(colour, WHITE, sprites.TRAIL_CORE) for colour in SEAT_COLOURS]
    pairs = [(INK, colour) for colour in (WHITE, GOLD, ORANGE, *SEAT_COLOURS)] + [(MAROON, WHITE)]
    ramps = [mix(dark, light, step / 5) for dark, light in pairs for step in range(1, 5)]
    red_glow = [mix(MAROON, SPACE, step / 16) for step in range(1, 16)]

    glow = [mix(SPACE, GOLD, step / 12) for step in range(1, 12)]
    skies = main_colours(sky.resize((12, scenery.HEIGHT), Image.Resampling.NEAREST), 112)

    sheet = Image.new("RGB", (800, 400), scenery.CLIMATES[weather].high)
    for seat in range(len(SEAT_COLOURS)):
        stamp(sheet, sprites.wreck(seat, "asteroid_collision"), 80 + 160 * seat, 60)
        stamp(sheet, sprites.rocket(seat, burning=True), 80 + 160 * seat, 180)
        stamp(sheet, sprites.trail(seat, 60), 80 + 160 * seat, 300)
    if landmark := scenery.landmark(weather):
        stamp(sheet, landmark[0], 720, 270)
    chosen = [*flat, *ramps, *red_glow, *glow, *skies]
    return Palette([*chosen, *main_colours(sheet, 256 - len(chosen))])


# These are most of a first picture's time.
WARM_UPS: list[Callable[[], object]] = [
    *(partial(_backdrop, weather) for weather in range(len(WEATHER))),
    *(partial(sprites.wreck, seat, cause) for seat in range(len(SEAT_COLOURS)) for cause in HAZARDS),
]
