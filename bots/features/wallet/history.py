"""/history: a player's own ledger lines."""

from bots.dispatch.call import Call
from bots.dispatch.feature import Features
from bots.dispatch.ledger_lines import ledger_item, ledger_lines
from bots.dispatch.pickers import PAGE_SIZE, page_buttons, page_window
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.machines import ledger
from core.store.reads import Statement


async def history(call: Call) -> Card:
    found = await call.read(Statement(ledger.wallet(call.hall, call.player), **page_window(call)))
    shown = found[:PAGE_SIZE]
    return Card(
        ledger_lines(call.services[Features], shown) or [msg("There is nothing on this page.")],
        title=msg("Your chips, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [ledger_item(posting) for posting in shown]},
    )
