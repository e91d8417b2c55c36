"""What is different at a tournament's table: its first clock, pauses, no-shows and the report."""

from collections.abc import Sequence
from typing import Any

from core.frozen import replace
from core.machines.machine import EXTEND, RESEED, Due, Move, Notice, Ref
from core.machines.refusals import Refusal
from core.matches.game import Game
from core.matches.moves import BookingTerms, Hold, Postpone, Result
from core.matches.seating import Booking, Seating
from core.matches.table import Table
from core.players.away import AWAY

FIRST_DEADLINE_SECONDS, ARENA_FIRST_SECONDS = 300, 60
CALL_SECONDS = 600  # The longest that a clock waits for the call to its players.
POSTPONE = ":postpone"  # The colon keeps it from any game's moves.
OWN_MOVES = ("start_clock", "hold", POSTPONE)
WHILE_PAUSED = (*OWN_MOVES, "void", EXTEND, RESEED, AWAY)


def book(table: Table, args: BookingTerms, seconds: int) -> None:
    current, in_arena = table.seating.round, args.get("in_arena", False)
    booking = Booking(
        args["tournament"],
        args["home"],
        tuple(args["copies"]),
        ARENA_FIRST_SECONDS if in_arena else max(seconds, FIRST_DEADLINE_SECONDS),
        current.number if current else None,
        waits_for_call=args.get("waits_for_call", False),
        in_arena=in_arena,
        away_limit=args.get("away_limit"),
    )
    if not booking.waits_for_call:
        table.set_booking(booking)
        table.set_clock(CALL_SECONDS + booking.first_seconds)
        return
    # An arena calls nobody: each player's own copy of the card does. Other news waits for the real deadline.
    calls = len(booking.copies) if in_arena else 1
    table.set_booking(replace(booking, calls_left=calls, held_news=tuple(table.news) if calls else ()))
    table.news = [] if calls else table.news
    table.set_clock(booking.first_seconds)


def call_timer(seating: Seating) -> Due:
    """Starts the clock of a table whose calls have not gone out in time."""
    return Due(Move("start_clock", args={"all": True}), seating.created_at + CALL_SECONDS)


def keep_open(table: Table) -> bool:
    """Put back a deadline that has passed before the players were called. Returns whether it did."""
    clock = table.seating.countdown
    if not (table.seating.is_being_called and clock and table.now >= clock.deadline):
        return False
    _give_first_deadline(table)
    return True


def end_call_if_begun(table: Table, before: Seating) -> None:
    """Players who have played the first round without being called need no call."""
    booking, now, then = table.seating.booking, table.seating.round, before.round
    if booking and booking.calls_left and (now and now.number) != (then and then.number):
        table.set_booking(replace(booking, calls_left=0, held_news=()))


def _give_first_deadline(table: Table) -> None:
    booking, clock = table.seating.booking, table.seating.countdown
    assert booking is not None and clock is not None
    table.shift_clock(max(0, (booking.paused_at or table.now) + booking.first_seconds - clock.deadline))


def _called(table: Table, booking: Booking, *, is_last: bool) -> None:
    if not is_last:
        table.set_booking(replace(booking, calls_left=booking.calls_left - 1))
        return
    _give_first_deadline(table)
    table.news += booking.held_news
    table.set_booking(replace(booking, calls_left=0, held_news=()))


def note_move(table: Table, move: Move) -> None:
    booking = table.seating.booking
    if booking is None:
        return
    if booking.paused_at is not None and move.name not in WHILE_PAUSED:
        raise Refusal("wrong_phase", "cup_paused")
    if (
        move.actor
        and move.name != "claim"
        and move.actor not in booking.acted
        and table.seating.seat_of(move.actor)
    ):
        table.set_booking(replace(booking, acted=(*booking.acted, move.actor)))


def own_move(table: Table, move: Move) -> None:
    seating, booking = table.seating, table.seating.booking
    if booking is None or seating.countdown is None:
        raise Refusal("wrong_phase")
    if move.name == POSTPONE:
        table.shift_clock(move.read(Postpone)["seconds"])
        table.announce(POSTPONE, players=seating.people)
        return
    if move.name == "start_clock" and booking.waits_for_call:
        if not booking.calls_left:
            raise Refusal("too_late")
        _called(table, booking, is_last=booking.calls_left == 1 or "all" in move.args)
        return
    if move.name == "start_clock":
        in_first_round = not booking.lapses and booking.first_round == (
            seating.round.number if seating.round else None
        )
        if (
            not in_first_round
            or booking.paused_at
            or table.now + booking.first_seconds > seating.countdown.deadline
        ):
            raise Refusal("too_late")
        table.set_clock(booking.first_seconds)
        return
    args = move.read(Hold)
    if args["count"] <= booking.holds:  # Overtaken by a later pause or resume.
        raise Refusal("too_late")
    if booking.paused_at is not None:
        table.extend([[booking.paused_at, table.now]], announce=False)
    table.set_booking(replace(booking, holds=args["count"], paused_at=table.now if args["paused"] else None))


def lapse(table: Table, rules: Game[Any]) -> bool:
    """Count a deadline that has passed. Returns whether no-shows have left too few to go on."""
    booking = table.seating.booking
    if booking is None:
        return False
    absent = [player for player in table.seating.people if player not in booking.acted]
    judged = booking.in_arena or booking.lapses + 1 >= rules.no_show_deadlines
    table.set_booking(replace(booking, lapses=booking.lapses + 1, absent=tuple(absent) if judged else ()))
    return judged and bool(absent) and len(booking.acted) < 2


def report(table: Table, placings: list[list[str]], scores: Sequence[int] | None) -> Due:
    """The result for the tournament. The move that ends the table sends it, so it arrives exactly once."""
    seating = table.seating
    assert seating.booking is not None
    decided, by_player = None, None
    if seating.status == "finished":
        decided, by_player = placings, dict(zip(seating.people, scores, strict=True)) if scores else None
    elif seating.booking.absent:
        decided = [list(seating.booking.acted)]
    args: Result = {
        "match": table.id,
        "scores": by_player,
        "placings": decided,
        "absent": list(seating.booking.absent),
    }
    return Due(Move("result", args=args), at=table.now, to=Ref("tournament", seating.booking.tournament))


def routed(seating: Seating, notices: list[Notice], *, is_new: bool = False) -> list[Notice]:
    """A table's notices as they go out.

    A tournament's go to its own side room, and to each private chat that it is played in. An arena's has
    no side room.
    """
    if seating.booking is None:
        return notices if seating.channel else []
    if seating.booking.in_arena:
        then = Due(Move("start_clock")) if is_new else None
        return [replace(each, channel=copy, then=then) for copy in seating.booking.copies for each in notices]
    aside = [replace(notice, beside=seating.booking.home) for notice in notices]
    return [*aside, *(replace(notice, channel=copy) for copy in seating.booking.copies for notice in notices)]
