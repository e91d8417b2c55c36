"""Has Discord's adapter defer every answer, without the second's wait."""

import asyncio

from bots.dispatch.dispatcher import Dispatcher
from bots.platforms.discord import interactions


def defer_every_answer(monkeypatch):
    handle = Dispatcher.handle

    async def slowly(*given):
        await asyncio.sleep(0.001)  # A request that only reads would be answered before any timeout.
        return await handle(*given)

    monkeypatch.setattr(interactions, "DEFER_AFTER_SECONDS", 0)
    monkeypatch.setattr(Dispatcher, "handle", slowly)
