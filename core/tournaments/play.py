"""A running tournament that has a draw: its next tables, their results, and players who drop out."""

from collections.abc import Collection, Sequence

from core.frozen import replace
from core.matches.moves import Result
from core.matches.telling import SLOW_SECONDS
from core.tournaments import draw, ending, formats, tables
from core.tournaments.cup import Contest
from core.tournaments.events import ByeLine, ForgivenLine, OutLine, PlacesLine, WalkoverLine
from core.tournaments.fixtures import Fixture, Places
from core.tournaments.update import TIE_BREAK_ROUND, CupUpdate

NO_WINNER = -1
GATHER_SECONDS = 120  # The longest that a quick event's result waits to share a message.


def advance(update: CupUpdate) -> None:
    """Add the fixtures and open the tables that are ready, and finish if nothing is left."""
    if update.cup.phase == "running":
        _draw_and_open(update)
    if update.cup.phase in ("running", "paused") and not update.cup.has_first_rules:
        _tell_or_wait(update)


def _draw_and_open(update: CupUpdate) -> None:
    if update.cup.terms.format == "swiss":  # Pairing is slow, so it comes back as a move of its own.
        update.change(needs_pairing=all(contest.places is not None for contest in update.cup.ties))
    else:
        while fixtures := draw.next_fixtures(update.cup, update.now):
            add_fixtures(update, fixtures)
        if all(each.places is not None for each in update.cup.ties) and not draw.still_to_come(update.cup):
            ending.finish(update)
            return
    if new_tables := tables.open_ready(update):
        tables.announce(update, new_tables)


def _tell_or_wait(update: CupUpdate) -> None:
    """Tell the results that should wait no longer, and note when to look again."""
    cup = update.cup
    moments = [draw.next_round_at(cup)] if draw.has_calendar(cup) else []
    if cup.results:
        since = cup.results_since or update.now
        is_slow = cup.terms.every or cup.terms.timeout >= SLOW_SECONDS or cup.phase == "paused"
        if is_slow or update.now >= since + GATHER_SECONDS:
            tables.announce(update)
        else:
            update.change(results_since=since)
            moments.append(since + GATHER_SECONDS)
    update.change(wake_at=min(filter(None, moments), default=None))


def add_fixtures(update: CupUpdate, fixtures: Sequence[Fixture]) -> None:
    """Add a contest for each fixture. A bye is settled at once, as is one against someone who has gone."""
    cup, gone = update.cup, update.cup.gone
    contests = []
    for each in fixtures:
        left = tuple(seed for seed in each.players if seed not in gone)
        forfeited = tuple(seed for seed in each.players if seed in gone)
        contests.append(Contest(each, (left,) if len(left) == 1 else None, seats=left, forfeited=forfeited))
        if len(left) == 1:
            player = cup.players(left)[0]
            if not forfeited:
                update.add_result(ByeLine(bye=player))
            elif forfeited[0] not in draw.struck(update.cup):
                update.add_result(WalkoverLine(walkover=player))
    update.change(ties=(*cup.ties, *contests))


def take_result(update: CupUpdate, args: Result) -> None:
    """Apply a table's result."""
    cup, index = update.cup, tables.running_at(update.cup, args["match"])
    contest = replace(cup.ties[index], is_running=False)
    update.set_contest(index, contest)
    if args["placings"] is None:  # A manager voided it, so it is played again.
        return
    seeds = {cup.entrants[seed].player: seed for seed in contest.seats}
    absent = tuple(seeds[player] for player in args["absent"])
    if not cup.has_first_rules:
        update.set_contest(index, replace(contest, absent=(*contest.absent, *absent)))
    for seed in absent:
        _no_show(update, seed)
    placings = tuple(tuple(seeds[player] for player in place) for place in args["placings"])
    _game_over(update, index, without(placings, {*update.cup.gone, *absent}), args.get("scores"))
    for seed in absent if not cup.has_first_rules else ():
        if update.cup.entrants[seed].out:  # In a league they may have another table open.
            _forfeit_tables(update, seed)


def drop(update: CupUpdate, seed: int) -> None:
    """Take an entrant out, and settle any contest that this leaves with one player."""
    _mark_out(update, seed, "dropped")
    _forfeit_tables(update, seed)


def _forfeit_tables(update: CupUpdate, seed: int) -> None:
    for index, contest in enumerate(update.cup.ties):
        if contest.places is not None or seed not in contest.seats:
            continue
        left = tuple(each for each in contest.seats if each not in update.cup.gone)
        if len(left) < 2:
            if not update.cup.has_first_rules:
                update.set_contest(index, replace(contest, forfeited=(seed,)))
            tables.void(update, index)
            _game_over(update, index, without((left,), ()))
        elif not contest.is_running:  # A heat that is being played goes on, and ignores how they did.
            update.set_contest(index, replace(contest, seats=left))


def _no_show(update: CupUpdate, seed: int) -> None:
    cup = update.cup
    left = -1 if cup.has_first_rules else cup.terms.absences - cup.no_shows(seed)
    if left < 0:
        _mark_out(update, seed, "no_show")
    else:
        update.add_result(ForgivenLine(forgiven=cup.entrants[seed].player, left=left))


def _mark_out(update: CupUpdate, seed: int, why: str) -> None:
    entrant = update.cup.entrants[seed]
    if not entrant.out:
        update.change_entrant(seed, out=why)
        update.add_result(OutLine(out=entrant.player, why=why))
        if seed in draw.struck(update.cup):
            update.add_result(OutLine(out=entrant.player, why="struck"))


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
        settle(update, index, split_by_lot(update, contest, without(tuple(refined), update.cup.gone)))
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
    if tied := tied_at_the_cut(update, contest, places):
        update.set_contest(index, replace(contest, provisional=places, seats=tied))
    else:
        by_games = {
            player: contest.games.count(seed)
            for seed, player in zip(contest.seats, update.cup.players(contest.seats), strict=True)
        }
        settle(update, index, places, by_games if len(contest.games) > 1 else scores)


def tied_at_the_cut(update: CupUpdate, contest: Contest, places: Places) -> tuple[int, ...]:
    """Those whose tie would decide who goes on."""
    cut, ahead = formats.advancing(update.cup.terms.format, contest.fixture, update.cup.fixtures), 0
    for place in places:
        if cut and ahead < cut < ahead + len(place):
            return place
        ahead += len(place)
    return ()


def split_by_lot(update: CupUpdate, contest: Contest, places: Places) -> Places:
    """The same places, with a tie that decides who goes on broken by lot."""
    tied = tied_at_the_cut(update, contest, places)
    apart = [(seed,) for seed in update.draws(TIE_BREAK_ROUND, contest.fixture.key).shuffled(sorted(tied))]
    return tuple(part for place in places for part in (apart if place == tied else [place]))


def settle(update: CupUpdate, index: int, places: Places, scores: dict[str, int] | None = None) -> None:
    """Give a contest its final places, and keep them for the next announcement."""
    cup = update.cup
    contest = replace(cup.ties[index], places=places, provisional=None)
    update.set_contest(index, contest)
    if sum(map(len, places)) > 1:
        update.add_result(PlacesLine(places=[cup.players(place) for place in places], scores=scores))
    elif places and cup.terms.every and draw.struck(update.cup).isdisjoint(contest.fixture.players):
        update.add_result(WalkoverLine(walkover=cup.players(places[0])[0]))  # No next table will show it.


def without(places: Places, gone: Collection[int]) -> Places:
    return tuple(filter(None, (tuple(seed for seed in place if seed not in gone) for place in places)))
