"""One penalty, in integers only. Lengths are mm and times ms; `x` runs to the shooter's right."""

from collections.abc import Mapping
from typing import NamedTuple

from typing_extensions import TypedDict

from core.api import Refusal, whole_number
from core.games.shootout.config import Config

BALL_RADIUS = 110
BAR_HEIGHT = 2424
FRAME_THICKNESS = 120
SPOT_DISTANCE = 11000
READ_FROM, DIVE_FROM, FULL = 3932, 19661, 65535
MAX_CONTACT = 500
STANDING_HEIGHT = 1100
SHOT_RANGES = {
    "aimX": (-6000, 6000),
    "aimY": (0, 4000),
    "contactX": (-MAX_CONTACT, MAX_CONTACT),
    "contactY": (-MAX_CONTACT, MAX_CONTACT),
    "power": (0, 1000),
}
PLAN_RANGES = dict.fromkeys(("direction", "speed", "jump", "reaction"), (0, FULL))


class ShotView(TypedDict):
    aimX: int
    aimY: int
    contactX: int
    contactY: int
    power: int


class PlanView(TypedDict):
    direction: int
    speed: int
    jump: int
    reaction: int


class Shot(NamedTuple):
    """The shooter's inputs."""

    aim_x: int
    aim_y: int
    contact_x: int
    contact_y: int
    power: int

    @classmethod
    def checked(cls, inputs: Mapping[str, object]) -> "Shot":
        shot = cls(
            *(whole_number(name.lower(), inputs.get(name), *span) for name, span in SHOT_RANGES.items())
        )
        if shot.contact_x**2 + shot.contact_y**2 > MAX_CONTACT**2:
            raise Refusal("out_of_range", "contact", most=MAX_CONTACT)
        return shot

    def view(self) -> ShotView:
        return ShotView(
            aimX=self.aim_x,
            aimY=self.aim_y,
            contactX=self.contact_x,
            contactY=self.contact_y,
            power=self.power,
        )

    @classmethod
    def from_view(cls, view: ShotView) -> "Shot":
        return cls(view["aimX"], view["aimY"], view["contactX"], view["contactY"], view["power"])


class Plan(NamedTuple):
    """The keeper's inputs."""

    direction: int
    speed: int
    jump: int
    reaction: int

    @classmethod
    def checked(cls, inputs: Mapping[str, object]) -> "Plan":
        return cls(*(whole_number(name, inputs.get(name), *span) for name, span in PLAN_RANGES.items()))

    @property
    def mode(self) -> str:
        return "star" if self.speed < READ_FROM else "read" if self.speed < DIVE_FROM else "dive"

    def view(self) -> PlanView:
        return PlanView(direction=self.direction, speed=self.speed, jump=self.jump, reaction=self.reaction)


class Ball(NamedTuple):
    """The ball in flight: where and when it crosses the line, its speed in mm/s, and where the boot met
    it.
    """

    x: int
    y: int
    t: int
    v: int
    cx: int
    cy: int


class Keeper(NamedTuple):
    """The centre and the radii of the ellipse that the keeper covers."""

    kx: int
    ky: int
    rx: int
    ry: int


class Result(NamedTuple):
    """What came of a kick: its outcome, then where the ball and the keeper were, as in `Ball` and
    `Keeper`.
    """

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


def take(shot: Shot, plan: Plan, seed: bytes, config: Config) -> Result:
    """Work out one penalty. The same inputs always give the same result."""
    mishit = noise(seed)
    ball = strike(shot, mishit, config)
    keeper = keeper_at(ball.t, plan, ball, mishit, config)
    return Result(_outcome(ball, keeper, config), plan.mode, ball.x, ball.y, ball.t, ball.v, *keeper)


def noise(seed: bytes) -> list[int]:
    """A kick's errors, from its seed: four roughly normal numbers with a standard deviation of 181."""
    return [sum(seed[start : start + 6]) - 765 for start in range(8, 32, 6)]


