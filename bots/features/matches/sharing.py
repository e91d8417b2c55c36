"""The Share button, which posts a private table's result in the channel."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.notices import Destination
from bots.gamekit.card_parts import verify_button
from bots.gamekit.lookups import Match
from bots.gamekit.own_cards import own_card
from bots.gamekit.plugin import Games
from bots.gamekit.recaps import recapped
from bots.presentation.cards import Button, Card
from bots.presentation.text import Joined, Who, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.machines.machine import Event, Move, Ref, typed
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.matches.sharing import SHARE, Share, share_ref
from core.matches.views import MatchView, is_seated


async def share(call: Call) -> Outcome:
    view = await call.table_view(call["match"])
    if view["channel"] or view["status"] != "finished" or not is_seated(view, call.player):
        raise Refusal("not_allowed", SHARE)
    move = Move(SHARE, args=Share(channel=call.visit.channel), creates=SHARE)
    return await call.submit(share_ref(view["id"]), move)


async def receipt(call: Call, outcome: Outcome) -> Card:
    """The same result, without its Share button."""
    assert outcome.ref is not None
    card = await own_card(call, await call.table_view(outcome.ref.id))
    said = msg("📣 Shared with the channel.") if outcome.events else msg("📣 You have shared this already.")
    buttons = [[button for button in row if button.command != SHARE] for row in card.buttons]
    return replace(card, lines=[*card.lines, said], buttons=buttons)


async def shared_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card:
    view = typed(MatchView, await to.view(match_ref(ref.id)))
    card = await recapped(to.services, view, to.services[Games][view["game"]].card(view))
    players = Joined([Who(seat["addr"]) for seat in view["players"] if not seat["bot"]])
    lines = [*card.lines, msg("📣 Practice, shared by {players}.", players=players)]
    return replace(card, lines=lines, buttons=[[Button(msg("Play"), "play"), verify_button(view)]]).about(
        view
    )


COMMAND = Command(
    SHARE,
    msg("Post a practice's result in the channel"),
    share,
    [Match(scopes=())],
    receipt=receipt,
    hidden=True,
)
