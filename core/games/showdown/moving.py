"""Foot actions."""

from typing import Unpack

from core.games.showdown import board
from core.games.showdown.delays import add_delay, delay_cards, fatigue_cards
from core.games.showdown.plans import Action
from core.games.showdown.records import Cause
from core.games.showdown.rule_data import CHARACTER
from core.games.showdown.turn_state import TurnState


def move(state: TurnState, seat: int, action: Action) -> None:
    sheet = state.sheets[seat]
    origin, direction = sheet.hex, board.turned(sheet.facing, action.option or "ahead")
    destination = board.neighbour(origin, direction)
    if destination is None:
        sheet.status = "ran_away"
        sheet.clear_aim()
        state.log(seat, "run_away", origin=origin, action=action.code, facing=direction)
        return
    if destination in board.WALLS:
        state.cancel(seat, action, "blocked")
        return
    step_to(state, seat, destination, action=action.code)
    state.moved.add(seat)
    if sheet.down:
        add_delay(state, seat, CHARACTER["crawl_delay"], "crawl")
    else:
        fatigue_cards(state, seat, sheet.wounded_by("leg"), "leg")
    terrain_cards(state, seat, origin)
    if action.code == "sprint":
        delay_cards(state, seat, CHARACTER["sprint_cards"], "sprint")


def step_to(state: TurnState, seat: int, destination: str, **why: Unpack[Cause]) -> None:
    sheet = state.sheets[seat]
    state.log(seat, "move", origin=sheet.hex, to=destination, facing=sheet.facing, down=sheet.down, **why)
    sheet.hex = destination


def terrain_cards(state: TurnState, seat: int, origin: str) -> None:
    here = state.sheets[seat].hex
    if frozenset((origin, here)) in board.FENCES:
        delay_cards(state, seat, CHARACTER["fence_cards"], "fence")
    if (origin in board.OBSTACLES) != (here in board.OBSTACLES):
        delay_cards(state, seat, CHARACTER["obstacle_cards"], "obstacle")


def turn(state: TurnState, seat: int, action: Action) -> None:
    sheet = state.sheets[seat]
    sheet.facing = board.turned(sheet.facing, action.option)
    state.log(seat, "turn", action=action.code, facing=sheet.facing)


def flip(state: TurnState, seat: int, action: Action) -> None:
    sheet = state.sheets[seat]
    sheet.down = not sheet.down
    state.log(seat, "flip", action=action.code, down=sheet.down)
    if action.code == "leap_drop":
        delay_cards(state, seat, CHARACTER["leap_cards"], "leap")


def crowding(state: TurnState) -> None:
    for seat in state.alive:
        together = {other for other in state.alive if state.sheets[other].hex == state.sheets[seat].hex}
        if len(together) > 1 and together & state.moved:
            delay_cards(state, seat, CHARACTER["occupied_cards"], "occupied")
