"""What anyone may see of a tournament."""

from collections import Counter
from collections.abc import Iterator
from typing import NotRequired, TypedDict

from core.machines.machine import Data
from core.tournaments import arena_scores, draw, ending, formats, prizes
from core.tournaments.brackets import THIRD
from core.tournaments.cup import BY_CHAT, UNDER_WAY, Contest, Cup, Entrant
from core.tournaments.fixtures import Fixture, Standing

LOSSES_TO_GO_OUT = {"knockout": 1, "heats": 1, "double": 2}


class EntrantView(TypedDict):
    addr: str
    seed: int | None  # From 1, once the tournament has started.
    status: str
    knockedOut: bool
    side: int | None  # An index into `sides`.
    noShows: int
    struck: bool  # They left a round robin so early that their games count for nobody.


class FixtureView(TypedDict):
    """One of a tournament's tables. A bye has one player and no `match`."""

    key: str
    round: int
    bracket: str
    match: str | None
    players: list[str]
    winners: list[str]
    open: bool
    missing: list[str]  # Those who lost it by not being there.
    opensAt: int  # For a fixture of a league's that is still to come, and else 0.


class StandingView(TypedDict):
    """A row of the standings. A forfeit counts as played, and a bye does not."""

    place: int
    addr: str
    points: float
    prize: int
    played: int
    won: int
    drawn: int
    lost: int
    byes: int
    buchholz: float | None
    direct: float | None  # Points from games among those who are still level.
    sonnebornBerger: float | None
    form: str  # In an arena, a letter for each game: Won, Drawn, Lost or Missed.


class SideView(TypedDict):
    team: str  # Its name. A chat's side has its `platform` instead.
    platform: str
    place: int
    points: int
    players: list[str]  # Best first.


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
    sides: list[SideView]
    rulesVersion: int
    official: bool
    third: bool
    every: int
    absences: int
    lasts: int
    teams: list[str]
    seriesBonus: int
    follows: str  # The id of the edition before it, if it is in a series.
    endsAt: int  # For a running arena, and else 0.
    nextRoundAt: int  # For a running league that is paced, and else 0.
    lateEntry: bool  # Whether it is under way, and of a kind that can still be joined.
    tablesOpened: int
    # The engine adds these two, so rules do not see them.
    id: NotRequired[str]
    rev: NotRequired[int]


def has_entered(view: CupView, player: str) -> bool:
    return any(entrant["addr"] == player for entrant in view["entrants"])


def public_view(cup: Cup) -> CupView:
    chosen, entrants = cup.terms, cup.entrants
    standings = ending.final_standings(cup) if cup.has_started else []
    sides = arena_scores.sides(cup, standings) if chosen.teams and cup.has_started else []
    side_of = {side.key: index for index, side in enumerate(sides)}
    out, struck = knocked_out(cup), draw.struck(cup)
    records = _records(cup, struck)
    no_shows = Counter(seed for contest in cup.ties for seed in contest.absent if not cup.is_arena)
    is_running, is_under_way = cup.phase == "running", cup.phase in UNDER_WAY
    coming = draw.still_to_come(cup) if is_under_way else []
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
                "side": side_of.get(each.side),
                "struck": index in struck,
                "noShows": max(0, no_shows[index] - each.excused),
            }
            for index, each in enumerate(entrants)
        ],
        "tables": [
            *(_table(cup, contest, winners) for contest, winners in _with_winners(cup)),
            *(_coming_table(cup, fixture) for fixture in coming),
        ],
        "standings": [_standing(cup, row, records[row.seed]) for row in standings],
        "sides": [
            {
                "team": "" if chosen.teams == BY_CHAT else side.key,
                "platform": side.platform,
                "place": side.place,
                "points": side.points,
                "players": cup.players(side.seeds),
            }
            for side in sides
        ],
        "rulesVersion": cup.rules,
        "official": chosen.is_official,
        "third": chosen.third,
        "every": chosen.every,
        "absences": chosen.absences,
        "lasts": chosen.lasts,
        "teams": list(chosen.teams),
        "seriesBonus": chosen.seriesbonus,
        "follows": cup.follows,
        "endsAt": cup.ends_at if cup.is_arena and is_running else 0,
        "nextRoundAt": (is_running and draw.next_round_at(cup)) or 0,
        "lateEntry": is_under_way and draw.takes_late_entries(cup),
        "tablesOpened": cup.tables_opened,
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
    out = {seed for seed, count in losses.items() if count >= LOSSES_TO_GO_OUT[cup.terms.format]}
    return out - _playing_for_third(cup)


def _playing_for_third(cup: Cup) -> set[int]:
    """The semi-finalists, until the match for third place is over."""
    size = len(cup.entrants)
    is_over = any(each.fixture.bracket == THIRD and each.places is not None for each in cup.ties)
    if not cup.terms.third or size < 4 or is_over:
        return set()
    semi_final = (size - 1).bit_length() - 1
    return {seed for each in cup.ties if each.fixture.round == semi_final for seed in each.fixture.players}


def _records(cup: Cup, struck: set[int]) -> list[str]:
    """Each entrant's results as letters, as in an arena's form, with B for a bye."""
    if cup.is_arena:
        return [each.form for each in cup.entrants]
    records = [""] * len(cup.entrants)
    for contest, winners in _with_winners(cup):
        players = contest.fixture.players
        if contest.places is None or not struck.isdisjoint(players):
            continue
        level = contest.places[0] if contest.places else ()
        for seed in players:
            records[seed] += (
                "B" if len(players) == 1 else "W" if seed in winners else "D" if seed in level else "L"
            )
    return records


def _standing(cup: Cup, row: Standing, record: str) -> StandingView:
    entrant, figures = cup.entrants[row.seed], row.tie_breaks
    won, drawn, byes = map(record.count, "WDB")
    return {
        "place": row.place,
        "addr": entrant.player,
        "points": row.points,
        "prize": cup.paid.get(entrant.player, 0),
        "played": len(record) - byes,
        "won": won,
        "drawn": drawn,
        "lost": len(record) - byes - won - drawn,
        "byes": byes,
        "buchholz": figures.buchholz if figures else None,
        "direct": figures.direct if figures else None,
        "sonnebornBerger": figures.sonneborn_berger if figures else None,
        "form": entrant.form,
    }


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
        return entrant.out or ("resting" if entrant.is_resting else "playing")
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
        "missing": cup.players((*contest.absent, *contest.forfeited)),
        "opensAt": 0,
    }


def _coming_table(cup: Cup, fixture: Fixture) -> FixtureView:
    return _table(cup, Contest(fixture, ()), ()) | {"opensAt": cup.round_opens(fixture.round)}
