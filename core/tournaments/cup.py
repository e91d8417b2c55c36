"""A tournament's state. In code a tournament is a "cup", for short."""

from dataclasses import field

from core.frozen import frozen
from core.machines.machine import Data, Ref
from core.tournaments.events import ResultLine
from core.tournaments.fixtures import DrawnFixture, Fixture, Places

BEFORE_START = ("signup", "checkin")
UNDER_WAY = ("running", "paused")
ENDED = ("finished", "cancelled")
LEAGUES = ("roundrobin", "swiss")
BY_CHAT = ("chats",)  # As `teams`, it makes each chat of the hall a side.


def tournament_ref(tournament: str) -> Ref:
    return Ref("tournament", tournament)


@frozen
class Terms:
    """What the organiser chose. `options` are the game's for each table; no `prizes` means the default.

    `local_time` is the start in seconds after local midnight, which a series keeps whatever the clocks do.
    A monthly one also keeps `month_week`: 2 for a second Friday.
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
    month_week: int = 0
    third: bool = False
    every: int = 0  # Seconds between a league's rounds. With 0, each follows at once.
    absences: int = 0
    lasts: int = 0
    teams: tuple[str, ...] = ()
    seriesbonus: int = 0
    is_official: bool = True  # False for a member's own, under `open_cups`.


@frozen
class Entrant:
    """A player who has signed up.

    `private` is a private channel that their tables are also shown in. `direct` is one for when nothing
    else would reach them. `out` is why they left, if they have.
    """

    player: str
    private: str = ""
    checked_in: bool = False
    out: str = ""
    ratings: dict[str, int] = field(default_factory=dict)  # By game, as of joining or checking in.
    direct: str = ""
    paid_by: str = ""  # Whose fee holds this place, if they are a substitute.
    set_seed: int | None = None  # The organiser's choice, from 1.
    excused: int = 0  # No-shows of the player whom they replaced.
    has_left: bool = False  # They are out by their own choice.
    # In an arena:
    side: str = ""  # Their team's name, or the key of the chat that they joined from.
    platform: str = ""  # Of the chat that they joined from.
    form: str = ""  # A letter for each game: see `arena_scores`.
    last_opponent: int | None = None
    is_resting: bool = False
    free_since: int = 0

    @property
    def payer(self) -> str:
        return self.paid_by or self.player


@frozen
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
    absent: tuple[int, ...] = ()  # Who did not turn up.
    forfeited: tuple[int, ...] = ()  # Who lost it by being out of the tournament.
    in_form: tuple[int, ...] = ()  # In an arena, where it is in each player's `form`.

    @property
    def drawn(self) -> DrawnFixture:
        return DrawnFixture(self.fixture, self.places)


@frozen
class Cup:
    """The whole state of one tournament.

    `entrants` are in order of sign-up and, once it has started, in seed order. `ties` are its contests so
    far, and `results` are those that the channel has yet to be told. An arena keeps only each
    player's latest contests.

    `rules` is the version that it keeps for life. The first must leave the fields after it as they are.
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
    rules: int = 1
    follows: str = ""  # The edition before it.
    empty_before: int = 0  # How many editions in a row before it had no entrant.
    series_paid: int = 0  # The part of `bonus` that is the series' bonus.
    began_at: int = 0  # Moved on by each pause, so that rounds and an arena's end keep their distance.
    paused_at: int = 0
    wake_at: int | None = None  # When time alone next gives it something to do.
    results_since: int | None = None
    shown_at: int = 0  # When an arena's card was last drawn.
    is_card_stale: bool = False

    @property
    def has_first_rules(self) -> bool:
        return self.rules == 1

    @property
    def is_arena(self) -> bool:
        return self.terms.format == "arena"

    @property
    def ends_at(self) -> int:
        """When a running arena's time is up."""
        return self.began_at + self.terms.lasts

    @property
    def latest_round(self) -> int:
        return max((contest.fixture.round for contest in self.ties), default=0)

    def round_opens(self, number: int) -> int:
        """The earliest that a running league's round may open."""
        return self.began_at + (number - 1) * self.terms.every

    def no_shows(self, seed: int) -> int:
        return max(0, sum(seed in contest.absent for contest in self.ties) - self.entrants[seed].excused)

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
