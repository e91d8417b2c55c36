"""Foot actions."""

from typing import Unpack

from core.games.showdown import board
from core.games.showdown.delays import add_delay, delay_cards, fatigue_cards
from core.games.showdown.plans import Action
from core.games.showdown.records import Cause
from core.games.showdown.scene import Scene
from core.games.showdown.tables import CHARACTER


def move(scene: Scene, seat: int, action: Action) -> None:
    sheet = scene.sheets[seat]
    origin, direction = sheet.hex, board.turned(sheet.facing, action.option or "ahead")
    destination = board.neighbour(origin, direction)
    if destination is None:
        sheet.status = "ran_away"
        sheet.clear_aim()
        scene.log(seat, "run_away", origin=origin, action=action.code, facing=direction)
        return
    if destination in board.WALLS:
        scene.cancel(seat, action, "blocked")
        return
    step_to(scene, seat, destination, action=action.code)
    scene.moved.add(seat)
    if sheet.down:
        add_delay(scene, seat, CHARACTER["crawl_delay"], "crawl")
    else:
        fatigue_cards(scene, seat, sheet.givers("leg"), "leg")
    terrain_cards(scene, seat, origin)
    if action.code == "sprint":
        delay_cards(scene, seat, CHARACTER["sprint_cards"], "sprint")


def step_to(scene: Scene, seat: int, destination: str, **why: Unpack[Cause]) -> None:
    sheet = scene.sheets[seat]
    scene.log(seat, "move", origin=sheet.hex, to=destination, facing=sheet.facing, down=sheet.down, **why)
    sheet.hex = destination


def terrain_cards(scene: Scene, seat: int, origin: str) -> None:
    here = scene.sheets[seat].hex
    if frozenset((origin, here)) in board.FENCES:
        delay_cards(scene, seat, CHARACTER["fence_cards"], "fence")
    if (origin in board.OBSTACLES) != (here in board.OBSTACLES):
        delay_cards(scene, seat, CHARACTER["obstacle_cards"], "obstacle")


def turn(scene: Scene, seat: int, action: Action) -> None:
    sheet = scene.sheets[seat]
    sheet.facing = board.turned(sheet.facing, action.option)
    scene.log(seat, "turn", action=action.code, facing=sheet.facing)


def flip(scene: Scene, seat: int, action: Action) -> None:
    sheet = scene.sheets[seat]
    sheet.down = not sheet.down
    scene.log(seat, "flip", action=action.code, down=sheet.down)
    if action.code == "leap_drop":
        delay_cards(scene, seat, CHARACTER["leap_cards"], "leap")


def crowding(scene: Scene) -> None:
    for seat in scene.alive:
        together = {other for other in scene.alive if scene.sheets[other].hex == scene.sheets[seat].hex}
        if len(together) > 1 and together & scene.moved:
            delay_cards(scene, seat, CHARACTER["occupied_cards"], "occupied")
