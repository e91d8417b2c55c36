"""Ending a match with refunds."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.gamekit.lookups import ANY, Match
from bots.presentation.cards import Card
from bots.presentation.text import Code, msg
from core.engine.journal import Outcome
from core.halls.moderation import AboutMatch


async def void(call: Call) -> Outcome:
    return await call.administer("void", AboutMatch(match=call["match"]))


async def void_receipt(call: Call, outcome: Outcome) -> Card:
    view = await call.table_view(outcome.events[0].read(AboutMatch)["match"])
    return Card([msg("You voided {match}.", match=Code(view["id"]))], quiet=True).about(view)


COMMAND = Command(
    "admin void",
    msg("End a match and refund its stakes"),
    void,
    [Match(scopes=ANY)],
    receipt=void_receipt,
    access=Access.MANAGER,
)
