"""The result deck: the order of its cards, and what each line of a card says."""

from collections.abc import Iterator
from itertools import count

from core.api import digest
from core.games.showdown.rule_data import DECK

CARDS = range(1, DECK["size"] + 1)
MISS, BULLSEYE = "-", "BE"
HIT = "HIT"  # Any other hit in Hearts, where it does not matter where it lands.
_LADDER: dict[int, dict[str, int]] = {rung["edge"]: rung for rung in DECK["ladder"]}
_LINES: dict[str, dict[int, tuple[int, str]]] = {
    line: {
        card: (band.get("points", 0), band.get("result", ""))
        for band in DECK[line]
        for card in range(band["from"], band["to"] + 1)
    }
    for line in ("delay", "wound", "direction", "mishap")
}


def deal(seed: str) -> Iterator[int]:
    """The cards in the order that a seed gives, shuffled again each time that they run out."""
    for lap in count():
        yield from (card for _, card in sorted((digest(seed, lap, card), card) for card in CARDS))


def read(card: int, line: str) -> tuple[int, str]:
    """What one line of a card says: its points, or else a named result."""
    return _LINES[line][card]


def misfires(card: int) -> bool:
    return bool(card >= DECK["misfire_from"])


def location(card: int) -> str:
    return str(DECK["locations"][(card - 1) % len(DECK["locations"])])


def chart(card: int, aim_time: int, distance: int, bonus: int = 0) -> str:
    """The hit test before marks: a bullseye, a location or a miss. `bonus` helps only with a plain hit."""
    if aim_time < 1:
        return MISS
    edge = min(aim_time, DECK["max_aim_time"]) - distance
    if card <= _rung(edge)["bullseye"]:
        return BULLSEYE
    return location(card) if card <= _rung(edge + bonus)["hit"] else MISS


def _rung(edge: int) -> dict[str, int]:
    return _LADDER[max(min(_LADDER), min(edge, max(_LADDER)))]


def marked(card: int, result: str, *, moved: bool, ran: bool, down: bool) -> tuple[str, str]:
    """The result once the card's marks have had their say, and the marks that changed it."""
    applies, changed = {"M": moved, "R": ran, "D": down}, ""
    for mark in DECK["marks"][(card - 1) % len(DECK["marks"])]:
        if applies[mark] and result != MISS and not (mark == "D" and result == BULLSEYE):
            result = location(card) if result == BULLSEYE else MISS
            changed += mark
    return result, changed


def results(aim_time: int, distance: int, *, moved: bool, ran: bool, down: bool, bonus: int = 0) -> list[str]:
    """What an attack would come to on each card that is not a misfire."""
    cards = (card for card in CARDS if not misfires(card))
    return [
        marked(card, chart(card, aim_time, distance, bonus), moved=moved, ran=ran, down=down)[0]
        for card in cards
    ]
