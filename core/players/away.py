"""A member's time away, which stops their clocks at slow tables, and how much of it they may take."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypedDict

from core.frozen import replace
from core.machines.machine import Context, Due, Event, Move, Ref, Step
from core.machines.refusals import Refusal, whole_number
from core.players.state import HOSTING, Member, require_active

AWAY = ":away"  # A table's move, and its event. The colon keeps them from any game's.
MOST_SECONDS, WINDOW_SECONDS = 14 * 86400, 90 * 86400


class GoAway(TypedDict):
    seconds: int  # With 0, they come back.


class WentAway(TypedDict):
    until: int  # 0, if they have come back.
    left: int  # Seconds of their allowance.


class TableAway(TypedDict):
    player: str
    until: int
    count: int


class Back(TypedDict):
    count: int


def seconds_left(absences: Sequence[tuple[int, int]], start: int) -> int:
    """The longest time away from `start` that keeps within the allowance."""

    def in_window(seconds: int) -> int:
        since = start + seconds - WINDOW_SECONDS
        return seconds + sum(max(0, min(end, start) - max(began, since)) for began, end in absences)

    return max(0, bisect_right(range(MOST_SECONDS + 1), MOST_SECONDS, key=in_window) - 1)


def go(member: Member, move: Move, context: Context) -> Step[Member]:
    """Go away from now, in place of any time that was left, or come back."""
    require_active(member)
    now, seconds = context.now, whole_number("lasts", move.read(GoAway)["seconds"], 0, MOST_SECONDS)
    if not seconds and member.away_until <= now:
        raise Refusal("wrong_phase", "not_away")
    if seconds > (left := seconds_left(member.absences, now)):
        raise Refusal("out_of_range", "away", left=left)
    step = _away_until(member, now + seconds, now)
    went = WentAway(until=seconds and now + seconds, left=seconds_left(step.state.absences, now + seconds))
    return replace(step, events=[Event("went_away", went)])


def back(member: Member, move: Move, context: Context) -> Step[Member]:
    """End their time away, because they have moved at a table."""
    if move.read(Back)["count"] != member.away_count or member.away_until <= context.now:
        raise Refusal("too_late")
    return _away_until(member, context.now, context.now)


def on_sitting(member: Member, match: str, now: int, *, is_booked: bool) -> Step[Member]:
    """Tell a table that a tournament has seated them at that they are away. Any other seat ends that."""
    if member.away_until <= now:
        return Step(member)
    return Step(member, sends=[_tell(member, match, now)]) if is_booked else _away_until(member, now, now)


def _away_until(member: Member, until: int, now: int) -> Step[Member]:
    past = [(began, min(end, now)) for began, end in member.absences if end > now - WINDOW_SECONDS]
    absences = tuple((began, end) for began, end in (*past, (now, until)) if end > began)
    member = replace(member, absences=absences, away_count=member.away_count + 1)
    seats = [match for match in member.seats if not match.endswith(HOSTING)]
    return Step(member, sends=[_tell(member, match, now) for match in seats])


def _tell(member: Member, match: str, now: int) -> Due:
    """It has its own transaction, so that a table that has just ended cannot refuse the whole move."""
    args = TableAway(player=member.player, until=member.away_until, count=member.away_count)
    return Due(Move(AWAY, args=args), at=now, to=Ref("match", match))
