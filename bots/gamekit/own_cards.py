"""A match's card for one player alone. It is how a private table is played, since no channel has its card."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands
from bots.dispatch.requests import Audience
from bots.gamekit.plugin import Games
from bots.gamekit.recaps import recapped
from bots.presentation.cards import Button, Card
from bots.presentation.text import msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.matches.views import MatchView, is_running, is_seated


async def own_card(call: Call, view: MatchView, card: Card | None = None) -> Card:
    """A match's card, or the `card` given, with its last round.

    The answer to a move on it takes its place.
    """
    card = await recapped(call.services, view, card or call.services[Games][view["game"]].card(view))
    commands = call.services[Commands]

    def in_place(button: Button) -> Button:
        command = commands[button.command]
        is_move = command.group == view["game"] and command.audience is Audience.PRIVATE
        return replace(button, replaces=button.replaces or is_move)

    buttons = [list(map(in_place, row)) for row in card.buttons if row]
    if not view["channel"] and _waits_for_bots(view, call.player):
        buttons = [[continue_button(view)]]
    offered = buttons if is_seated(view, call.player) else []
    return replace(card, buttons=offered, private=True, offers_board=is_running(view)).about(view)


def continue_button(view: MatchView) -> Button:
    """Shows a private table as it now stands."""
    return Button(msg("Continue"), "show", {"match": view["id"]}, replaces=True, style="primary")


def with_own_card(command: Command) -> Command:
    """A game's command, answered with the player's own card where a receipt would leave them stuck."""

    async def receipt(call: Call, outcome: Outcome) -> Card:
        done = Card([] if outcome.repeat else [msg("Done.")])
        card = await command.receipt(call, outcome) if command.receipt else done
        if any(card.buttons) or card.data.get("channel") or not outcome.ref or outcome.ref.kind != "match":
            return card
        view = await call.table_view(outcome.ref.id)
        if view["channel"] or view["status"] == "cancelled":
            return card
        own = await own_card(call, view)
        is_news = outcome.move != "open" and _waits_for_bots(view, call.player)
        return replace(own, lines=[*card.lines, *own.lines]) if is_news else own

    return replace(command, receipt=receipt)


def _waits_for_bots(view: MatchView, player: str) -> bool:
    return is_running(view) and player not in view["awaited"]
