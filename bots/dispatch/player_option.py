"""The option that names a player of the caller's hall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bots.dispatch.arrivals import introduce
from bots.dispatch.call import Call
from bots.dispatch.options import Option
from bots.dispatch.values import looks_like_amount
from bots.presentation.text import Text, Who
from core.machines.refusals import Refusal
from core.matches.seating import is_bot
from core.store.reads import FindPlayers, Names, RecentPlayers

PICKER_SIZE = 12


@dataclass(frozen=True)
class Player(Option):
    """A mention, a handle, a name, or `#` and a player id."""

    bots: bool = False  # Whether a house bot may be named.
    others: bool = False  # Whether a picker leaves out the caller.

    names_player = True
    is_free_text = True

    async def read(self, text: str, call: Call) -> str:
        if not call.hall:
            raise Refusal("not_allowed", "no_hall")
        if text in call.request.people:
            person = call.request.people[text]
            if person is None:
                raise Refusal("bad_option", "other_bot")
            return await introduce(call, person)
        name = text.removeprefix("#").lower()
        if self.bots and is_bot(name):
            return name
        if text.startswith("#") and (known := await call.read(Names(call.hall, [name], ""))):
            return known[name].heir or name
        found = await call.read(FindPlayers(call.hall, call.visit.chat, text))
        if len(found) != 1:
            raise Refusal("bad_option", "shared_name" if found else "no_such_player", given=text)
        return found[0]

    async def missing(self, call: Call) -> Any:
        return await self.read(call.request.replying_to, call) if call.request.replying_to else None

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        recent = await call.read(RecentPlayers(call.hall, PICKER_SIZE))
        return [(Who(each), self.carry(each)) for each in recent if not (self.others and each == call.player)]

    def fits(self, word: str) -> bool:
        return not looks_like_amount(word)  # `/give 50`, in reply to someone.

    def recognises(self, text: str) -> bool:
        return text.startswith(("@", "#")) and " " not in text

    def carry(self, value: str) -> str:
        return f"#{value}"
