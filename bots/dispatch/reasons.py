"""The option by which a manager says why. `Call.administer` passes it on to the admin log."""

import re
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.options import Phrase
from bots.presentation.text import msg
from core.halls.settings import DAY
from core.machines.refusals import Refusal
from core.store.order import DraftReason, Reasons

ID_LENGTH = 8
CARRIED = re.compile(f"~[a-z0-9]{{{ID_LENGTH}}}")


@dataclass(frozen=True)
class Reason(Phrase):
    """Its value is the id under which the words are stored, so neither a button nor the journal has them."""

    async def read(self, text: str, call: Call) -> str:
        services = call.services
        if CARRIED.fullmatch(text):
            given = (await call.read(Reasons([text[1:]]))).get(text[1:])
            if given is None or given.author != call.player:
                raise Refusal("too_late", "old_button")
            if given.is_draft:
                return text[1:]
            text = given.text  # Each act has its own copy, which is erased with the player that it is about.
        words, name = await super().read(text, call), services.entropy.id(ID_LENGTH)
        await services.store.run(
            DraftReason(name, call.hall, call.player, words, int(services.clock.now()) + DAY)
        )
        return name

    def carry(self, value: str) -> str:
        return f"~{value}"


REASON = Reason("reason", msg("Why, for the admin log"), longest=200, by_name=True)
