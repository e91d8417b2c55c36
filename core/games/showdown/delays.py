"""Delay, fatigue and wound cards."""

from collections.abc import Iterable
from typing import Unpack

from core.games.showdown import deck
from core.games.showdown.records import CardReading
from core.games.showdown.rule_data import CHARACTER
from core.games.showdown.turn_state import TurnState


def add_delay(state: TurnState, seat: int, points: int, reason: str, **reading: Unpack[CardReading]) -> None:
    state.gained[seat] += points
    total = state.sheets[seat].delay + state.gained[seat]
    state.log(seat, "delay", n=points, delay=total, reason=reason, **reading)


def delay_cards(state: TurnState, seat: int, count: int, reason: str) -> None:
    for _ in range(count):
        card = state.draw()
        points, result = deck.read(card, "delay")
        add_delay(state, seat, points, reason, card=card, result=result)
        _named_result(state, seat, result)


def fatigue_cards(
    state: TurnState, seat: int, blamed: Iterable[int | None], reason: str, line: str = "delay"
) -> None:
    """Draw cards that cost endurance as well as time, one for each attacker in `blamed`.

    Read on the wound line, they are wound cards.
    """
    sheet = state.sheets[seat]
    for attacker in blamed:
        card = state.draw()
        points, result = deck.read(card, line)
        lost = min(points, sheet.endurance)
        sheet.endurance -= lost
        if attacker is not None:
            sheet.add_blame(attacker, "endurance", lost)
        add_delay(state, seat, points, reason, card=card, result=result, endurance=points)
        _named_result(state, seat, result)


def drop(state: TurnState, seat: int) -> None:
    sheet = state.sheets[seat]
    if sheet.down:
        return
    sheet.down = True
    state.fallen.add(seat)
    state.log(seat, "flip", down=True)
    delay_cards(state, seat, CHARACTER["drop_cards"], "drop")
    state.lose_aim(seat, "drop")


def _named_result(state: TurnState, seat: int, result: str) -> None:
    if result == "drop":
        drop(state, seat)
    elif result:
        for gun in state.sheets[seat].guns if result == "wild_shot" else ():
            state.go_off(seat, gun)
        state.lose_aim(seat, result)
