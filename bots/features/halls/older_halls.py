"""Halls that were stored before a default changed keep the old one."""

import asyncio

from bots.dispatch.services import Services
from core.halls.state import hall_ref
from core.machines.machine import Move
from core.store.reads import Notes
from core.store.writes import PutNotes

NOTE_PREFIX = "older_hall."  # Migration 0008 leaves one for each hall, since it cannot make a move.
BATCH = 200


async def keep_defaults(services: Services) -> None:
    """It is harmless when repeated, as by several workers or after a crash."""
    keys = list(await services.store.read(Notes(NOTE_PREFIX)))
    for first in range(0, len(keys), BATCH):
        batch = keys[first : first + BATCH]
        halls = [key.removeprefix(NOTE_PREFIX) for key in batch]
        move = Move("keep_chatter", creates="hall")
        await asyncio.gather(*(services.engine.submit(hall, hall_ref(hall), move) for hall in halls))
        await services.store.run(PutNotes(dict.fromkeys(batch)))
