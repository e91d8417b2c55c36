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
from core.tournaments.finished import CupFinished
from core.tournaments.fixtures import Fixture, Places
from core.tournaments.moves import TablesCalled
from core.tournaments.update import TIE_BREAK_ROUND, CupUpdate

LINES_PER_NOTICE = 16
NO_WINNER = -1


def advance(update: CupUpdate) -> None:
    """Add the fixtures and open the tables that are ready, and finish if nothing is left."""
    if update.cup.phase != "running":
        return
    if update.cup.terms.format == "swiss":  # Pairing is slow, so it comes back as a move of its own.
        update.change(needs_pairing=all(contest.places is not None for contest in update.cup.ties))
    else:
        while fixtures := next_fixtures(update):
            add_fixtures(update, fixtures)
        if all(contest.places is not None for contest in update.cup.ties):
            finish(update)
            return
    _open_tables(update)


def next_fixtures(update: CupUpdate) -> list[Fixture]:
    cup = update.cup
    return formats.next_fixtures(
        cup.terms.format, len(cup.entrants), cup.fixtures, cup.gone, cup.terms.rounds
    )


def add_fixtures(update: CupUpdate, fixtures: Sequence[Fixture]) -> None:
    """Add a contest for each fixture. A bye is settled at once."""
    contests = (
        Contest(each, (each.players,) if len(each.players) == 1 else None, seats=each.players)
        for each in fixtures
    )
    byes = (ByeLine(bye=update.cup.players(each.players)[0]) for each in fixtures if len(each.players) == 1)
    update.change(ties=(*update.cup.ties, *contests), results=(*update.cup.results, *byes))


def take_result(update: CupUpdate, args: Result) -> None:
    """Apply a table's result. One from a table that has been replaced or voided is refused."""
    cup = update.cup
    index = next(
        (n for n, contest in enumerate(cup.ties) if contest.is_running and contest.match == args["match"]),
        None,
    )
    if index is None:
        raise Refusal("no_such_match", id=args["match"])
    contest = replace(cup.ties[index], is_running=False)
    update.set_contest(index, contest)
    if args["placings"] is None:  # A manager voided it, so it is played again.
        return
    seeds = {cup.entrants[seed].player: seed for seed in contest.seats}
    for player in args["absent"]:
        _mark_out(update, seeds[player], "no_show")
    places = _without(
        tuple(tuple(seeds[player] for player in place) for place in args["placings"]), update.cup.gone
    )
    _game_over(update, index, places, args.get("scores"))


def drop(update: CupUpdate, seed: int) -> None:
    """Take an entrant out, and settle any contest that this leaves with one player."""
    if update.cup.entrants[seed].out:
        raise Refusal("not_seated", "out")
    _mark_out(update, seed, "dropped")
    for index, contest in enumerate(update.cup.ties):
        left = tuple(each for each in contest.seats if each not in update.cup.gone)
        if contest.places is not None or seed not in contest.seats:
            continue
        if len(left) < 2:
            void_table(update, index)
            _game_over(update, index, _without((left,), ()))
        elif not contest.is_running:  # A heat that is being played goes on, and ignores how they did.
            update.set_contest(index, replace(contest, seats=left))


