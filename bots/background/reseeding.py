"""The first start after a restore: running matches' secrets may have been published since the backup."""

import asyncio
from contextlib import suppress

from bots.dispatch.services import Services
from core.engine.engine import RequestKeys
from core.machines.machine import RESEED, Move, Ref
from core.machines.refusals import Refusal
from core.store.port import RESTORED_NOTE
from core.store.reads import Notes, Running
from core.store.web_sessions import EndSessions
from core.store.writes import PutNotes

BATCH = 200


async def reseed_if_restored(services: Services) -> None:
    """Call it before any move. Several workers, or a second try, still give each match one new secret."""
    restore = (await services.store.read(Notes(RESTORED_NOTE))).get(RESTORED_NOTE)
    if restore is None:
        return

    async def reseed(hall: str, ref: Ref) -> None:
        move, keys = (
            Move(RESEED, secret=services.entropy.secret()),
            RequestKeys(f"{RESEED}:{restore.decode()}:{ref}"),
        )
        with suppress(Refusal):  # A worker that was done first has seen it to its end.
            await services.engine.submit(hall, ref, move, keys)

    await services.store.run(EndSessions())  # Some may have been ended since the backup.
    running = await services.store.read(Running())
    for first in range(0, len(running), BATCH):
        await asyncio.gather(*(reseed(*each) for each in running[first : first + BATCH]))
    await services.store.run(PutNotes({RESTORED_NOTE: None}))
