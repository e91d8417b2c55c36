"""Keeps a game that is missing or fails from spoiling lists, tournaments and the voiding of its matches."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ParamSpec, TypeVar

from bots.dispatch.feature import Belongings, Feature
from bots.gamekit.news import cancellation
from bots.gamekit.plugin import Plugin
from bots.gamekit.spectating import Spectating
from bots.presentation.cards import Card
from bots.presentation.text import Code, Joined, Sentence, Text, msg
from core.frozen import replace
from core.machines.machine import Due, Fields, Subscription, View
from core.machines.refusals import Refusal
from core.matches.missing import MISSING, MissingGame
from core.matches.views import MatchView, is_running
from core.store.port import StorageDown

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")


def stand_in(name: str) -> Plugin:
    """For a game that a stored match or tournament names, and that is no longer installed."""
    title = msg("Game {name}", name=name)
    return Plugin([MissingGame(name, 1)], title, title, (), (), (), lambda view: _plain_card(title, view))


def guarded(game: Plugin) -> Plugin:
    """The same game, with a plain card for a match that it cannot draw."""

    def card(view: MatchView) -> Card:
        if MISSING not in view:
            try:
                return game.card(view)
            except Exception:
                log.exception("The game %s cannot draw match %s", game.name, view["id"])
        return _plain_card(game.title, view)

    def summary(view: MatchView) -> Fields:
        if MISSING not in view:
            try:
                return game.summary(view)
            except Exception:
                log.exception("The game %s cannot sum up match %s", game.name, view["id"])
        return view

    return replace(game, card=card, summary=summary, spectating=_guarded_spectating(game, card))


def _guarded_spectating(game: Plugin, card: Callable[[MatchView], Card]) -> Spectating:
    """A game's wording for the site, with plain answers for a match that it cannot word."""

    def or_else(
        hook: Callable[[MatchView], T] | None, plain: Callable[[MatchView], T]
    ) -> Callable[[MatchView], T]:
        def tried(view: MatchView) -> T:
            if hook and MISSING not in view:
                try:
                    return hook(view)
                except Exception:
                    log.exception("The game %s cannot word match %s for the site", game.name, view["id"])
            return plain(view)

        return tried

    own = game.spectating
    return replace(
        own,
        card=own.card and or_else(own.card, card),
        title=or_else(own.title, lambda view: game.title),
        scores=or_else(own.scores, lambda view: ()),
    )


def _plain_card(title: Sentence, view: MatchView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, title)])
    lines: list[Text] = [
        msg(
            "⚠️ {match} cannot be shown: its game is not working.",
            match=Joined([title, Code(view["id"])], " "),
        )
    ]
    if is_running(view):
        lines.append(
            msg("A manager can end it, with refunds, by {void}.", void=Code(f"/admin void {view['id']}"))
        )
    return Card(lines, brief=lines[0])


def guarded_extras(extras: Feature) -> Feature:
    """A game's extras, made so that their failure stops no other game's match, and nobody's export or
    erasure.
    """
    return replace(
        extras,
        subscriptions=[_kept_apart(extras.name, each) for each in extras.subscriptions],
        export=_or_else(extras.export, {}),
        belongings=_or_else(extras.belongings, Belongings()),
        on_erasure=_or_else(extras.on_erasure, ()),
        on_linking=_or_else(extras.on_linking, ()),
        on_pairing=_or_else(extras.on_pairing, ()),
        on_setting=_or_else(extras.on_setting, ()),
        profile_lines=_or_else(extras.profile_lines, ()),
        result_lines=_or_else(extras.result_lines, ()),
    )


def _or_else(hook: Callable[P, Awaitable[T]] | None, nothing: T) -> Callable[P, Awaitable[T]] | None:
    if hook is None:
        return None

    async def tried(*args: P.args, **named: P.kwargs) -> T:
        try:
            return await hook(*args, **named)
        except (Refusal, StorageDown):
            raise
        except Exception:
            log.exception("A game's %s failed, and is left out", hook)
            return nothing

    return tried


def _kept_apart(game: str, subscription: Subscription[Any]) -> Subscription[Any]:
    """A game's subscription, made so that its failure cannot stop other games' matches from ending."""

    def react(fact: Any, views: Sequence[View | None]) -> list[Due]:
        try:
            moves = subscription.react(fact, views)
        except Exception:
            log.exception("The game %s failed to follow a match", game)
            return []
        # With a time, each is made in a transaction of its own.
        return [replace(due, at=fact.at) if due.at is None else due for due in moves]

    return replace(subscription, react=react)