def award(update: CupUpdate, seed: int, match: str | None, begun: Collection[str]) -> None:
    """Make an entrant the winner of a table, and redo the fixtures that followed from its old result.

    It is refused if one of those has been played, or is among `begun`: the tables where someone has moved.
    """
    cup = update.cup
    own = [
        n
        for n, contest in enumerate(cup.ties)
        if seed in contest.fixture.players and match in (None, contest.match) and contest.match
    ]
    if not own or cup.entrants[seed].out == "dropped":
        raise Refusal("not_seated", "no_table")
    update.set_entrant(seed, replace(cup.entrants[seed], out=""))  # A no-show can be a mistake too.
    contest = cup.ties[own[-1]]
    assert contest.match is not None
    following = set(
        formats.dependents(cup.terms.format, len(cup.entrants), cup.fixtures, contest.fixture.key)
    )
    for index, other in enumerate(cup.ties):
        was_played = other.games or (other.match and other.places is not None)
        if other.fixture.key in following and (was_played or other.match in begun):
            raise Refusal("too_late", "dependent_begun", match=other.match)
        if other is contest or other.fixture.key in following:
            void_table(update, index)
    rest = _without(contest.places or (contest.fixture.players,), {seed, *cup.gone})
    by_lot = bool(_tied_at_the_cut(update, contest, ((seed,), *rest)))
    update.announce(
        "awarded",
        Awarded(player=cup.entrants[seed].player, match=contest.match, redrawn=len(following), by_lot=by_lot),
    )
    _settle(update, own[-1], _split_by_lot(update, contest, ((seed,), *rest)))
    update.change(ties=tuple(each for each in update.cup.ties if each.fixture.key not in following))


def void_table(update: CupUpdate, index: int) -> None:
    """Call off a contest's table, if it has one running."""
    contest = update.cup.ties[index]
    if contest.is_running and contest.match:
        update.send_to_table(contest.match, "void", Void(by_tournament=True))
        update.set_contest(index, replace(contest, is_running=False))


def finish(update: CupUpdate) -> None:
    """Pay the prizes, record each entrant's place and publish the secrets."""
    cup = update.cup
    table = formats.standings(cup.terms.format, len(cup.entrants), cup.fixtures, cup.gone)
    shares = prizes.prizes(cup.pot, cup.terms.prizes or prizes.default_percents(len(cup.entrants)), table)
    paid = {cup.entrants[seed].player: amount for seed, amount in shares.items()}
    for player, amount in paid.items():
        update.pay(player, amount, "prize")
    update.pay(None, cup.pot - sum(paid.values()), "unclaimed")
    for row in table:
        update.send_place(cup.entrants[row.seed].player, row.place)
    places = {cup.entrants[row.seed].player: row.place for row in table}
    hall, name = update.context.hall, update.context.ref.id
    update.facts.append(CupFinished(hall, update.now, name, cup.terms.game, True, len(cup.entrants), places))
    _announce_tables(update, [])
    update.change(phase="finished", paid=paid, needs_pairing=False)
    update.publish_secrets(TIE_BREAK_ROUND + 1)
    update.announce("finished")


def _mark_out(update: CupUpdate, seed: int, why: str) -> None:
    entrant = update.cup.entrants[seed]
    if not entrant.out:
        update.set_entrant(seed, replace(entrant, out=why))
        update.change(results=(*update.cup.results, OutLine(out=entrant.player, why=why)))


def _game_over(update: CupUpdate, index: int, places: Places, scores: dict[str, int] | None = None) -> None:
    """Count one game of a contest, which then is settled, or needs another game or a play-off."""
    contest = update.cup.ties[index]
    is_contested = sum(map(len, places)) > 1
    if contest.provisional is not None:
        refined = [
            part
            for place in contest.provisional
            for part in (places if set(place) >= set(contest.seats) else (place,))
        ]
        _settle(update, index, _split_by_lot(update, contest, _without(tuple(refined), update.cup.gone)))
        return
    if len(contest.fixture.players) == 2 and is_contested:
        contest = replace(contest, games=(*contest.games, places[0][0] if len(places[0]) == 1 else NO_WINNER))
        update.set_contest(index, contest)
        first, second = sorted(contest.fixture.players, key=lambda seed: -contest.games.count(seed))
        lead = contest.games.count(first) - contest.games.count(second)
        games_left = update.cup.terms.bestof - len(contest.games)
        if games_left > 0 and lead <= games_left:
            return
        places = ((first,), (second,)) if lead else ((first, second),)
    if tied := _tied_at_the_cut(update, contest, places):
        update.set_contest(index, replace(contest, provisional=places, seats=tied))
    else:
        by_games = {
            player: contest.games.count(seed)
            for seed, player in zip(contest.seats, update.cup.players(contest.seats), strict=True)
        }
        _settle(update, index, places, by_games if len(contest.games) > 1 else scores)


