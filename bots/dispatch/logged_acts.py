"""Words the entries of a hall's journal as acts, each with its reason."""

from collections.abc import Sequence

from bots.dispatch.feature import Features
from bots.dispatch.services import Services
from bots.presentation.text import Text, msg
from core.engine.journal import Entry
from core.frozen import frozen
from core.halls.acts import Reasoned
from core.store.order import Reasons


@frozen
class LoggedAct:
    entry: Entry
    line: Text
    reason: str | None


async def worded_acts(services: Services, entries: Sequence[Entry]) -> list[LoggedAct]:
    """An entry with no event, such as a welcome or a returning bar, is nobody's act and is left out."""
    entries = [entry for entry in entries if entry.events]
    ids = [entry.move.read(Reasoned).get("reason", "") for entry in entries]
    reasons = await services.store.read(Reasons(ids)) if any(ids) else {}
    acts = []
    for entry, name in zip(entries, ids, strict=True):
        line = services[Features].log_lines[entry.events[0].name](entry)
        reason = reasons[name].text if name in reasons else None
        if reason:
            line = msg("{act} Reason: {reason}", act=line, reason=reason)
        acts.append(LoggedAct(entry, line, reason))
    return acts
