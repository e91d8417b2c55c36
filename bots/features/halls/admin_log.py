"""What a hall's managers and treasurer have done, read from the hall's journal."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.features.halls.settings import OF_CHANNELS, setting_value
from bots.gamekit.news import hall_news, platform_name
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Code, Text, When, Who, msg
from core.engine.journal import Entry
from core.halls.hall import hall_ref
from core.machines.machine import View
from core.store.reads import Latest


async def admin_log(call: Call) -> Card:
    found = await call.read(Latest(hall_ref(call.hall), **page_window(call)))
    entries = [call.services.codec.entry(row) for row in found[:PAGE_SIZE]]
    entries = [entry for entry in entries if entry.events]  # A welcome or a returning bar is nobody's act.
    lines = [msg("{when} · {act}", when=When(entry.at), act=_act(entry)) for entry in entries]
    return Card(
        lines or [msg("There is nothing on this page.")],
        title=msg("Admin log, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [_item(entry) for entry in entries]},
    )


def _act(entry: Entry) -> Text:
    event, by = entry.events[0], Who(entry.move.actor or "")
    facts = event.data
    match event.name:
        case "setting_changed" if facts["setting"] in OF_CHANNELS:
            return msg("{by} changed {name}.", by=by, name=Code(facts["setting"]))
        case "paired":
            return msg(
                "{by} let a {platform} chat join the hall.", by=by, platform=platform_name(facts["platform"])
            )
        case "parted":
            return msg("{by} unpaired a {platform} chat.", by=by, platform=platform_name(facts["platform"]))
        case "setting_changed":
            value = Bold(setting_value(facts["setting"], facts["value"]))
            return msg("{by} set {name} to {value}.", by=by, name=Code(facts["setting"]), value=value)
        case "voided":
            return msg("{by} voided {match}.", by=by, match=Code(facts["match"]))
        case "banned":
            return msg("{by} barred {player}.", by=by, player=Who(facts["player"]))
        case "unbanned":
            return msg("{by} let {player} back in.", by=by, player=Who(facts["player"]))
    return hall_news(event, ping=False).lines[0]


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