def strike(shot: Shot, mishit: list[int], config: Config) -> Ball:
    """The ball that a shot gives, once it has been mishit."""
    spread = 30 + shot.power // 10 + (abs(shot.contact_x) + abs(shot.contact_y)) * 2 // 5
    error_x, error_y = mishit[0] * spread // 181, mishit[1] * spread // 181
    cx, cy = shot.contact_x + error_x, shot.contact_y + error_y
    loss = min(500, (cx * cx + cy * cy) * 3 // 10000)
    speed = (10000 + (config.ball_max_speed - 10000) * shot.power // 1000) * (1000 - loss) // 1000
    time = 11800000 // speed  # Further than the spot is, to allow for drag.
    x, y = shot.aim_x - 6 * error_x, shot.aim_y - (42 * error_y) // 10
    if y < BALL_RADIUS:  # Scuffed along the grass.
        time, y = time + (BALL_RADIUS - y) // 8, BALL_RADIUS
    return Ball(x, y, time, speed, cx, cy)


def keeper_at(time: int, plan: Plan, ball: Ball, mishit: list[int], config: Config) -> Keeper:
    """Where the keeper is, `time` ms after the ball is struck."""
    wait = plan.reaction * 100 // FULL
    kx, ky = (
        _read(time, wait, ball, mishit, config)
        if plan.mode == "read"
        else _guess(time, wait, plan, mishit, config)
    )
    ky = max(ky, 250)
    recovery = 3 * max(0, time - 650)  # A slow ball leaves time to get back to it.
    kx, ky = kx + _within(ball.x - kx, recovery), ky + _within(ball.y - ky, recovery)
    lean = min(abs(kx), 1000)
    width, height = (850, 850) if plan.mode == "star" else (420 + 540 * lean // 1000, 800 - lean // 4)
    return Keeper(kx, ky, width * config.keeper_scale // 1000, height * config.keeper_scale // 1000)


def past_frame(x: int, y: int, config: Config) -> tuple[int, int]:
    """How far the ball is beyond touching a post, and beyond touching the bar."""
    return abs(x) - (config.goal_width // 2 - BALL_RADIUS), y - (BAR_HEIGHT - BALL_RADIUS)


def _read(time: int, wait: int, ball: Ball, mishit: list[int], config: Config) -> tuple[int, int]:
    moving = max(0, min(time - 210 - wait, 500))
    guess_x = ball.x + 3 * ball.cx + mishit[2] * (550 - 5 * wait) // 181  # Curl fools a reader.
    guess_y = ball.y + ball.cy + mishit[3] * (440 - 4 * wait) // 181
    across, upward = config.dive_min * moving // 1000, 2700 * min(moving, 300) // 1000
    return _within(guess_x, across), STANDING_HEIGHT + _within(guess_y - STANDING_HEIGHT, upward)


def _guess(time: int, wait: int, plan: Plan, mishit: list[int], config: Config) -> tuple[int, int]:
    moving = max(0, min(time - 50 - wait, 500))
    if plan.mode == "star":
        pace = plan.speed * 1150 // READ_FROM
    else:
        pace = config.dive_min + config.dive_min * (plan.speed - DIVE_FROM) // (FULL - DIVE_FROM)
    side = _within((FULL - 2 * plan.direction) * 1000 // 3932, 1000)
    error = 120 + (100 - wait) * 48 // 10
    speed_x = pace * side // 1000 + mishit[2] * error // 181
    speed_y = plan.jump * 5400 // FULL - 2700 + mishit[3] * error // 181
    return speed_x * moving // 1000, STANDING_HEIGHT + speed_y * min(moving, 300) // 1000


def _outcome(ball: Ball, keeper: Keeper, config: Config) -> str:
    beside, above = past_frame(ball.x, ball.y, config)
    if max(beside, above) >= 340:
        return "wide" if beside >= above else "over"
    if max(beside, above) > 60:
        return "post" if beside >= above else "bar"
    reach = ((ball.x - keeper.kx) * keeper.ry) ** 2 + ((ball.y - keeper.ky) * keeper.rx) ** 2
    return "saved" if reach <= (keeper.rx * keeper.ry) ** 2 else "goal"


def _within(value: int, bound: int) -> int:
    return max(-bound, min(value, bound))
