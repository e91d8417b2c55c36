"""Delay, fatigue and wound cards."""

from collections.abc import Iterable
from typing import Unpack

from core.games.showdown import deck
from core.games.showdown.records import CardReading
from core.games.showdown.scene import Scene
from core.games.showdown.tables import CHARACTER


def add_delay(scene: Scene, seat: int, points: int, reason: str, **reading: Unpack[CardReading]) -> None:
    scene.gained[seat] += points
    total = scene.sheets[seat].delay + scene.gained[seat]
    scene.log(seat, "delay", n=points, delay=total, reason=reason, **reading)


def delay_cards(scene: Scene, seat: int, count: int, reason: str) -> None:
    for _ in range(count):
        card = scene.draw()
        points, result = deck.read(card, "delay")
        add_delay(scene, seat, points, reason, card=card, result=result)
        _named_result(scene, seat, result)


def fatigue_cards(
    scene: Scene, seat: int, blamed: Iterable[int | None], reason: str, line: str = "delay"
) -> None:
    """One card for each attacker in `blamed`. Read on the wound line, they are wound cards."""
    sheet = scene.sheets[seat]
    for attacker in blamed:
        card = scene.draw()
        points, result = deck.read(card, line)
        lost = min(points, sheet.endurance)
        sheet.endurance -= lost
        if attacker is not None:
            sheet.add_blame(attacker, "endurance", lost)
        add_delay(scene, seat, points, reason, card=card, result=result, endurance=points)
        _named_result(scene, seat, result)


def drop(scene: Scene, seat: int) -> None:
    sheet = scene.sheets[seat]
    if sheet.down:
        return
    sheet.down = True
    scene.fallen.add(seat)
    scene.log(seat, "flip", down=True)
    delay_cards(scene, seat, CHARACTER["drop_cards"], "drop")
    scene.lose_aim(seat, "drop")


def _named_result(scene: Scene, seat: int, result: str) -> None:
    if result == "drop":
        drop(scene, seat)
    elif result:
        for gun in scene.sheets[seat].guns if result == "wild_shot" else ():
            scene.go_off(seat, gun)
        scene.lose_aim(seat, result)
