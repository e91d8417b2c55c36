"""Checking a record for a visitor, and handing it over."""

from aiohttp import web

from bots.dispatch.costly import Payer
from bots.dispatch.refusals import refusal_text
from bots.gamekit.verification import CheckedRecord, check_record
from bots.platforms.web.responses import cacheable
from bots.platforms.web.spectator import SERVICES, PageError
from bots.platforms.web.throttle import Throttled, Turn
from core.engine.journal import Snapshot
from core.machines.refusals import Refusal

TURN = web.RequestKey("turn", Turn)
VISITORS = "the site"  # They share one hall's allowance of costly answers, and use none of any real hall's.
BUSY_SECONDS = 60


async def checked_record(request: web.Request, snapshot: Snapshot) -> CheckedRecord:
    services, turn = request.app[SERVICES], request[TURN]
    try:
        async with turn.set_aside():
            return await check_record(services, snapshot, Payer(turn.client, VISITORS))
    except Refusal as refusal:
        if refusal.code != "slow_down":
            raise PageError(422, refusal.code, refusal_text(refusal)) from None
        now = services.clock.now()
        raise Throttled(refusal.details.get("at", now + BUSY_SECONDS) - now) from None


def record_response(request: web.Request, checked: CheckedRecord, rev: int) -> web.Response:
    name, content = checked.file
    response = cacheable(request, content, "application/json", rev)
    if name != checked.filename:
        response.headers["Content-Encoding"] = "gzip"
    response.headers["Content-Disposition"] = f'attachment; filename="{checked.filename}"'
    return response
