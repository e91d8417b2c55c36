"""What a hall's managers and treasurer have done, read from the hall's journal."""

from functools import partial

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Features
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.features.halls.settings import log_line
from bots.presentation.cards import Card
from bots.presentation.text import When, msg
from core.engine.journal import Entry
from core.halls.state import hall_ref
from core.machines.machine import View
from core.store.reads import Latest


async def admin_log(call: Call) -> Card:
    found = await call.read(Latest(hall_ref(call.hall), **page_window(call)))
    entries = [call.services.codec.entry(row) for row in found[:PAGE_SIZE]]
    entries = [entry for entry in entries if entry.events]  # A welcome or a returning bar is nobody's act.
    wording = {event: words for each in call.services[Features] for event, words in each.log_lines.items()}
    wording["setting_changed"] = partial(log_line, features=call.services[Features])
    lines = [
        msg("{when} · {act}", when=When(entry.at), act=wording[entry.events[0].name](entry))
        for entry in entries
    ]
    return Card(
        lines or [msg("There is nothing on this page.")],
        title=msg("Admin log, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [_item(entry) for entry in entries]},
    )


def _item(entry: Entry) -> View:
    facts = entry.events[0].data
    return {
        "at": entry.at,
        "act": entry.events[0].name,
        "by": {"addr": entry.move.actor},
        "player": {"addr": facts["player"]} if "player" in facts else None,
        **{key: facts.get(key) for key in ("amount", "match", "setting", "value")},
    }


COMMAND = Command(
    "admin log",
    msg("See what managers and the treasurer have done"),
    admin_log,
    [PAGE],
    access=Access.MANAGER,
)
