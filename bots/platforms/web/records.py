"""Checking a record for a visitor, and handing it over."""

from collections.abc import Callable
from typing import Any

from aiohttp import web

from bots.dispatch.costly import Payer
from bots.dispatch.refusals import refusal_text
from bots.gamekit.verification import CheckedRecord, check_record, offline_line, round_lines, verdict_line
from bots.platforms.web.responses import cacheable
from bots.platforms.web.spectator import SERVICES, PageError
from bots.platforms.web.throttle import Throttled, Turn
from bots.presentation.cards import Card
from bots.presentation.text import Text
from core.engine.journal import Snapshot
from core.machines.refusals import Refusal

TURN = web.RequestKey("turn", Turn)
VISITORS = "the site"  # They share one hall's allowance of costly answers, and use none of any real hall's.
BUSY_SECONDS = 60
ROUNDS_LISTED = 60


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


def fairness_values(checked: CheckedRecord, round_name: Callable[[int], Text]) -> dict[str, Any]:
    """What a fairness page says of a record: the verdict, and the latest rounds' commitments and secrets."""
    return {
        "about": verdict_line(checked),
        "offline": offline_line(checked.filename),
        "rounds": [Card(round_lines(each, round_name)) for each in checked.rounds[-ROUNDS_LISTED:]],
        "has_earlier": len(checked.rounds) > ROUNDS_LISTED,
    }


def record_response(request: web.Request, checked: CheckedRecord, rev: int) -> web.Response:
    name, content = checked.file
    response = cacheable(request, content, "application/json", rev)
    if name != checked.filename:
        response.headers["Content-Encoding"] = "gzip"
    response.headers["Content-Disposition"] = f'attachment; filename="{checked.filename}"'
    return response
