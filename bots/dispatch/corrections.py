"""A typed command that was refused may be corrected by editing its message, until it has run.

What became of a message is kept among the requests' stored answers, so it outlasts a restart, and expires.
"""

from bots.dispatch.services import Services
from core.engine.engine import RequestKeys
from core.frozen import frozen
from core.machines.refusals import Refusal
from core.store.reads import Answered


@frozen
class TypedMessage:
    """A message, and a digest of its `wording`: a platform may report an edit that changed no word."""

    services: Services
    id: str
    wording: str

    async def is_correction(self) -> bool:
        keys = [f"refused:{self.id}", f"refused:{self.id}:{self.wording}", f"corrected:{self.id}"]
        return await self.services.store.read(Answered(keys)) == {keys[0]}

    async def note_refused(self) -> None:
        await self._note(f"refused:{self.id}:{self.wording}")
        await self._note(f"refused:{self.id}")

    async def note_corrected(self) -> None:
        await self._note(f"corrected:{self.id}")

    async def _note(self, key: str) -> None:
        await self.services.engine.refuse(RequestKeys(key), Refusal("too_late"))
