"""A tournament's state. In code a tournament is a "cup", for short."""

from dataclasses import dataclass, field

from core.machines.machine import Data, Ref
from core.tournaments.events import ResultLine
from core.tournaments.fixtures import DrawnFixture, Fixture, Places

BEFORE_START = ("signup", "checkin")
UNDER_WAY = ("running", "paused")
ENDED = ("finished", "cancelled")


def tournament_ref(tournament: str) -> Ref:
    return Ref("tournament", tournament)


@dataclass(frozen=True, slots=True)
class Terms:
    """What the organiser chose. `options` are the game's for each table; no `prizes` means the default.

    `local_time` is the start in seconds after local midnight, which a series keeps whatever the clocks do.
    """

    name: str
    game: str
    timeout: int
    format: str = "knockout"
    fee: int = 0
    prizes: tuple[int, ...] = ()
    size: int = 64
    start: int | None = None
    checkin: int = 0
    repeat: str = ""
    bestof: int = 1
    rounds: int | None = None
    timezone: str = "UTC"
    local_time: int = 0
    options: Data = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Entrant:
    """A player who has signed up.

    `private` is a private channel that their tables are also shown in. `out` is why they left, if they have.
    """

    player: str
    private: str = ""
    checked_in: bool = False
    out: str = ""
    ratings: dict[str, int] = field(default_factory=dict)  # By game, as of joining or checking in.


@dataclass(frozen=True, slots=True)
class Contest:
    """A fixture with the games played for it. `games` holds each one's winner, or -1 if it had none.

    During a play-off, `provisional` is the result that it refines, and `seats` are only the tied.
    """

    fixture: Fixture
    places: Places | None = None
    match: str | None = None
    is_running: bool = False
    seats: tuple[int, ...] = ()
    games: tuple[int, ...] = ()
    provisional: Places | None = None

    @property
    def drawn(self) -> DrawnFixture:
        return DrawnFixture(self.fixture, self.places)


@dataclass(frozen=True, slots=True)
class Cup:
    """The whole state of one tournament.

    `entrants` are in order of sign-up and, once it has started, in seed order. `ties` are its contests so
    far, and `results` are those that the channel has yet to be told.
    """

    terms: Terms
    organiser: str
    channel: str
    created_at: int
    updated_at: int
    commitments: tuple[str, str]
    secrets: tuple[str, ...] = ()
    bonus: int = 0
    phase: str = "signup"
    end_reason: str = ""
    has_started: bool = False
    reminded: bool = False
    checkin_from: int = 0  # When check-in opened, moved on by any outage since.
    entrants: tuple[Entrant, ...] = ()
    ties: tuple[Contest, ...] = ()
    tables_opened: int = 0
    pauses: int = 0
    needs_pairing: bool = False
    results: tuple[ResultLine, ...] = ()
    paid: dict[str, int] = field(default_factory=dict)

    @property
    def pot(self) -> int:
        return self.bonus + self.terms.fee * len(self.entrants)

    @property
    def fixtures(self) -> list[DrawnFixture]:
        """Every fixture drawn so far, as the formats take them."""
        return [contest.drawn for contest in self.ties]

    @property
    def gone(self) -> set[int]:
        """The seeds who were dropped, left or did not turn up."""
        return {seed for seed, entrant in enumerate(self.entrants) if entrant.out}

    def index_of(self, player: str | None) -> int | None:
        return next((index for index, entrant in enumerate(self.entrants) if entrant.player == player), None)

    def players(self, seeds: tuple[int, ...]) -> list[str]:
        """The players who have these seeds."""
        return [self.entrants[seed].player for seed in seeds]
