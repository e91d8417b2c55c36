"""A match as it stands, its replay, and the check that it was fair."""

from dataclasses import replace
from typing import Any

from aiohttp import web

from bots.dispatch.costly import Payer
from bots.dispatch.refusals import refusal_text
from bots.gamekit.news import match_card
from bots.gamekit.verification import CheckedRecord, check_record, fairness_lines
from bots.platforms.web.responses import cacheable, page, picture
from bots.platforms.web.spectator import ID, PageError, PublicMatch
from bots.platforms.web.throttle import Throttled, Turn
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Joined, Text, msg
from core.machines.refusals import Refusal

ROUNDS_LISTED = 60
TURN = web.RequestKey("turn", Turn)
VISITORS = "the site"  # They share one hall's allowance of costly answers, and use none of any real hall's.
BUSY_SECONDS = 60
MATCH = f"/game/{{id:{ID}}}"
STEP = f"{MATCH}/replay/{{turn:[0-9]{{1,9}}}}/{{step:[0-9]{{1,9}}}}"
routes = web.RouteTableDef()


@routes.get(MATCH)
async def match_page(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    card = match_card(match.view, match.game)
    if card.title:  # It changes with every move, and the page is named after the match.
        card = replace(card, title=None, lines=[Bold(card.title), *card.lines], brief=card.summary)
    preview = card.picture and f"{card.page}/picture.png?rev={match.view['rev']}"
    return await _page(
        request, "match.html", match, card, card.summary, preview=preview, paused=match.is_paused
    )


@routes.get(f"{MATCH}/picture.png")
async def match_picture(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    return await picture(request, match.spectator, match_card(match.view, match.game), match.view["rev"])


@routes.get(STEP)
async def replay(request: web.Request) -> web.Response:
    match, turn, step, cards = await _step(request)
    card, base = cards[step - 1], f"/game/{match.view['id']}/replay"
    earlier = (
        (turn, step - 1) if step > 1 else (turn - 1, len(await match.steps(turn - 1))) if turn > 1 else None
    )
    later = (turn, step + 1) if step < len(cards) else (turn + 1, 1) if turn < match.rounds else None
    where: list[Text] = [match.game.round_name(turn)]
    where += [msg("step {step} of {steps}", step=step, steps=len(cards))] if len(cards) > 1 else []
    return await _page(
        request,
        "replay.html",
        match,
        card,
        card.summary,
        preview=card.picture and f"{base}/{turn}/{step}/picture.png",
        where=Joined(where, " · "),
        earlier=earlier and f"{base}/{earlier[0]}/{earlier[1]}",
        later=later and f"{base}/{later[0]}/{later[1]}",
        turn=turn,
    )


@routes.get(f"{STEP}/picture.png")
async def replay_picture(request: web.Request) -> web.Response:
    match, _, step, cards = await _step(request)
    return await picture(request, match.spectator, cards[step - 1], match.view["rev"])


@routes.get(f"{MATCH}/fairness")
async def fairness(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    checked = await _checked(request, match)
    verdict, *rest = fairness_lines(checked, checked.rounds[-ROUNDS_LISTED:], match.game, checked.filename)
    card = Card(
        [verdict, *rest[-1:], "", *rest[:-1]],
        msg("Fairness of {match}", match=match.view["id"]),
        data=match.view,
    )
    return await _page(request, "fairness.html", match, card, verdict)


@routes.get(f"{MATCH}/record.json")
async def record(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    checked = await _checked(request, match)
    name, content = checked.file
    response = cacheable(request, content, "application/json", match.view["rev"])
    if name != checked.filename:
        response.headers["Content-Encoding"] = "gzip"
    response.headers["Content-Disposition"] = f'attachment; filename="{checked.filename}"'
    return response


async def _checked(request: web.Request, match: PublicMatch) -> CheckedRecord:
    services, turn = match.spectator.services, request[TURN]
    try:
        async with turn.set_aside():
            return await check_record(services, match.snapshot, Payer(turn.client, VISITORS))
    except Refusal as refusal:
        if refusal.code != "slow_down":
            raise PageError(422, refusal.code, refusal_text(refusal)) from None
        now = services.clock.now()
        raise Throttled(refusal.details.get("at", now + BUSY_SECONDS) - now) from None


async def _step(request: web.Request) -> tuple[PublicMatch, int, int, list[Card]]:
    """The match, turn and step that the path names, and the cards of all that turn's steps."""
    match = await PublicMatch.at(request)
    turn, step = match.turn(request), int(request.match_info["step"])
    cards = await match.steps(turn)
    if not 1 <= step <= len(cards):
        raise web.HTTPNotFound
    return match, turn, step, cards


async def _page(
    request: web.Request,
    template: str,
    match: PublicMatch,
    card: Card,
    about: Text,
    turn: int = 0,
    **values: Any,
) -> web.Response:
    """A page about a match. It links to the turns around `turn`, or else to the latest."""
    view, around = match.view, turn or match.rounds
    first = max(1, min(around - ROUNDS_LISTED // 2, match.rounds - ROUNDS_LISTED + 1))
    return page(
        request,
        template,
        match.spectator,
        await match.spectator.words(card),
        title=card.title or Joined([match.game.title, view["id"]], " "),
        about=about,
        card=card,
        view=view,
        rev=view["rev"],
        game=match.game,
        turn=turn,
        turns=range(first, min(match.rounds + 1, first + ROUNDS_LISTED)),
        **values,
    )
