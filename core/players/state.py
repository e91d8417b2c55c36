"""A member's state: one player's standing in one hall, and what may be seen of it."""

from dataclasses import field
from typing import NotRequired

from core.frozen import frozen
from core.machines.machine import Ref
from core.machines.refusals import Refusal
from core.players.careers import Career, CareerView
from core.players.ratings import Rating
from core.players.streaks import Streak

HOSTING = "/host"  # After a match's id, among a member's seats: a standing table of theirs.


def member_ref(hall: str, player: str) -> Ref:
    return Ref("member", f"{hall}.{player}")


@frozen
class Turn:
    """The last time that a match asked for their move.

    From `merge_from` on, a slow match's reminder may be part of another's.
    """

    round: int | None
    channel: str
    merge_from: int | None
    reminded: bool = False


@frozen
class Member:
    """One player in one hall. Each part of the member machine keeps its own fields."""

    player: str
    since: int
    daily_at: int = 0
    seats: dict[str, str] = field(
        default_factory=dict
    )  # By running match: its game, if it bars another table.
    points: dict[str, int] = field(default_factory=dict)
    played: dict[str, int] = field(default_factory=dict)
    ratings: dict[str, Rating] = field(default_factory=dict)
    career: Career = field(default_factory=Career)
    notify: str = "channel"
    private_channel: str = ""
    turns: dict[str, Turn] = field(default_factory=dict)
    entries: int = 0  # Tournaments entered.
    absences: tuple[tuple[int, int], ...] = ()  # When each of their recent times away began and ends.
    away_count: int = 0  # Of their goings and returns.
    heir: str | None = None  # Once they are linked away or erased, the account that their chips go to.
    streak: Streak = field(default_factory=Streak)

    @property
    def away_until(self) -> int:
        """When their latest time away ends, or ended."""
        return max((end for _, end in self.absences), default=0)


class MemberView(CareerView):
    addr: str
    since: int
    dailyAt: int
    points: dict[str, int]
    played: dict[str, int]
    notify: str
    ratings: dict[str, int]
    # Only in their own view:
    seats: NotRequired[list[str]]
    entries: NotRequired[int]
    privateChannel: NotRequired[str]
    streak: NotRequired[int]  # In days, as of their last daily chips.
    away: NotRequired[list[list[int]]]  # When each recent time away began and ends.
    rev: NotRequired[int]  # The engine adds it.


def member_view(member: Member, viewer: str | None) -> MemberView:
    career = member.career.view()
    view: MemberView = {
        "addr": member.player,
        "since": member.since,
        "dailyAt": member.daily_at,
        "points": member.points,
        "played": member.played,
        "notify": member.notify,
        "ratings": {game: rating.shown for game, rating in member.ratings.items()},
        "records": career["records"],
        "tallies": career["tallies"],
        "tournaments": career["tournaments"],
    }
    if viewer == member.player:
        view["seats"], view["entries"] = list(member.seats), member.entries
        view["privateChannel"], view["streak"] = member.private_channel, member.streak.days
        view["away"] = [list(each) for each in member.absences]
    return view


def require_active(member: Member) -> None:
    """Refuse a member's own move once they have been linked away or erased."""
    if member.heir:
        raise Refusal("try_again", "retired")
