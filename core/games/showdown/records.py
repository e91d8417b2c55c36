"""The record of a played turn: its cards, its plans, and an entry in its log for each thing that happened."""

from typing import NotRequired, TypedDict

from core.games.showdown.sheets import GroundView, SheetView


class Cause(TypedDict, total=False):
    action: str  # The code of the action that it came of.
    reason: str


class Destination(TypedDict, total=False):
    to: str  # A hex, a gun's new location, or a direction card's result.


class CardReading(TypedDict, total=False):
    card: int
    result: str
    endurance: int


class EntryDetails(Cause, Destination, CardReading, total=False):
    """The fields that only some kinds of entry use."""

    chart: str
    status: str
    hit: str
    facing: int
    n: int
    delay: int
    gunId: int
    range: int
    down: bool
    target: int


# The gun that an entry is about, and the hex or hand that something came `from`.
Source = TypedDict("Source", {"gun": str, "gunId": int, "from": str}, total=False)


class LogEntry(EntryDetails, Source):
    """One thing that happened to the character in seat `p`, in segment `seg`.

    The rules log only the fields that its `kind` uses, and readers get the rest from `BLANK_ENTRY`.
    """

    seg: int
    step: int
    p: int
    kind: str


class TurnRecord(TypedDict):
    turn: int
    seed: str
    cards: list[int]
    plans: list[str]
    events: list[LogEntry]
    start: list[SheetView]
    ground: list[GroundView]  # As the turn started.
    safeRange: NotRequired[int]  # Only in Hearts.


BLANK_ENTRY: LogEntry = {
    "seg": 0,
    "step": 0,
    "p": 0,
    "kind": "",
    "action": "",
    "from": "",
    "to": "",
    "reason": "",
    "result": "",
    "gun": "",
    "chart": "",
    "status": "",
    "hit": "",
    "facing": 0,
    "card": 0,
    "n": 0,
    "endurance": 0,
    "delay": 0,
    "gunId": 0,
    "range": 0,
    "down": False,
    "target": -1,
}


def filled_in(record: TurnRecord) -> TurnRecord:
    """The record as views show it, with every field in every entry."""
    return {**record, "events": [BLANK_ENTRY | entry for entry in record["events"]]}
