"""The matches and tournaments that a member is in, and the limits on them."""

from typing import NotRequired, TypedDict

from core.frozen import replace
from core.machines.machine import Context, Move, Step
from core.machines.refusals import Refusal
from core.players import away
from core.players.records import with_points
from core.players.state import HOSTING, Member, require_active


class Sit(TypedDict):
    match: str
    only: str  # The game, if it allows one table at a time.
    limit: int | None  # On running matches.
    booked: NotRequired[bool]  # A tournament has seated them.


class Stand(TypedDict):
    match: str
    # Only in journals from before points came with `Scored`:
    game: NotRequired[str]
    points: NotRequired[int]


def sit(member: Member, move: Move, context: Context) -> Step[Member]:
    """Take a seat. A tournament's is never refused, as that would undo the result that led to it."""
    args = move.read(Sit)
    match, only, limit = args["match"], args["only"], args["limit"]
    is_booked = args.get("booked", limit is None)  # In older journals, only such a seat had no limit.
    if not is_booked:
        require_active(member)
    for other, game in member.seats.items():
        if only and game == only:
            raise Refusal("already_seated", "elsewhere", match=other)
    # Hosted pots may never end, so they are counted apart from seats.
    alike = [other for other in member.seats if other.endswith(HOSTING) == match.endswith(HOSTING)]
    if limit is not None and len(alike) >= limit:
        raise Refusal("not_allowed", "too_many_matches", most=limit)
    step = away.on_sitting(member, match, context.now, is_booked=is_booked)
    return replace(step, state=replace(step.state, seats={**member.seats, match: only}))


def stand(member: Member, move: Move, context: Context) -> Step[Member]:
    args = move.read(Stand)
    seats = {other: only for other, only in member.seats.items() if other != args["match"]}
    turns = {other: turn for other, turn in member.turns.items() if other != args["match"]}
    return Step(
        with_points(replace(member, seats=seats, turns=turns), args.get("game", ""), args.get("points", 0))
    )


def enter(member: Member, move: Move, context: Context) -> Step[Member]:
    """Count a tournament entered, so that a link which was decided before it is refused."""
    require_active(member)
    return Step(replace(member, entries=member.entries + 1))
