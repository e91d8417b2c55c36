"""Where fighters start, and which way they face."""

from core.api import Refusal
from core.games.showdown.fight import Fight
from core.games.showdown.moves import Join
from core.games.showdown.rule_data import MAP

# The defaults of rules version 1, by the number of seats. Each is among its own seat's set-up hexes.
FIRST_HEXES = {2: ("D5", "H5"), 3: ("D5", "H5", "F8"), 4: ("D6", "H6", "F8", "F4")}
TUTORIAL_HEXES = ("D6", "G7")
HEARTS_PUPIL_HEX = "C5"  # The ring passes it on turn 3, when the tutorial teaches sundown.


def facing(chosen: Join, seat: int) -> int:
    """The facing that a player chose, or else the one suggested for the seat's set-up hexes."""
    direction: int = chosen.get("facing", MAP["setups"][seat]["facing"])
    if direction not in range(len(MAP["directions"])):
        raise Refusal("out_of_range", "facing")
    return direction


def in_set_up_hex(fight: Fight, seat: int, chosen: Join, *also_allowed: str) -> Fight:
    """Place a fighter as rules version 1 does: in one of its seat's own set-up hexes."""
    defaults = TUTORIAL_HEXES if fight.is_tutorial else FIRST_HEXES[len(fight.hands)]
    start, allowed = chosen.get("hex", defaults[seat]), [*MAP["setups"][seat]["hexes"], *also_allowed]
    if start not in allowed:
        raise Refusal("bad_start_hex", seat=seat, hexes=list(dict.fromkeys(allowed)))
    return fight.with_sheet(seat, hex=start, facing=facing(chosen, seat))


def in_even_start(fight: Fight, seat: int, chosen: Join) -> Fight:
    """Place a fighter where wins come out even, unless it chose one of its set-up hexes.

    An even start may be another seat's set-up hex. If that seat chooses it, before or after, the fighter
    falls back to its own.
    """
    if fight.is_tutorial and fight.street.is_hearts and not seat:
        return in_set_up_hex(fight, seat, {"hex": HEARTS_PUPIL_HEX}, HEARTS_PUPIL_HEX)
    if fight.is_tutorial:
        return in_set_up_hex(fight, seat, chosen)
    start, direction = MAP["starts"]["hearts" if fight.street.is_hearts else "classic"][
        str(len(fight.hands))
    ][seat]
    even: Join = {"hex": start, "facing": direction} if chosen.get("hex", start) == start else {}
    fight = in_set_up_hex(fight, seat, even | chosen, start)
    hexes = [sheet.hex for sheet in fight.street.sheets]
    for other, place in enumerate(hexes):
        if place and hexes.count(place) > 1 and place not in MAP["setups"][other]["hexes"]:
            kept: Join = {"facing": chosen["facing"]} if other == seat and "facing" in chosen else {}
            fight = in_set_up_hex(fight, other, kept)
    return fight
