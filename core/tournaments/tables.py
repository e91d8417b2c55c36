"""Opening and closing a tournament's tables, and telling the channel of them."""

from collections.abc import Sequence

from core.frozen import replace
from core.machines.chance import keyed
from core.machines.ids import table_id
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal
from core.matches.bookings import POSTPONE
from core.matches.match import match_ref
from core.matches.moves import BookingTerms, Open, Postpone, Void
from core.tournaments.cup import Contest, Cup
from core.tournaments.events import NewsLine, NewTableLine, Postponed, TablesNews, line_length
from core.tournaments.moves import PostponeTable, TablesCalled
from core.tournaments.update import TIE_BREAK_ROUND, CupUpdate

LINES_PER_NOTICE = 16
LONGEST_POSTPONEMENT = 14 * 86400


def running_at(cup: Cup, match: str) -> int:
    """The index of the contest being played at a table. One that has been replaced or voided is refused."""
    for index, contest in enumerate(cup.ties):
        if contest.is_running and contest.match == match:
            return index
    raise Refusal("no_such_match", id=match)


def open_ready(update: CupUpdate) -> list[NewTableLine]:
    """Open a table for each contest that is neither settled nor being played."""
    waiting = [n for n, each in enumerate(update.cup.ties) if each.places is None and not each.is_running]
    gone = update.cup.gone
    return [_open(update, index, gone) for index in waiting]


def void(update: CupUpdate, index: int) -> None:
    """Call off a contest's table, if it has one running."""
    contest = update.cup.ties[index]
    if contest.is_running and contest.match:
        update.send_to_table(contest.match, "void", Void(by_tournament=True))
        update.set_contest(index, replace(contest, is_running=False))


def postpone(update: CupUpdate, args: PostponeTable, by: str) -> None:
    cup, match, seconds = update.cup, args["match"], args["seconds"]
    if cup.is_arena:
        raise Refusal("wrong_phase", "arena_postpone")
    if not 0 < seconds <= LONGEST_POSTPONEMENT:
        raise Refusal("out_of_range", "duration", option="by", least=1, most=LONGEST_POSTPONEMENT)
    seats = next((each.seats for each in cup.ties if each.is_running and each.match == match), None)
    if seats is None:
        raise Refusal("no_such_match", "not_open")
    update.sends.append(Due(Move(POSTPONE, args=Postpone(seconds=seconds)), to=match_ref(match)))
    update.announce("postponed", Postponed(by=by, match=match, players=cup.players(seats), seconds=seconds))


def announce(update: CupUpdate, new_tables: Sequence[NewTableLine] = ()) -> None:
    """Announce the latest results, then the new tables, whose clocks start once that message is out."""
    lines: list[NewsLine] = [*update.cup.results, *new_tables]
    update.change(results=(), results_since=None)
    size = LINES_PER_NOTICE // max(map(line_length, lines), default=1)
    for first in range(0, len(lines), size):
        part = lines[first : first + size]
        matches = [line["match"] for line in part if "match" in line]
        start_clocks = Move("called", args=TablesCalled(matches=matches)) if matches else None
        update.announce("tables", TablesNews(lines=part), then=start_clocks)


def _open(update: CupUpdate, index: int, gone: set[int]) -> NewTableLine:
    cup, contest = update.cup, update.cup.ties[index]
    seats = tuple(seed for seed in contest.seats if seed not in gone)
    match = table_id(update.context.ref.id, cup.tables_opened)
    args: Open = {
        "channel": "" if cup.is_arena else match,
        "seconds": cup.terms.timeout,
        "players": cup.players(seats),
        "options": {**cup.terms.options, "timeout": cup.terms.timeout},
        "booking": _booking(update, contest, seats),
    }
    secret = keyed(update.context.secrets.secret(TIE_BREAK_ROUND + 1), match)
    opening = Move("open", args=args, creates=cup.terms.game, secret=secret)
    update.sends.append(Due(opening, to=match_ref(match)))
    update.set_contest(index, replace(contest, match=match, is_running=True, seats=seats))
    update.change(tables_opened=cup.tables_opened + 1)
    return {
        "match": match,
        "players": cup.players(seats),
        "round": contest.fixture.round,
        "bracket": contest.fixture.bracket,
        "game": "playoff" if contest.provisional else len(contest.games) + 1,
    }


def _booking(update: CupUpdate, contest: Contest, seats: Sequence[int]) -> BookingTerms:
    cup = update.cup
    channels = (cup.entrants[seed].direct if cup.is_arena else cup.entrants[seed].private for seed in seats)
    booking = BookingTerms(
        tournament=update.context.ref.id, home=cup.channel, copies=list(filter(None, channels))
    )
    if not cup.has_first_rules:
        booking["waits_for_call"], booking["in_arena"] = True, cup.is_arena
    if cup.terms.format == "swiss" and cup.terms.every:  # The whole next round waits for this table.
        booking["away_limit"] = cup.round_opens(contest.fixture.round + 1)
    return booking
