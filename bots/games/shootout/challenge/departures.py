"""How today's kicks and the hall's streak follow people through exports, erasure, linking and pairing.

Each move has a time, and so a transaction of its own: a day that has just closed can refuse it harmlessly.
"""

from bots.api import Call, Due, Fields, Move
from bots.api.extras import Membership
from bots.games.shootout.challenge.days import calendar_of, day_view, running_day
from core.games.shootout.challenge.calendar import new_day
from core.games.shootout.challenge.refs import calendar_ref, day_ref
from core.games.shootout.challenge.views import Joins, Leaves


async def export(call: Call, member: Membership) -> Fields:
    """Their kicks at the latest keeper. Those of every day are among their moves."""
    latest = (await calendar_of(call, member.hall))["day"]
    view = await day_view(call, latest, member.hall, member.player) if latest else None
    return {"challenge": {"day": view["day"], "kicks": view["own"]}} if view and view["own"] else {}


async def on_erasure(call: Call, member: Membership) -> list[Due]:
    return await on_linking(call, member, None)


async def on_linking(call: Call, member: Membership, heir: str | None) -> list[Due]:
    view = await running_day(call, member.hall, member.player)
    if not (view and view["own"]):
        return []
    move = Move("leave", args=Leaves(player=member.player, heir=heir))
    return [Due(move, call.now, day_ref(member.hall, view["day"]), hall=member.hall)]


async def on_pairing(call: Call, host: str) -> list[Due]:
    if (await calendar_of(call, call.hall))["day"] is None:
        return []
    timezone, latest = (await call.settings_of(host)).timezone, (await calendar_of(call, host))["day"]
    move = Move("join", args=Joins(hall=host, opening=new_day(call.now, timezone, latest)))
    return [Due(move, call.now, calendar_ref(call.hall), hall=call.hall)]
