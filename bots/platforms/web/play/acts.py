"""Carries a press, a form or a board's command to the dispatcher, and its answer back."""

from contextlib import suppress
from typing import Literal

from bots.dispatch.commands import Commands
from bots.dispatch.requests import Pressed, Reply, Said, Slash
from bots.platforms.web.play.screens import Look
from bots.platforms.web.play.sessions import Visitor
from bots.platforms.web.play.shapes import ActBody, Answer, CardJson, Screen, card_json
from bots.platforms.web.spectator import PageError
from bots.presentation.text import msg
from core.store.port import StorageDown


async def act(visitor: Visitor, body: ActBody) -> Answer:
    """The answer, with the screen that follows it: that of the match which the answer is about, if any."""
    app = visitor.app
    request = visitor.request(body.key, wants_picture=not body.command)
    reply = await app.dispatcher.handle(request, _said(body, app.services[Commands]))
    if reply.storage_down:
        raise StorageDown  # The page sends it again, with the same key.
    message, screen = reply.message, None
    if message.refusal != "slow_down":
        with suppress(StorageDown):  # The move stands.
            match = body.match if message.refusal else message.match or body.match
            screen = await (await Look.at(visitor, match)).screen()
    card = card_json(app, message)
    return Answer(
        refusal=message.refusal,
        isTypo=reply.is_typo,
        text=message.text,
        data=dict(message.data),
        match=message.match,
        shown=_how_shown(reply, card, screen),
        card=card,
        screen=screen,
    )


def _said(body: ActBody, commands: Commands) -> Said:
    options = {name: str(value) for name, value in body.options.items()}
    if not body.command:
        return Pressed(body.button, options)
    if commands.get(body.command) is None:
        raise PageError(400, "unknown_command", msg("This page is out of date. Please reload it."))
    return Slash(body.command, {"match": body.match, **options})


def _how_shown(reply: Reply, card: CardJson, screen: Screen | None) -> Literal["card", "note", "screen"]:
    """An answer is not shown as a card if it offers nothing that the match's own card does not."""
    under = screen["card"] if screen and screen["match"] and screen["match"] == reply.message.match else None
    if card["files"] or _acts(card) - (_acts(under) if under else set()):
        return "card"
    if under and card["title"] and card["title"] == under["title"]:
        return "screen"
    return "card" if card["title"] or card["picture"] or len(card["lines"]) > 2 else "note"


def _acts(card: CardJson) -> set[str]:
    """What its buttons do, whether or not in its place. Showing a match again does nothing on a live page."""
    ids = (key["id"] for row in card["keys"] for key in row)
    return {each.replace("!", "", 1) for each in ids if not each.startswith("show!")}
