"""How many days running a member has collected their daily chips."""

from dataclasses import dataclass

from core.frozen import frozen
from core.machines.machine import Fact

GRACE_DAYS = 7  # One missed day in so many does not break a streak.
BONUS_DAYS = 7


@frozen
class Streak:
    """`last_day` and `missed_day` are dates in the hall's zone, as ordinals."""

    days: int = 0
    last_day: int = 0
    missed_day: int = 0

    def after(self, day: int) -> "Streak":
        """The streak once they have collected on this day."""
        gap = day - self.last_day
        if gap <= 0:  # A day of 25 hours, or the hall has changed its zone.
            return self
        if gap == 1:
            return Streak(self.days + 1, day, self.missed_day)
        if gap == 2 and day - 1 - self.missed_day >= GRACE_DAYS:
            return Streak(self.days + 1, day, day - 1)
        return Streak(1, day)

    def merged(self, other: "Streak") -> "Streak":
        """Of two linked members' streaks, the longer of those that can still go on."""
        tomorrow = max(self.last_day, other.last_day) + 1
        return max(self, other, key=lambda each: (each.after(tomorrow).days, each.last_day))


@dataclass(frozen=True)
class Collected(Fact):
    """A member has collected their daily chips."""

    hall: str
    player: str
    streak: Streak
