"""A bracket as a page draws it: every slot, with its table or whoever waits there."""

from dataclasses import dataclass
from itertools import groupby

from bots.features.tournaments.names import knockout_stage, stage_name
from bots.presentation.text import Text, msg
from core.tournaments import brackets
from core.tournaments.view import CupView, FixtureView

BRACKETS = {
    "main": msg("Bracket"),
    "upper": msg("Upper bracket"),
    "lower": msg("Lower bracket"),
    "final": msg("Final"),
    "third": msg("Third place"),
}


@dataclass(frozen=True)
class Seat:
    """One side of a slot that has no table yet: its `player`, or else a `note` on who will come."""

    player: str = ""
    note: Text = "…"


@dataclass(frozen=True)
class Slot:
    bracket: str
    round: int
    table: FixtureView | None
    seats: list[Seat]


def trees(view: CupView) -> list[tuple[Text, list[tuple[Text, list[Slot]]]]]:
    """Each bracket's name, with each of its rounds' names and slots."""
    return [
        (BRACKETS[bracket], [_stage(list(slots)) for _, slots in groupby(own, lambda slot: slot.round)])
        for bracket, own in groupby(_slots(view), lambda slot: slot.bracket)
    ]


def _stage(slots: list[Slot]) -> tuple[Text, list[Slot]]:
    bracket, number = slots[0].bracket, slots[0].round
    if bracket == "final":
        return msg("Grand final") if number == 1 else msg("Decider"), slots
    return knockout_stage(number, len(slots)) if bracket == "main" else stage_name(bracket, number), slots


def _slots(view: CupView) -> list[Slot]:
    shape = brackets.Shape(len(view["entrants"]), view["format"] == "double", view["third"])
    tables, feeders = {table["key"]: table for table in view["tables"]}, brackets.feeders(shape)
    still_in = {each["addr"] for each in view["entrants"] if each["status"] == "playing"}
    slots: dict[str, Slot] = {}
    # The winner and the loser of each slot, as far as is known. "" is nobody.
    known: dict[tuple[str, bool], str] = {}

    def seat(key: str, won: bool) -> Seat:
        if (key, won) in known:
            return Seat(known[key, won]) if known[key, won] in still_in else Seat(note=msg("bye"))
        if won:
            return Seat()
        source = slots[key]
        stage = stage_name("upper", source.round) if source.bracket == "upper" else msg("Semi-finals")
        return Seat(note=msg("Loser in {stage}", stage=stage))

    for place in brackets.slots(shape):
        table = tables.pop(place.key, None)
        seats = [] if table else [seat(*source) for source in feeders[place.key]]
        if table and (table["winners"] or (table["missing"] and not table["open"])):
            losers = [each for each in table["players"] if table["winners"] and each not in table["winners"]]
            known[place.key, True], known[place.key, False] = "".join(table["winners"]), "".join(losers)
        elif not table and all(each.note == msg("bye") for each in seats):
            known[place.key, True] = known[place.key, False] = ""
            seats = [Seat(note=msg("Not played"))]
        slots[place.key] = Slot(place.bracket, place.round, table, seats)
    # What is left is the decider, which has a slot only if it is needed.
    return [*slots.values(), *(Slot(each["bracket"], each["round"], each, []) for each in tables.values())]
