"""Gives matches back the time for which their game was not installed, since nobody could move in them."""

import json
from contextlib import suppress

from bots.dispatch.services import Services
from bots.gamekit.plugin import Games
from core.engine.engine import RequestKeys
from core.machines.machine import EXTEND, Move, UnknownRules
from core.machines.refusals import Refusal
from core.matches.moves import Extend
from core.store.reads import Notes, Running
from core.store.writes import PutNotes

NOTE = "games.missing_since"  # Every game that has been installed, with null while it still is.


async def give_time_back(services: Services) -> None:
    now, installed = int(services.clock.now()), services[Games]
    before: dict[str, int | None] = json.loads((await services.store.read(Notes(NOTE))).get(NOTE, b"{}"))
    if returned := {name: since for name, since in before.items() if since and name in installed}:
        for hall, ref in await services.store.read(Running()):
            stored = await services.store.load(ref)
            if stored and (since := returned.get(stored.rules)):
                move, keys = (
                    Move(EXTEND, args=Extend(gaps=[[since, now]])),
                    RequestKeys(f"{NOTE}:{since}:{ref}"),
                )
                with suppress(Refusal, UnknownRules):
                    await services.engine.submit(hall, ref, move, keys)
    after = {name: since or now for name, since in before.items()} | dict.fromkeys(installed)
    if after != before:
        await services.store.run(PutNotes({NOTE: json.dumps(after).encode()}))
