"""The data of a tournament's events. `opened`, `restored` and `finished` have none."""

from typing import Literal, TypeAlias, final

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.


class Entered(TypedDict):
    player: str
    waiting: int  # Their place on the waiting list, or 0 if they are in.


class EntrantsPinged(TypedDict):
    """The data of `reminded` and `checkin_opened`. A big field takes several events."""

    entrants: list[str]


class Started(TypedDict):
    entrants: int
    refunded: int  # How many were left out.


class Acted(TypedDict):
    """The data of `edited`, `paused` and `resumed`."""

    by: str


class Dropped(Acted):
    player: str


class Awarded(TypedDict):
    player: str
    match: str
    redrawn: int  # How many later tables followed from the old result.
    by_lot: bool  # Whether lots decided who else goes on.


class Replaced(Dropped):
    substitute: str


class Seeded(Dropped):
    place: int


class Reinstated(Dropped):
    redrawn: int  # How many tables they get back, or are drawn again.


class Postponed(Acted):
    match: str
    players: list[str]
    seconds: int


class LeftOut(EntrantsPinged):
    why: str  # "checkin" or "full".


class Told(TypedDict):
    """The data of `barred` and `rested`, which are for one player, and of `series_rests`."""

    player: str


class Played(TypedDict):
    """An arena's table as settled or corrected. Only the journal keeps them all."""

    key: str
    match: str | None
    players: list[str]
    winners: list[str]
    missing: list[str]


class Cancelled(TypedDict):
    reason: str


# The lines of a `tables` event are told apart by their keys, which mypy follows only for final classes.
@final
class ByeLine(TypedDict):
    bye: str


@final
class OutLine(TypedDict):
    out: str
    why: str  # "no_show", "dropped" or "struck", which is dropped with every result.


@final
class ForgivenLine(TypedDict):
    forgiven: str  # A no-show who stays in.
    left: int  # How many more they may miss.


@final
class WalkoverLine(TypedDict):
    walkover: str  # Its winner.


@final
class PlacesLine(TypedDict):
    places: list[list[str]]
    scores: dict[str, int] | None  # By player.


@final
class NewTableLine(TypedDict):
    match: str
    players: list[str]
    round: int
    bracket: str
    game: int | Literal["playoff"]  # Which game of a best-of it is.


ResultLine: TypeAlias = ByeLine | OutLine | ForgivenLine | WalkoverLine | PlacesLine
# Spelt out, because mypy does not narrow a union that has another inside it.
NewsLine: TypeAlias = ByeLine | OutLine | ForgivenLine | WalkoverLine | PlacesLine | NewTableLine


class TablesNews(TypedDict):
    """The data of `tables`: the results since the last such event, then the new tables."""

    lines: list[NewsLine]


def line_length(line: NewsLine) -> int:
    """How much of a message a line of news takes: one for every two players that it names."""
    if "players" in line:
        names = len(line["players"])
    elif "places" in line:
        names = sum(map(len, line["places"]))
    else:
        names = 1
    return max(1, (names + 1) // 2)
