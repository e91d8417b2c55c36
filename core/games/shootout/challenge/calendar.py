"""What a hall keeps from one day's challenge to the next: which day it is, and its streak."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.api import Context, Due, Machine, Move, Refusal, Step
from core.games.shootout.challenge.refs import CALENDAR, DAY, calendar_ref, day_ref
from core.games.shootout.challenge.views import CalendarView, Joins, Merge, NewDay, OpenDay, Played, Streak

ONE_DAY = timedelta(days=1)


def new_day(now: int, timezone: str, latest: str | None) -> NewDay:
    """Today or, where a change of time zone has brought a date round again, the day after the `latest`."""
    zone = ZoneInfo(timezone)
    day = datetime.fromtimestamp(now, zone).date()
    if latest:
        day = max(day, date.fromisoformat(latest) + ONE_DAY)
    midnight = datetime.combine(day + ONE_DAY, time(), zone)
    # Where clocks go back across midnight it comes twice, and the first may have passed.
    ends_at = next(at for fold in (0, 1) if (at := int(midnight.replace(fold=fold).timestamp())) > now)
    return NewDay(day=day.isoformat(), endsAt=ends_at)


@dataclass(frozen=True, slots=True)
class Calendar:
    day: str | None = None
    ends_at: int = 0
    played: tuple[int, int] | None = None  # The latest streak's first and last days, as ordinals.


class CalendarMachine(Machine[Calendar]):
    """Opens a day when someone first asks for it, so a hall that never plays costs nothing."""

    name = CALENDAR
    state_type = Calendar
    sealed = True

    def apply(self, state: Calendar | None, move: Move, context: Context) -> Step[Calendar]:
        calendar = state or Calendar()
        match move.name:
            case "open":
                return _open(calendar, move.read(NewDay), context)
            case "played":
                return Step(_with_days(calendar, move.read(Played)))
            case "join":
                return Step(calendar, sends=_joining(calendar, move, context))
            case "merge":
                return _merge(calendar, move.read(Merge), context)
            case "adopt":
                return Step(calendar, sends=_to_today(calendar, move, context))
        raise Refusal("unknown_command")

    def view(self, state: Calendar, viewer: str | None) -> CalendarView:
        return CalendarView(day=state.day, endsAt=state.ends_at)


def _open(calendar: Calendar, new: NewDay, context: Context) -> Step[Calendar]:
    """Open a day, unless someone else just has."""
    if context.now < calendar.ends_at or new["day"] <= (calendar.day or ""):
        return Step(calendar)
    opened = replace(calendar, day=new["day"], ends_at=new["endsAt"])
    args = OpenDay(**new, **_streak_on(new["day"], calendar), previous=calendar.day)
    move = Move("open", args=args, creates=DAY, secret=context.secrets.secret(_ordinal(new["day"])))
    return Step(opened, sends=[Due(move, to=day_ref(context.hall, new["day"]))])


def _joining(calendar: Calendar, move: Move, context: Context) -> list[Due]:
    """Take the streak, and today's kicks, to the hall that this one has joined."""
    args, played = move.read(Joins), calendar.played
    hand_over = _to_today(calendar, replace(move, name="hand_over"), context)
    merge = Merge(
        played=Played(first=played[0], last=played[1]) if played else None,
        opening=args["opening"] if hand_over else None,
    )
    # A secret cannot come with the pairing, whose journal is not encrypted. No day has the number 0.
    merging = Move("merge", args=merge, creates=CALENDAR, secret=context.secrets.secret(0))
    return [Due(merging, to=calendar_ref(args["hall"]), hall=args["hall"]), *hand_over]


def _merge(calendar: Calendar, args: Merge, context: Context) -> Step[Calendar]:
    calendar = _with_days(calendar, args["played"]) if args["played"] else calendar
    if calendar.day and context.now < calendar.ends_at:
        streak = Move("streak", args=_streak_on(calendar.day, calendar))
        return Step(calendar, sends=_to_today(calendar, streak, context))
    return _open(calendar, args["opening"], context) if args["opening"] else Step(calendar)


def _to_today(calendar: Calendar, move: Move, context: Context) -> list[Due]:
    if calendar.day is None or context.now >= calendar.ends_at:
        return []
    return [Due(move, to=day_ref(context.hall, calendar.day))]


def _with_days(calendar: Calendar, days: Played) -> Calendar:
    """Two runs of days make one if they meet. Otherwise the later is the streak."""
    new = days["first"], days["last"]
    earlier, later = sorted([calendar.played or new, new])
    meet = later[0] <= earlier[1] + 1
    return replace(calendar, played=(earlier[0], max(earlier[1], later[1])) if meet else later)


def _streak_on(day: str, calendar: Calendar) -> Streak:
    """A streak that ran until yesterday is still alive."""
    today, (first, last) = _ordinal(day), calendar.played or (0, 0)
    length = max(0, min(last, today) - first + 1) if last >= today - 1 else 0
    return Streak(streak=length, isPlayed=first <= today <= last)


def _ordinal(day: str) -> int:
    return date.fromisoformat(day).toordinal()
