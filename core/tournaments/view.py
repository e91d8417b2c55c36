"""What anyone may see of a tournament."""

from collections import Counter
from collections.abc import Iterator
from typing import NotRequired, TypedDict

from core.machines.machine import Data
from core.tournaments import formats, prizes
from core.tournaments.cup import UNDER_WAY, Contest, Cup, Entrant

LOSSES_TO_GO_OUT = {"knockout": 1, "heats": 1, "double": 2}


class EntrantView(TypedDict):
    addr: str
    seed: int | None  # From 1, once the tournament has started.
    status: str
    knockedOut: bool


class FixtureView(TypedDict):
    """One of a tournament's tables. A bye has one player and no `match`."""

    key: str
    round: int
    bracket: str
    match: str | None
    players: list[str]
    winners: list[str]
    open: bool


class StandingView(TypedDict):
    place: int
    addr: str
    points: float
    prize: int


class CupView(TypedDict):
    """A tournament as cards, pictures, the site and its export see it."""

    name: str
    game: str
    options: Data  # The game's own, for each table.
    format: str
    fee: int
    size: int
    checkin: int  # How many seconds before the start check-in opens, or 0 for none.
    repeat: str
    bestof: int
    rounds: int | None
    timeout: int
    phase: str
    endReason: str
    organiser: str
    startAt: int  # 0 if it starts when the organiser says.
    pot: int
    bonus: int
    prizes: list[int]  # Percentages, by place.
    commitments: list[str]
    secrets: list[str]
    entrants: list[EntrantView]
    tables: list[FixtureView]
    standings: list[StandingView]
    # The engine adds these two, so rules do not see them.
    id: NotRequired[str]
    rev: NotRequired[int]


def has_entered(view: CupView, player: str) -> bool:
    return any(entrant["addr"] == player for entrant in view["entrants"])


def public_view(cup: Cup) -> CupView:
    chosen, entrants = cup.terms, cup.entrants
    standings = (
        formats.standings(chosen.format, len(entrants), cup.fixtures, cup.gone) if cup.has_started else []
    )
    out = knocked_out(cup)
    return {
        "name": chosen.name,
        "game": chosen.game,
        "options": dict(chosen.options),
        "format": chosen.format,
        "fee": chosen.fee,
        "size": chosen.size,
        "checkin": chosen.checkin,
        "repeat": chosen.repeat,
        "bestof": chosen.bestof,
        "rounds": chosen.rounds,
        "timeout": chosen.timeout,
        "phase": cup.phase,
        "endReason": cup.end_reason,
        "organiser": cup.organiser,
        "startAt": chosen.start or 0,
        "pot": cup.pot,
        "bonus": cup.bonus,
        "prizes": list(chosen.prizes or prizes.default_percents(min(len(entrants), chosen.size))),
        "commitments": list(cup.commitments),
        "secrets": list(cup.secrets),
        "entrants": [
            {
                "addr": each.player,
                "seed": index + 1 if cup.has_started else None,
                "status": _status(cup, index, each),
                "knockedOut": index in out,
            }
            for index, each in enumerate(entrants)
        ],
        "tables": [_table(cup, contest, winners) for contest, winners in _with_winners(cup)],
        "standings": [
            {
                "place": row.place,
                "addr": entrants[row.seed].player,
                "points": row.points,
                "prize": cup.paid.get(entrants[row.seed].player, 0),
            }
            for row in standings
        ],
    }


def knocked_out(cup: Cup) -> set[int]:
    """The seeds who have lost too often to go on. A league has none."""
    if cup.terms.format not in LOSSES_TO_GO_OUT:
        return set()
    losses = Counter(
        seed
        for contest, winners in _with_winners(cup)
        if contest.places is not None
        for seed in set(contest.fixture.players) - set(winners)
    )
    return {seed for seed, count in losses.items() if count >= LOSSES_TO_GO_OUT[cup.terms.format]}


def _with_winners(cup: Cup) -> Iterator[tuple[Contest, tuple[int, ...]]]:
    """Each contest with its winners. A heat's are all who go on; an open or tied table has none."""
    tables = cup.fixtures
    for contest in cup.ties:
        if not contest.places:
            yield contest, ()
        elif cup.terms.format == "heats":
            cut = formats.advancing("heats", contest.fixture, tables)
            yield contest, tuple(seed for place in contest.places for seed in place)[:cut]
        else:
            yield contest, contest.places[0] if len(contest.places[0]) == 1 else ()


def _status(cup: Cup, index: int, entrant: Entrant) -> str:
    if cup.has_started:
        return entrant.out or "playing"
    return "waiting" if index >= cup.terms.size else "checked_in" if entrant.checked_in else "entered"


def _table(cup: Cup, contest: Contest, winners: tuple[int, ...]) -> FixtureView:
    fixture = contest.fixture
    return {
        "key": fixture.key,
        "round": fixture.round,
        "bracket": fixture.bracket,
        "match": contest.match,
        "players": cup.players(fixture.players),
        "winners": cup.players(winners),
        "open": contest.places is None and cup.phase in UNDER_WAY,
    }
