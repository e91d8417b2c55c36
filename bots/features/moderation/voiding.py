"""Ending a match with refunds."""

import logging

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import LogLines
from bots.dispatch.reasons import REASON
from bots.gamekit.lookups import ANY, Match
from bots.presentation.cards import Card
from bots.presentation.text import Code, Who, msg
from core.engine.journal import Outcome
from core.halls.moderation import AboutMatch, VoidMatch
from core.machines import ledger
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.store.port import StorageDown
from core.store.reads import PaidInto

log = logging.getLogger(__name__)


async def void(call: Call) -> Outcome:
    """Ask the game what goes back. If it is missing or fails, everyone gets back what they paid in."""
    match = call["match"]
    try:
        return await call.administer("void", VoidMatch(match=match))
    except (Refusal, StorageDown):
        raise
    except Exception as error:
        log.warning("Voiding match %s without its game, which failed: %r", match, error)
    paid = await call.read(PaidInto(ledger.escrow(call.hall, match_ref(match))))
    refunds = {ledger.owner_of(wallet): amount for wallet, amount in paid.items() if amount > 0}
    return await call.administer("void", VoidMatch(match=match, refunds=refunds))


async def void_receipt(call: Call, outcome: Outcome) -> Card:
    view = await call.table_view(outcome.events[0].read(AboutMatch)["match"])
    return Card([msg("You voided {match}.", match=Code(view["id"]))], quiet=True).about(view)


COMMAND = Command(
    "admin void",
    msg("End a match and refund its stakes"),
    void,
    [Match(scopes=ANY), REASON],
    receipt=void_receipt,
    access=Access.MANAGER,
)

LOG_LINES: LogLines = {
    "voided": lambda entry: msg(
        "{by} voided {match}.", by=Who(entry.by), match=Code(entry.events[0].read(AboutMatch)["match"])
    )
}