def _tied_at_the_cut(update: CupUpdate, contest: Contest, places: Places) -> tuple[int, ...]:
    """Those whose tie would decide who goes on."""
    cut, ahead = formats.advancing(update.cup.terms.format, contest.fixture, update.cup.fixtures), 0
    for place in places:
        if cut and ahead < cut < ahead + len(place):
            return place
        ahead += len(place)
    return ()


def _split_by_lot(update: CupUpdate, contest: Contest, places: Places) -> Places:
    """The same places, with a tie that decides who goes on broken by lot."""
    tied = _tied_at_the_cut(update, contest, places)
    apart = [(seed,) for seed in update.draws(TIE_BREAK_ROUND, contest.fixture.key).shuffled(sorted(tied))]
    return tuple(part for place in places for part in (apart if place == tied else [place]))


def _settle(update: CupUpdate, index: int, places: Places, scores: dict[str, int] | None = None) -> None:
    """Give a contest its final places, and keep them for the next announcement."""
    cup = update.cup
    contest = replace(cup.ties[index], places=places, provisional=None)
    update.set_contest(index, contest)
    if sum(map(len, places)) > 1:
        line = PlacesLine(places=[cup.players(place) for place in places], scores=scores)
        update.change(results=(*cup.results, line))


def _without(places: Places, gone: Collection[int]) -> Places:
    return tuple(filter(None, (tuple(seed for seed in place if seed not in gone) for place in places)))


def _open_tables(update: CupUpdate) -> None:
    """Open a table for each contest that is neither settled nor being played."""
    new_tables: list[NewTableLine] = []
    for index, contest in enumerate(update.cup.ties):
        if contest.places is not None or contest.is_running:
            continue
        cup, seats = update.cup, tuple(seed for seed in contest.seats if seed not in update.cup.gone)
        match = table_id(update.context.ref.id, cup.tables_opened)
        copies = [cup.entrants[seed].private for seed in seats if cup.entrants[seed].private]
        args: Open = {
            "channel": match,
            "seconds": cup.terms.timeout,
            "players": cup.players(seats),
            "options": {**cup.terms.options, "timeout": cup.terms.timeout},
            "booking": {"tournament": update.context.ref.id, "home": cup.channel, "copies": copies},
        }
        secret = keyed(update.context.secrets.secret(TIE_BREAK_ROUND + 1), match)
        update.sends.append(
            Due(Move("open", args=args, creates=cup.terms.game, secret=secret), to=match_ref(match))
        )
        update.set_contest(index, replace(contest, match=match, is_running=True, seats=seats))
        update.change(tables_opened=cup.tables_opened + 1)
        new_tables.append(
            {
                "match": match,
                "players": cup.players(seats),
                "round": contest.fixture.round,
                "bracket": contest.fixture.bracket,
                "game": "playoff" if contest.provisional else len(contest.games) + 1,
            }
        )
    if new_tables:
        _announce_tables(update, new_tables)


def _announce_tables(update: CupUpdate, new_tables: Sequence[NewTableLine]) -> None:
    """Announce the latest results, then the new tables, whose clocks start once that message is out."""
    lines: list[NewsLine] = [*update.cup.results, *new_tables]
    update.change(results=())
    size = LINES_PER_NOTICE // max(map(line_length, lines), default=1)
    for first in range(0, len(lines), size):
        part = lines[first : first + size]
        matches = [line["match"] for line in part if "match" in line]
        start_clocks = Move("called", args=TablesCalled(matches=matches)) if matches else None
        update.announce("tables", TablesNews(lines=part), then=start_clocks)
