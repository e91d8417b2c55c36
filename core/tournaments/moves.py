"""The arguments of a tournament's moves. A table's `Result` is in `core.matches.moves`."""

from typing import NotRequired, TypedDict

from core.machines.machine import Data


class ChosenTerms(TypedDict, total=False):
    """The fields of `Terms` that an organiser gave. A new tournament needs `name`, `game` and `timeout`."""

    name: str
    game: str
    format: str
    fee: int
    prizes: list[int]
    size: int
    start: int
    checkin: int
    repeat: str
    bestof: int
    rounds: int
    timeout: int
    timezone: str
    options: Data  # The game's own.
    third: bool
    every: int
    absences: int
    lasts: int
    teams: list[str]
    seriesbonus: int
    is_official: bool


class Bonus(TypedDict, total=False):
    """Chips that the house adds to the pot, when a tournament is opened or edited."""

    bonus: int


class OpenCup(Bonus):
    """The first move, whose actor is the organiser. It has either `terms` or `edition`."""

    channel: str
    terms: NotRequired[ChosenTerms]
    edition: NotRequired[str]  # The whole `Terms` of a series' next edition, as JSON.
    follows: NotRequired[str]
    empty_before: NotRequired[int]
    bonus_at: NotRequired[int]  # When the house is asked for the series' bonus.


class ByOrganiser(TypedDict, total=False):
    """What every organiser's move carries, beside its own arguments."""

    manager: bool  # A manager may act on anyone's tournament.


class Edit(Bonus):
    terms: ChosenTerms


class CheckIn(TypedDict, total=False):
    ratings: dict[str, int]  # By game, for seeding.


class Join(CheckIn, total=False):
    private: str  # A private channel that their tables are also shown in.
    direct: str  # Their private channel, whether or not that is so.
    chat: str  # The key of the chat that they join from.
    platform: str


class Add(Join):
    """Enters `player`, whose details the rest are."""

    player: str


class Replace(Add):
    """Gives the place of `player` to `substitute`, whose details the rest are."""

    substitute: str
    begun: list[str]


class Reinstate(TypedDict):
    player: str
    begun: list[str]  # The open tables at which someone has moved.


class SetSeed(TypedDict):
    player: str
    place: int


class PostponeTable(TypedDict):
    match: str
    seconds: int


class Drop(TypedDict):
    player: str


class Award(TypedDict):
    """Names `player` the winner of `match`, or else of their latest table."""

    player: str
    match: NotRequired[str | None]
    begun: list[str]  # The open tables at which someone has moved.


class Succeed(TypedDict):
    """Makes `heir` the organiser, after the organiser has linked their accounts."""

    heir: str


class TablesCalled(TypedDict):
    """Says that these tables' players have been pinged, so their clocks may start."""

    matches: list[str]


class PairedFixture(TypedDict):
    """A `Fixture` as JSON."""

    key: str
    round: int
    bracket: str
    players: list[int]


class Pair(TypedDict):
    """The next round of a Swiss. With no fixtures, the tournament is over."""

    fixtures: list[PairedFixture]
