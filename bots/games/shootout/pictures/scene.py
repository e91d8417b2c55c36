"""One view of the goal: a kick as it crosses the line, or the wait before one."""

import math

from PIL import Image

from bots.api.drawing import Point
from bots.games.shootout.pictures import sprites
from bots.games.shootout.pictures.camera import SCALE, Camera, nearness
from bots.games.shootout.pictures.collage import Collage
from bots.games.shootout.pictures.colours import GOLD, ICE, KITS, ORANGE, RED
from bots.games.shootout.pictures.flight import Flight, draw_trail, flight
from bots.games.shootout.pictures.keeper import draw_ghost, draw_keeper, draw_reach
from bots.games.shootout.pictures.pose import pose
from bots.games.shootout.pictures.stadium import mouth, stadium
from core.games.shootout.config import Config
from core.games.shootout.kick import (
    BALL_RADIUS,
    SPOT_DISTANCE,
    Ball,
    Keeper,
    Plan,
    Result,
    Shot,
    keeper_at,
    noise,
    past_frame,
    strike,
)
from core.games.shootout.records import KickRecord

OUTCOME_COLOURS = {"goal": GOLD, "saved": ICE, "post": ORANGE, "bar": ORANGE, "wide": RED, "over": RED}
GHOSTS = ((0.62, 64), (0.2, 44))  # A share of the keeper's time, and opacity.
GHOST_GAP = 480  # Poses any closer, in mm, would only blur each other.
SPOT_BALL = BALL_RADIUS * SCALE * nearness(SPOT_DISTANCE)
READY = Keeper(0, 900, 640, 940)


def waiting_scene(camera: Camera, config: Config) -> Image.Image:
    scene = Collage(stadium(camera, config.goal_width))
    draw_keeper(scene, camera, pose(READY, "read"), KITS[1])
    scene.stamp(sprites.football(SPOT_BALL), *camera.see(0, BALL_RADIUS, SPOT_DISTANCE))
    return scene.finish()


def kick_scene(kick: KickRecord, shooter: int, camera: Camera, config: Config) -> Image.Image:
    """The goal as a kick crosses the line. `shooter` is the side that kicks, 0 or 1."""
    result, plan = Result(**kick["result"]), Plan(**kick["plan"])
    mishit = noise(bytes.fromhex(kick["seed"]))
    # The record leaves out where the boot met the ball, which the curl depends on.
    struck = strike(Shot.from_view(kick["shot"]), mishit, config)
    ball = struck._replace(x=result.x, y=result.y, t=result.t)
    keeper, kit = Keeper(result.kx, result.ky, result.rx, result.ry), KITS[1 - shooter]
    way = flight(ball, camera)

    scene = Collage(stadium(camera, config.goal_width))
    if result.outcome == "goal":
        _bulge_net(scene, mouth(camera, config.goal_width), way.path[-1])
    for earlier, opacity in _earlier(keeper, plan, ball, mishit, config):
        draw_ghost(scene, camera, earlier, result.mode, kit, opacity)
    draw_reach(scene, camera, keeper, kit)
    save = complex(ball.x, ball.y) if result.outcome == "saved" else None
    draw_keeper(scene, camera, pose(keeper, result.mode, save), kit)
    scene.stamp(sprites.faded_football(SPOT_BALL), *way.path[0])
    draw_trail(scene, way.path, KITS[shooter])
    _arrive(scene, way, result, config)
    return scene.finish()


def is_off_the_frame(result: Result, config: Config) -> bool:
    return result.outcome == "goal" and max(past_frame(result.x, result.y, config)) > 0


def _earlier(
    last: Keeper, plan: Plan, ball: Ball, mishit: list[int], config: Config
) -> list[tuple[Keeper, int]]:
    ghosts: list[tuple[Keeper, int]] = []
    for share, opacity in GHOSTS:
        keeper = keeper_at(round(ball.t * share), plan, ball, mishit, config)
        if math.dist(keeper[:2], last[:2]) >= GHOST_GAP:
            ghosts.insert(0, (keeper, opacity))
            last = keeper
    return ghosts


def _bulge_net(scene: Collage, box: tuple[int, int, int, int], ball: Point) -> None:
    """Draw the net bulging round the ball, but only inside the frame, which is in front of it."""
    x, y = (round(middle - sprites.BULGE) for middle in ball)
    left, top = max(x, box[0]), max(y, box[1])
    right, bottom = min(x + 2 * sprites.BULGE, box[2]), min(y + 2 * sprites.BULGE, box[3])
    scene.lay(sprites.bulge().crop((left - x, top - y, right - x, bottom - y)), left, top)


def _arrive(scene: Collage, way: Flight, result: Result, config: Config) -> None:
    x, y = way.path[-1]
    colour = OUTCOME_COLOURS[result.outcome]
    if result.outcome == "saved":
        scene.stamp(sprites.halo(colour), x, y)
    elif result.outcome in ("post", "bar"):
        scene.stamp(sprites.burst(colour, 44), x, y)
    elif result.outcome in ("wide", "over"):
        scene.stamp(sprites.target(colour), x, y)
        if any(way.beyond):
            heading = math.degrees(math.atan2(way.beyond[0], -way.beyond[1]))
            scene.stamp(sprites.arrow(15 * round(heading / 15)), x, y)
    elif is_off_the_frame(result, config):
        beside, above = past_frame(result.x, result.y, config)
        touch = (x + math.copysign(11, result.x), y) if beside >= above else (x, y - 11)
        scene.stamp(sprites.burst(ORANGE, 22), *touch)
    scene.stamp(sprites.football(BALL_RADIUS * SCALE + 1), x, y)
