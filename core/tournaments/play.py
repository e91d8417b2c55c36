"""A running tournament: opening tables, taking their results, corrections and prizes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from core.machines.chance import keyed
from core.machines.ids import table_id
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.matches.moves import Open, Result, Void
from core.tournaments import formats, prizes
from core.tournaments.cup import Contest
from core.tournaments.events import (
    Awarded,
    ByeLine,
    NewsLine,
    NewTableLine,
    OutLine,
    PlacesLine,
    TablesNews,
    line_length,
)
from core.tournaments.fixtures import Fixture, Places
from core.tournaments.moves import TablesCalled
from core.tournaments.update import TIES_ROUND, CupUpdate

WEIGHT_PER_NOTICE = 16
DRAWN = -1


def advance(update: CupUpdate) -> None:
    """Draw and open whatever can be, and finish if nothing is left."""
    if update.cup.phase != "running":
        return
    if update.cup.terms.format == "swiss":  # Pairing is slow, so it comes back as a move of its own.
        update.change(needs_pairing=all(tie.places is not None for tie in update.cup.ties))
    else:
        while fixtures := next_fixtures(update):
            add_fixtures(update, fixtures)
        if all(tie.places is not None for tie in update.cup.ties):
            finish(update)
            return
    _open_tables(update)


def next_fixtures(update: CupUpdate) -> list[Fixture]:
    cup = update.cup
    return formats.next_fixtures(cup.terms.format, len(cup.entrants), cup.tables, cup.gone, cup.terms.rounds)


def add_fixtures(update: CupUpdate, fixtures: Sequence[Fixture]) -> None:
    ties = (
        Contest(each, (each.players,) if len(each.players) == 1 else None, seats=each.players)
        for each in fixtures
    )
    byes = (ByeLine(bye=update.cup.players(each.players)[0]) for each in fixtures if len(each.players) == 1)
    update.change(ties=(*update.cup.ties, *ties), results=(*update.cup.results, *byes))


def take_result(update: CupUpdate, args: Result) -> None:
    """A table's report. One from a table that has been replaced or voided is ignored."""
    cup = update.cup
    index = next((n for n, tie in enumerate(cup.ties) if tie.is_running and tie.match == args["match"]), None)
    if index is None:
        raise Refusal("no_such_match", id=args["match"])
    tie = replace(cup.ties[index], is_running=False)
    update.set_tie(index, tie)
    if args["placings"] is None:  # A manager voided it, so it is played again.
        return
    seeds = {cup.entrants[seed].player: seed for seed in tie.seats}
    for player in args["absent"]:
        _mark_out(update, seeds[player], "no_show")
    places = _without(
        tuple(tuple(seeds[player] for player in place) for place in args["placings"]), update.cup.gone
    )
    _game_over(update, index, places, args.get("scores"))


def drop(update: CupUpdate, seed: int) -> None:
    if update.cup.entrants[seed].out:
        raise Refusal("not_seated", "out")
    _mark_out(update, seed, "dropped")
    for index, tie in enumerate(update.cup.ties):
        left = tuple(each for each in tie.seats if each not in update.cup.gone)
        if tie.places is not None or seed not in tie.seats:
            continue
        if len(left) < 2:
            void_table(update, index)
            _game_over(update, index, _without((left,), ()))
        elif not tie.is_running:  # A heat that is being flown goes on, and ignores how they did.
            update.set_tie(index, replace(tie, seats=left))


def award(update: CupUpdate, seed: int, match: str | None, begun: Collection[str]) -> None:
    """`begun` are the open tables at which someone has moved."""
    cup = update.cup
    own = [
        n
        for n, tie in enumerate(cup.ties)
        if seed in tie.fixture.players and match in (None, tie.match) and tie.match
    ]
    if not own or cup.entrants[seed].out == "dropped":
        raise Refusal("not_seated", "no_table")
    update.set_entrant(seed, replace(cup.entrants[seed], out=""))  # A no-show can be a mistake too.
    tie = cup.ties[own[-1]]
    assert tie.match is not None
    following = set(formats.dependents(cup.terms.format, len(cup.entrants), cup.tables, tie.fixture.key))
    for index, other in enumerate(cup.ties):
        was_played = other.games or (other.match and other.places is not None)
        if other.fixture.key in following and (was_played or other.match in begun):
            raise Refusal("too_late", "dependent_begun", match=other.match)
        if other is tie or other.fixture.key in following:
            void_table(update, index)
    rest = _without(tie.places or (tie.fixture.players,), {seed, *cup.gone})
    by_lot = bool(_tied_at_the_cut(update, tie, ((seed,), *rest)))
    update.announce(
        "awarded",
        Awarded(player=cup.entrants[seed].player, match=tie.match, redrawn=len(following), by_lot=by_lot),
    )
    _settle(update, own[-1], _drawn_apart(update, tie, ((seed,), *rest)))
    update.change(ties=tuple(each for each in update.cup.ties if each.fixture.key not in following))


def void_table(update: CupUpdate, index: int) -> None:
    tie = update.cup.ties[index]
    if tie.is_running and tie.match:
        update.tell_table(tie.match, "void", Void(by_tournament=True))
        update.set_tie(index, replace(tie, is_running=False))


