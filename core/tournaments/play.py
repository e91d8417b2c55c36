"""A running tournament: opening tables, taking their results, corrections and prizes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from core.fairness import keyed
from core.games.match import match_ref
from core.ids import table_id
from core.machine import Data, Due, Move
from core.refusals import Refusal
from core.tournaments import formats, prizes
from core.tournaments.cup import Tie
from core.tournaments.desk import TIES_ROUND, Desk
from core.tournaments.fixtures import Fixture, Places

WEIGHT_PER_NOTICE = 16
DRAWN = -1


def advance(desk: Desk) -> None:
    """Draw and open whatever can be, and finish if nothing is left."""
    if desk.cup.phase != "running":
        return
    if desk.cup.terms.format == "swiss":  # Pairing is slow, so it comes back as a move of its own.
        desk.change(needs_pairing=all(tie.places is not None for tie in desk.cup.ties))
    else:
        while fixtures := next_fixtures(desk):
            add_fixtures(desk, fixtures)
        if all(tie.places is not None for tie in desk.cup.ties):
            finish(desk)
            return
    _open_tables(desk)


def next_fixtures(desk: Desk) -> list[Fixture]:
    cup = desk.cup
    return formats.next_fixtures(cup.terms.format, len(cup.entrants), cup.tables, cup.gone, cup.terms.rounds)


def add_fixtures(desk: Desk, fixtures: Sequence[Fixture]) -> None:
    ties = (
        Tie(each, (each.players,) if len(each.players) == 1 else None, seats=each.players)
        for each in fixtures
    )
    byes = ({"bye": desk.cup.players(each.players)[0]} for each in fixtures if len(each.players) == 1)
    desk.change(ties=(*desk.cup.ties, *ties), results=(*desk.cup.results, *byes))


def take_result(desk: Desk, args: Data) -> None:
    """A table's report. One from a table that has been replaced or voided is ignored."""
    cup = desk.cup
    index = next((n for n, tie in enumerate(cup.ties) if tie.is_running and tie.match == args["match"]), None)
    if index is None:
        raise Refusal("no_such_match", id=args["match"])
    tie = replace(cup.ties[index], is_running=False)
    desk.set_tie(index, tie)
    if args["placings"] is None:  # A manager voided it, so it is played again.
        return
    seeds = {cup.entrants[seed].player: seed for seed in tie.seats}
    for player in args["absent"]:
        _mark_out(desk, seeds[player], "no_show")
    places = _without(
        tuple(tuple(seeds[player] for player in place) for place in args["placings"]), desk.cup.gone
    )
    _game_over(desk, index, places, args.get("scores"))


def drop(desk: Desk, seed: int) -> None:
    if desk.cup.entrants[seed].out:
        raise Refusal("not_seated", "out")
    _mark_out(desk, seed, "dropped")
    for index, tie in enumerate(desk.cup.ties):
        left = tuple(each for each in tie.seats if each not in desk.cup.gone)
        if tie.places is not None or seed not in tie.seats:
            continue
        if len(left) < 2:
            void_table(desk, index)
            _game_over(desk, index, _without((left,), ()))
        elif not tie.is_running:  # A heat that is being flown goes on, and ignores how they did.
            desk.set_tie(index, replace(tie, seats=left))


def award(desk: Desk, seed: int, match: str | None, begun: Collection[str]) -> None:
    """`begun` are the open tables at which someone has moved."""
    cup = desk.cup
    own = [
        n
        for n, tie in enumerate(cup.ties)
        if seed in tie.fixture.players and match in (None, tie.match) and tie.match
    ]
    if not own or cup.entrants[seed].out == "dropped":
        raise Refusal("not_seated", "no_table")
    desk.set_entrant(seed, replace(cup.entrants[seed], out=""))  # A no-show can be a mistake too.
    tie = cup.ties[own[-1]]
    following = set(formats.dependents(cup.terms.format, len(cup.entrants), cup.tables, tie.fixture.key))
    for index, other in enumerate(cup.ties):
        was_played = other.games or (other.match and other.places is not None)
        if other.fixture.key in following and (was_played or other.match in begun):
            raise Refusal("too_late", "dependent_begun", match=other.match)
        if other is tie or other.fixture.key in following:
            void_table(desk, index)
    rest = _without(tie.places or (tie.fixture.players,), {seed, *cup.gone})
    by_lot = bool(_tied_at_the_cut(desk, tie, ((seed,), *rest)))
    desk.announce(
        "awarded", player=cup.entrants[seed].player, match=tie.match, redrawn=len(following), by_lot=by_lot
    )
    _settle(desk, own[-1], _drawn_apart(desk, tie, ((seed,), *rest)))
    desk.change(ties=tuple(each for each in desk.cup.ties if each.fixture.key not in following))


def void_table(desk: Desk, index: int) -> None:
    tie = desk.cup.ties[index]
    if tie.is_running and tie.match:
        desk.tell_table(tie.match, "void", by_tournament=True)
        desk.set_tie(index, replace(tie, is_running=False))


def finish(desk: Desk) -> None:
    cup = desk.cup
    table = formats.standings(cup.terms.format, len(cup.entrants), cup.tables, cup.gone)
    shares = prizes.prizes(cup.pot, cup.terms.prizes or prizes.default_percents(len(cup.entrants)), table)
    paid = {cup.entrants[seed].player: amount for seed, amount in shares.items()}
    for player, amount in paid.items():
        desk.pay(player, amount, "prize")
    desk.pay(None, cup.pot - sum(paid.values()), "unclaimed")
    for row in table:
        desk.tell_place(cup.entrants[row.seed].player, row.place)
    _tell(desk, [])
    desk.change(phase="finished", paid=paid, needs_pairing=False)
    desk.publish(TIES_ROUND + 1)
    desk.announce("finished")


