"""The pieces of a plan that get a gun ready and use it, how they join, and whether they fit the time."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from core.games.showdown import deck, plans
from core.games.showdown.guns import unusable
from core.games.showdown.preview import Preview, PreviewedAction
from core.games.showdown.sheets import CharacterSheet, Gun, Street
from core.games.showdown.turn import SEGMENTS

Entries: TypeAlias = tuple[str, ...]
# Cards 5 and 6 have the same front, so pieces leave the number open and `joined` picks it.
OPEN_CARD = "?"
COCK, LOAD = "?f:cock", "8f"
ONE_HAND, BOTH_HANDS = 0, 2
DRAW_COST: int = plans.SIDES["9f"]["cost"]
_DELAYS = Counter(deck.read(card, "delay")[0] for card in deck.CARDS)


def is_usable(gun: Gun | None) -> bool:
    """Whether it would fire once drawn and cocked."""
    return not unusable(gun, "broken", "jammed", "empty")


def within_reach(street: Street, seat: int, place: str) -> Iterator[tuple[str, Gun]]:
    """The sound guns that could be drawn in that hex, fullest first, under their names in a plan."""
    carried = [(str(gun.id), gun) for gun in street.sheets[seat].guns]
    lying = [(f"g{each.id}", each.gun) for each in street.ground if each.hex == place]
    ranked = sorted(carried + lying, key=lambda named: (named[1].jammed, -named[1].shells))
    return (named for named in ranked if not named[1].exploded)


def drawing(street: Street, seat: int, place: str, hand: int = ONE_HAND) -> Entries | None:
    """Drawing or picking up a gun that will fire, if there is one and a hand is free for it."""
    if street.sheets[seat].ready_gun:
        return None
    return next(
        ((f"9f:{name}:{hand}",) for name, gun in within_reach(street, seat, place) if is_usable(gun)), None
    )


def cocking(sheet: CharacterSheet) -> Entries:
    """What a usable gun in hand needs before a shot."""
    gun = sheet.ready_gun
    assert gun is not None
    spare_bad_arm = (f"h{gun.id}:0",) if sheet.other_arm and gun.location == "both_hands" else ()
    return spare_bad_arm if gun.cocked else (*spare_bad_arm, COCK)


def reloading(street: Street, seat: int, place: str) -> list[Entries]:
    """The next step towards a loaded gun, most thorough first. Loading takes both hands."""
    held = street.sheets[seat].ready_gun
    if held is None:
        return [(f"9f:{name}:{BOTH_HANDS}",) for name, _ in within_reach(street, seat, place)]
    if held.exploded:
        return []
    if held.location != "both_hands":
        return [(f"9f:{held.id}:{BOTH_HANDS}",)]
    return [(LOAD,)] if held.jammed and held.shells + 1 < held.capacity else [(LOAD, COCK), (LOAD,)]


def discarding(sheet: CharacterSheet) -> Entries:
    """The gun move that drops a ruined gun, if one is held. It fills the hand until the turn after."""
    gun = sheet.ready_gun
    return (f"h{gun.id}:g",) if gun and gun.exploded else ()


def aims(target: int) -> list[Entries]:
    return [(f"?f:aim:@{target}",) * count for count in range(3)]


def shots(target: int) -> list[Entries]:
    return [(*aim, f"{side}:shoot:@{target}") for aim in aims(target) for side in ("7f", "?f")]


def cost(entries: Entries) -> int:
    return sum(map(_cost, entries))


def joined(street: Street, seat: int, *pieces: Entries) -> str | None:
    """The pieces as one canonical plan, or None if it is not legal."""
    entries = [entry for piece in pieces for entry in piece]
    text = ",".join(entries)
    for card in "56":
        if not any(entry[0] == card for entry in entries):
            text = text.replace(OPEN_CARD, card, 1)
    return text if OPEN_CARD not in text and plans.is_legal(text, street, seat) else None


def in_time(preview: Preview, previewed: PreviewedAction) -> float:
    """The chance that the delay cards, which a preview takes as blank, leave time for the action."""
    segment = previewed.event["seg"]
    cards = sum(
        1 for event in preview.events if event["kind"] == "delay" and event["card"] and event["seg"] < segment
    )
    return delay_at_most(SEGMENTS - segment, cards)


@cache
def delay_at_most(delay: int, cards: int) -> float:
    """The chance that so many delay cards add up to no more than `delay`."""
    if delay < 0 or not cards:
        return float(delay >= 0)
    return sum(count * delay_at_most(delay - points, cards - 1) for points, count in _DELAYS.items()) / len(
        deck.CARDS
    )


@cache
def _cost(entry: str) -> int:
    return 0 if plans.GUN_MOVE.fullmatch(entry) else plans.parse(entry.replace(OPEN_CARD, "5"))[0].cost
