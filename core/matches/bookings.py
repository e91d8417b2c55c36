"""What is different at a tournament's table: its first clock, pauses, no-shows and the report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.machines.machine import EXTEND, RESEED, Due, Move, Notice, Ref
from core.machines.refusals import Refusal
from core.matches.game import Game
from core.matches.moves import BookingTerms, Hold, Result
from core.matches.seating import Booking, Seating
from core.matches.table import Table

FIRST_DEADLINE_SECONDS = 300
CALL_SECONDS = 600  # The longest that a clock waits for the call to its players.
OWN_MOVES = ("start_clock", "hold")
WHILE_PAUSED = (*OWN_MOVES, "void", EXTEND, RESEED)


def book(table: Table, args: BookingTerms, seconds: int) -> None:
    current = table.seating.round
    first_seconds = max(seconds, FIRST_DEADLINE_SECONDS)
    table.set_booking(
        Booking(
            args["tournament"],
            args["home"],
            tuple(args["copies"]),
            first_seconds,
            current.number if current else None,
        )
    )
    table.set_clock(CALL_SECONDS + first_seconds)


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
    judged = booking.lapses + 1 >= rules.no_show_deadlines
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


def routed(seating: Seating, notices: list[Notice]) -> list[Notice]:
    """A table's notices as they go out.

    A tournament's go to its own side room, and to each private chat that it is played in.
    """
    if seating.booking is None:
        return notices if seating.channel else []
    aside = [replace(notice, beside=seating.booking.home) for notice in notices]
    return [*aside, *(replace(notice, channel=copy) for copy in seating.booking.copies for notice in notices)]
