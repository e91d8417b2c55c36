"""A match as it stands, its replay, and the check that it was fair."""

from dataclasses import replace
from typing import Any

from aiohttp import web

from bots.gamekit.news import match_card
from bots.gamekit.verification import fairness_lines
from bots.platforms.web.records import checked_record, record_response
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, PublicMatch
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Joined, Text, msg

ROUNDS_LISTED = 60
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
    # A mode may have rules of its own, which its card's button then names.
    topics = (
        button.options.get("topic") for row in card.buttons for button in row if button.command == "help"
    )
    topic = next(filter(None, topics), match.game.name)
    return await _page(
        request, "match.html", match, card, card.summary, preview=preview, paused=match.is_paused, topic=topic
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
    checked = await checked_record(request, match.snapshot)
    verdict, *rest = fairness_lines(
        checked, checked.rounds[-ROUNDS_LISTED:], match.game.round_name, checked.filename
    )
    card = Card(
        [verdict, *rest[-1:], "", *rest[:-1]],
        msg("Fairness of {match}", match=match.view["id"]),
        data=match.view,
    )
    return await _page(request, "fairness.html", match, card, verdict)


@routes.get(f"{MATCH}/record.json")
async def record(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    return record_response(request, await checked_record(request, match.snapshot), match.view["rev"])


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