def finish(update: CupUpdate) -> None:
    cup = update.cup
    table = formats.standings(cup.terms.format, len(cup.entrants), cup.tables, cup.gone)
    shares = prizes.prizes(cup.pot, cup.terms.prizes or prizes.default_percents(len(cup.entrants)), table)
    paid = {cup.entrants[seed].player: amount for seed, amount in shares.items()}
    for player, amount in paid.items():
        update.pay(player, amount, "prize")
    update.pay(None, cup.pot - sum(paid.values()), "unclaimed")
    for row in table:
        update.tell_place(cup.entrants[row.seed].player, row.place)
    _tell(update, [])
    update.change(phase="finished", paid=paid, needs_pairing=False)
    update.publish(TIES_ROUND + 1)
    update.announce("finished")


def _mark_out(update: CupUpdate, seed: int, why: str) -> None:
    entrant = update.cup.entrants[seed]
    if not entrant.out:
        update.set_entrant(seed, replace(entrant, out=why))
        update.change(results=(*update.cup.results, OutLine(out=entrant.player, why=why)))


def _game_over(update: CupUpdate, index: int, places: Places, scores: dict[str, int] | None = None) -> None:
    tie = update.cup.ties[index]
    is_contested = sum(map(len, places)) > 1
    if tie.provisional is not None:
        refined = [
            part
            for place in tie.provisional
            for part in (places if set(place) >= set(tie.seats) else (place,))
        ]
        _settle(update, index, _drawn_apart(update, tie, _without(tuple(refined), update.cup.gone)))
        return
    if len(tie.fixture.players) == 2 and is_contested:
        tie = replace(tie, games=(*tie.games, places[0][0] if len(places[0]) == 1 else DRAWN))
        update.set_tie(index, tie)
        first, second = sorted(tie.fixture.players, key=lambda seed: -tie.games.count(seed))
        lead = tie.games.count(first) - tie.games.count(second)
        if lead <= update.cup.terms.bestof - len(tie.games) and len(tie.games) < update.cup.terms.bestof:
            return
        places = ((first,), (second,)) if lead else ((first, second),)
    if tied := _tied_at_the_cut(update, tie, places):
        update.set_tie(index, replace(tie, provisional=places, seats=tied))
    else:
        by_games = {
            player: tie.games.count(seed)
            for seed, player in zip(tie.seats, update.cup.players(tie.seats), strict=True)
        }
        _settle(update, index, places, by_games if len(tie.games) > 1 else scores)


def _tied_at_the_cut(update: CupUpdate, tie: Contest, places: Places) -> tuple[int, ...]:
    """Those whose tie would decide who goes on."""
    cut, ahead = formats.advancing(update.cup.terms.format, tie.fixture, update.cup.tables), 0
    for place in places:
        if cut and ahead < cut < ahead + len(place):
            return place
        ahead += len(place)
    return ()


def _drawn_apart(update: CupUpdate, tie: Contest, places: Places) -> Places:
    tied = _tied_at_the_cut(update, tie, places)
    apart = [(seed,) for seed in update.draws(TIES_ROUND, tie.fixture.key).shuffled(sorted(tied))]
    return tuple(part for place in places for part in (apart if place == tied else [place]))


def _settle(update: CupUpdate, index: int, places: Places, scores: dict[str, int] | None = None) -> None:
    cup = update.cup
    tie = replace(cup.ties[index], places=places, provisional=None)
    update.set_tie(index, tie)
    if sum(map(len, places)) > 1:
        line = PlacesLine(places=[cup.players(place) for place in places], scores=scores)
        update.change(results=(*cup.results, line))


def _without(places: Places, gone: Collection[int]) -> Places:
    return tuple(filter(None, (tuple(seed for seed in place if seed not in gone) for place in places)))


def _open_tables(update: CupUpdate) -> None:
    calls: list[NewTableLine] = []
    for index, tie in enumerate(update.cup.ties):
        if tie.places is not None or tie.is_running:
            continue
        cup, seats = update.cup, tuple(seed for seed in tie.seats if seed not in update.cup.gone)
        match = table_id(update.context.ref.id, cup.tables_opened)
        copies = [cup.entrants[seed].private for seed in seats if cup.entrants[seed].private]
        args: Open = {
            "channel": match,
            "seconds": cup.terms.timeout,
            "players": cup.players(seats),
            "options": {**cup.terms.options, "timeout": cup.terms.timeout},
            "booking": {"tournament": update.context.ref.id, "home": cup.channel, "copies": copies},
        }
        secret = keyed(update.context.secrets.secret(TIES_ROUND + 1), match)
        update.sends.append(
            Due(Move("open", args=args, creates=cup.terms.game, secret=secret), to=match_ref(match))
        )
        update.set_tie(index, replace(tie, match=match, is_running=True, seats=seats))
        update.change(tables_opened=cup.tables_opened + 1)
        calls.append(
            {
                "match": match,
                "players": cup.players(seats),
                "round": tie.fixture.round,
                "bracket": tie.fixture.bracket,
                "game": "playoff" if tie.provisional else len(tie.games) + 1,
            }
        )
    if calls:
        _tell(update, calls)


def _tell(update: CupUpdate, calls: Sequence[NewTableLine]) -> None:
    """Results since the last call, then the new tables. Each table's clock starts once its call is out."""
    lines: list[NewsLine] = [*update.cup.results, *calls]
    update.change(results=())
    size = WEIGHT_PER_NOTICE // max(map(line_length, lines), default=1)
    for first in range(0, len(lines), size):
        part = lines[first : first + size]
        matches = [line["match"] for line in part if "match" in line]
        start_clocks = Move("called", args=TablesCalled(matches=matches)) if matches else None
        update.announce("tables", TablesNews(lines=part), then=start_clocks)