def _mark_out(desk: Desk, seed: int, why: str) -> None:
    entrant = desk.cup.entrants[seed]
    if not entrant.out:
        desk.set_entrant(seed, replace(entrant, out=why))
        desk.change(results=(*desk.cup.results, {"out": entrant.player, "why": why}))


def _game_over(desk: Desk, index: int, places: Places, scores: Data | None = None) -> None:
    tie = desk.cup.ties[index]
    is_contested = sum(map(len, places)) > 1
    if tie.provisional is not None:
        refined = [
            part
            for place in tie.provisional
            for part in (places if set(place) >= set(tie.seats) else (place,))
        ]
        _settle(desk, index, _drawn_apart(desk, tie, _without(tuple(refined), desk.cup.gone)))
        return
    if len(tie.fixture.players) == 2 and is_contested:
        tie = replace(tie, games=(*tie.games, places[0][0] if len(places[0]) == 1 else DRAWN))
        desk.set_tie(index, tie)
        first, second = sorted(tie.fixture.players, key=lambda seed: -tie.games.count(seed))
        lead = tie.games.count(first) - tie.games.count(second)
        if lead <= desk.cup.terms.bestof - len(tie.games) and len(tie.games) < desk.cup.terms.bestof:
            return
        places = ((first,), (second,)) if lead else ((first, second),)
    if tied := _tied_at_the_cut(desk, tie, places):
        desk.set_tie(index, replace(tie, provisional=places, seats=tied))
    else:
        by_games = {
            player: tie.games.count(seed)
            for seed, player in zip(tie.seats, desk.cup.players(tie.seats), strict=True)
        }
        _settle(desk, index, places, by_games if len(tie.games) > 1 else scores)


def _tied_at_the_cut(desk: Desk, tie: Tie, places: Places) -> tuple[int, ...]:
    """Those whose tie would decide who goes on."""
    cut, ahead = formats.advancing(desk.cup.terms.format, tie.fixture, desk.cup.tables), 0
    for place in places:
        if cut and ahead < cut < ahead + len(place):
            return place
        ahead += len(place)
    return ()


def _drawn_apart(desk: Desk, tie: Tie, places: Places) -> Places:
    tied = _tied_at_the_cut(desk, tie, places)
    apart = [(seed,) for seed in desk.draws(TIES_ROUND, tie.fixture.key).shuffled(sorted(tied))]
    return tuple(part for place in places for part in (apart if place == tied else [place]))


def _settle(desk: Desk, index: int, places: Places, scores: Data | None = None) -> None:
    cup = desk.cup
    tie = replace(cup.ties[index], places=places, provisional=None)
    desk.set_tie(index, tie)
    if sum(map(len, places)) > 1:
        told = {"places": [cup.players(place) for place in places], "scores": scores}
        desk.change(results=(*cup.results, told))


def _without(places: Places, gone: Collection[int]) -> Places:
    return tuple(filter(None, (tuple(seed for seed in place if seed not in gone) for place in places)))


def _open_tables(desk: Desk) -> None:
    calls = []
    for index, tie in enumerate(desk.cup.ties):
        if tie.places is not None or tie.is_running:
            continue
        cup, seats = desk.cup, tuple(seed for seed in tie.seats if seed not in desk.cup.gone)
        match = table_id(desk.context.ref.id, cup.tables_opened)
        copies = [cup.entrants[seed].private for seed in seats if cup.entrants[seed].private]
        args = {
            "channel": match,
            "seconds": cup.terms.timeout,
            "players": cup.players(seats),
            "options": {**cup.terms.options, "timeout": cup.terms.timeout},
            "booking": {"tournament": desk.context.ref.id, "home": cup.channel, "copies": copies},
        }
        secret = keyed(desk.context.secrets.secret(TIES_ROUND + 1), match)
        desk.sends.append(
            Due(Move("open", args=args, creates=cup.terms.game, secret=secret), to=match_ref(match))
        )
        desk.set_tie(index, replace(tie, match=match, is_running=True, seats=seats))
        desk.change(tables_opened=cup.tables_opened + 1)
        game = "playoff" if tie.provisional else len(tie.games) + 1
        calls.append(
            {
                "match": match,
                "players": cup.players(seats),
                "round": tie.fixture.round,
                "bracket": tie.fixture.bracket,
                "game": game,
            }
        )
    if calls:
        _tell(desk, calls)


def _tell(desk: Desk, calls: Sequence[Data]) -> None:
    """Results since the last call, then the new tables. Each table's clock starts once its call is out."""
    lines = [*desk.cup.results, *calls]
    desk.change(results=())
    size = WEIGHT_PER_NOTICE // max(map(weight, lines), default=1)
    for first in range(0, len(lines), size):
        part = lines[first : first + size]
        matches = [line["match"] for line in part if "match" in line]
        desk.announce("tables", Move("called", args={"matches": matches}) if matches else None, lines=part)


def weight(line: Data) -> int:
    """How much of a message a line of news takes: one for every two players that it names."""
    names = len(line.get("players", ())) + sum(map(len, line.get("places", ())))
    return max(1, (names + 1) // 2)
