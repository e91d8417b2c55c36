"""Moving in and out: importing balances from another bot, and exporting a chat's own."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, HelpTopic
from bots.dispatch.notices import News
from bots.features.imports import cards, commands, export, paying, refusals
from bots.presentation.text import Who, msg
from core.imports.machine import DONE, IMPORTS, ImportsMachine
from core.machines.machine import Data
from core.store.imports import ForgetImported, ImportedFor


async def _held(call: Call, marks: Sequence[str]) -> Data:
    found = await call.read(ImportedFor(marks))
    held = [{"hall": row.hall, "amount": row.amount, "paid": row.paid} for row in found.rows]
    held += [{"hall": draft.hall, "amount": amount, "paid": 0} for draft, amount in found.offers]
    return {"imported": held} if held else {}


FEATURE = Feature(
    name="imports",
    machines=[ImportsMachine()],
    pending_work=paying.advance_imports,
    commands=[commands.COMMAND, export.COMMAND],
    refusals=refusals.REFUSALS,
    news=[News.plain(IMPORTS, {DONE: cards.done_card})],
    log_lines={
        "imported": cards.log_line,
        "exported": lambda entry: msg("{by} exported the balances.", by=Who(entry.by)),
    },
    ledger_lines={
        "import": lambda posting: msg("imported") if posting.amount > 0 else msg("import corrected")
    },
    help={"import": HelpTopic(msg("Importing"), lambda known: cards.help_card())},
    on_arrival=paying.claim,
    export_by_mark=_held,
    erase_by_mark=lambda call, marks: call.services.store.run(ForgetImported(marks)),
)
