"""Where the challenge's commands get their views, with their types."""

from bots.api import Call, typed
from core.games.shootout.challenge.refs import calendar_ref, day_ref
from core.games.shootout.challenge.views import CalendarView, DayView


async def calendar_of(call: Call, hall: str) -> CalendarView:
    view = await call.view(calendar_ref(hall), hall=hall)
    return typed(CalendarView, view) if view else CalendarView(day=None, endsAt=0)


async def day_view(
    call: Call, day: str, hall: str | None = None, player: str | None = None
) -> DayView | None:
    """A day, if it had a keeper, as the caller sees it in their hall, or else as this player of that hall."""
    view = await call.view(day_ref(hall or call.hall, day), hall=hall, viewer=player)
    return typed(DayView, view) if view else None


async def running_day(call: Call, hall: str, player: str) -> DayView | None:
    """Today as this player sees it, if anyone has opened it."""
    calendar = await calendar_of(call, hall)
    return (
        await day_view(call, calendar["day"] or "", hall, player) if call.now < calendar["endsAt"] else None
    )
