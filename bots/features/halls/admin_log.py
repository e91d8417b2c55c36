"""What a hall's managers, treasurer and organisers have done: as a list, and as it happens."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Membership
from bots.dispatch.logged_acts import worded_acts
from bots.dispatch.notices import Destination, News
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.presentation.cards import Card
from bots.presentation.text import Code, Joined, Text, When, Who, msg
from core.engine.journal import Entry
from core.halls.acts import LOGGED, CommandUsed, Logged
from core.halls.state import hall_ref
from core.machines.machine import Data, Event, Move, Ref, View
from core.store.order import ReasonsOf
from core.store.reads import Latest


async def admin_log(call: Call) -> Card:
    found = await call.read(Latest(hall_ref(call.hall), **page_window(call)))
    entries = [call.services.codec.entry(row) for row in found[:PAGE_SIZE]]
    acts = await worded_acts(call.services, entries)
    return Card(
        [msg("{when} · {act}", when=When(act.entry.at), act=act.line) for act in acts]
        or [msg("There is nothing on this page.")],
        title=msg("Admin log, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [_item(act.entry) | {"reason": act.reason} for act in acts]},
    )


async def _posted_act(to: Destination, ref: Ref, events: Sequence[Event]) -> Card:
    told = events[0].read(Logged)
    move = Move("act", told["by"], {"reason": told["reason"] or ""})
    [act] = await worded_acts(
        to.services, [Entry(0, told["at"], move, (Event(told["event"], told["data"]),), ())]
    )
    line = msg("{when} · {act}", when=When(told["at"]), act=act.line)
    return Card([Joined(["🛡️", line], " ")], data=_item(act.entry) | {"reason": act.reason})


NEWS = News("hall", _posted_act, [LOGGED])


def command_line(entry: Entry) -> Text:
    used = entry.events[0].read(CommandUsed)
    values: dict[str, Text] = {
        "by": Who(entry.by),
        "command": Code(f"/{used['command']}"),
        "id": Code(used["id"]),
    }
    if "player" in used:
        return msg("{by} used {command} on {player} in {id}.", **values, player=Who(used["player"]))
    return msg("{by} used {command} for {id}.", **values)


async def reasons_held(call: Call, membership: Membership) -> Data:
    found = await call.read(ReasonsOf(membership.hall, membership.player))
    return {"reasons": [{"by": each.author, "about": each.about, "text": each.text} for each in found]}


def _item(entry: Entry) -> View:
    facts = entry.events[0].data
    return {
        "at": entry.at,
        "act": entry.events[0].name,
        "by": {"addr": entry.by} if entry.by else None,
        "player": {"addr": facts["player"]} if "player" in facts else None,
        **{key: facts.get(key) for key in ("amount", "match", "setting", "value", "until")},
    }


COMMAND = Command(
    "admin log",
    msg("See what managers and the treasurer have done"),
    admin_log,
    [PAGE],
    access=Access.MANAGER,
)
