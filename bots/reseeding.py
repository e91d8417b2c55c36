"""The first start after a restore: running matches' secrets may have been published since the backup."""

import asyncio
from contextlib import suppress

from bots.services import Services
from core.chores import PutNotes
from core.engine import Ticket
from core.machine import RESEED, Move, Ref
from core.ports import RESTORED_NOTE
from core.queries import Notes, Running
from core.refusals import Refusal

BATCH = 200


async def reseed_if_restored(services: Services) -> None:
    """Call it before any move. Several workers, or a second try, still give each match one new secret."""
    restore = (await services.store.read(Notes(RESTORED_NOTE))).get(RESTORED_NOTE)
    if restore is None:
        return

    async def reseed(hall: str, ref: Ref) -> None:
        move, ticket = (
            Move(RESEED, secret=services.entropy.secret()),
            Ticket(f"{RESEED}:{restore.decode()}:{ref}"),
        )
        with suppress(Refusal):  # A worker that was done first has seen it to its end.
            await services.engine.submit(hall, ref, move, ticket)

    running = await services.store.read(Running())
    for first in range(0, len(running), BATCH):
        await asyncio.gather(*(reseed(*each) for each in running[first : first + BATCH]))
    await services.store.run(PutNotes({RESTORED_NOTE: None}))
