"""A match as it stands, its replay, and the check that it was fair."""

from typing import Any

from aiohttp import web

from bots.gamekit.card_parts import to_move
from bots.platforms.web.records import checked_record, fairness_values, record_response
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, PublicMatch, match_title
from bots.presentation.cards import Card
from bots.presentation.text import Joined, Text, When, Who, msg
from core.matches.views import is_running

ROUNDS_LISTED, ATTEMPTS_LISTED = 60, 20
MATCH = f"/game/{{id:{ID}}}"
STEP = f"{MATCH}/replay/{{turn:[0-9]{{1,9}}}}/{{step:[0-9]{{1,9}}}}"
routes = web.RouteTableDef()


@routes.get(MATCH)
async def match_page(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    card = await match.card()
    preview = card.picture and f"{card.page}/picture.png?rev={match.view['rev']}"
    # A mode may have rules of its own, which its card's button then names.
    topics = (
        button.options.get("topic") for row in card.buttons for button in row if button.command == "help"
    )
    topic = next(filter(None, topics), match.game.name)
    awaited = [Who(seat["addr"]) for seat in to_move(match.view) if match.view["status"] == "playing"]
    return await _page(
        request,
        "match.html",
        match,
        card,
        card.summary,
        preview=preview,
        paused=match.is_paused,
        topic=topic,
        awaited=Joined(awaited),
        updated=When(match.view["updatedAt"]),
    )


@routes.get(f"{MATCH}/picture.png")
async def match_picture(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    return await picture(request, match.spectator, await match.card(), match.view["rev"])


@routes.get(STEP)
async def replay(request: web.Request) -> web.Response:
    match, turn, step, cards = await _step(request)
    card, base = cards[step - 1], f"/game/{match.view['id']}/replay"
    earlier = (
        (turn, step - 1) if step > 1 else (turn - 1, len(await match.steps(turn - 1))) if turn > 1 else None
    )
    later = (turn, step + 1) if step < len(cards) else (turn + 1, 1) if turn < match.rounds else None
    steps = len(cards) - match.ends_at(turn)
    where: list[Text] = [match.round_name(turn)]
    where += [msg("step {step} of {steps}", step=step, steps=steps)] if steps > 1 else []
    return await _page(
        request,
        "replay.html",
        match,
        card,
        card.summary,
        preview=card.picture and f"{base}/{turn}/{step}/picture.png",
        where=[msg("The result")] if step > steps else where,
        goes_on=later is None and is_running(match.view),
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
    return page(
        request,
        "fairness.html",
        match.spectator,
        match.spectator.reader,
        title=msg("Fairness of {match}", match=match.view["id"]),
        rev=match.view["rev"],
        path=f"/game/{match.view['id']}",
        back=msg("Back to the match"),
        **fairness_values(checked, match.round_name),
    )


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
    view, around, most = match.view, turn or match.rounds, ATTEMPTS_LISTED if match.is_pot else ROUNDS_LISTED
    first = max(1, min(around - most // 2, match.rounds - most + 1))
    turns = range(first, min(match.rounds + 1, first + most))
    attempts = await match.attempts(turns)
    return page(
        request,
        template,
        match.spectator,
        await match.spectator.words(card, Card(list(attempts.values()))),
        title=card.title or Joined([match_title(view, match.game), view["id"]], " "),
        about=about,
        card=card,
        view=view,
        rev=view["rev"],
        round_name=match.round_name,
        attempts=attempts,
        turn=turn,
        turns=turns,
        **values,
    )
