"""Passes on what closed accounts hold. The work is found in the ledger, so a crash only delays it."""

import asyncio

from bots.services import Services
from core import ledger
from core.chores import OpenPrivateChannel
from core.directory import Person
from core.estates import Estate, bequest
from core.ids import CHANNEL_ID_LENGTH
from core.members import member_ref
from core.queries import Estates, Places
from core.refusals import Refusal

BATCH = 100


async def settle_estates(services: Services, heir: str | None = None) -> int:
    """One batch, or what is owed to one account. Returns how many were settled."""
    estates = await services.store.read(Estates(BATCH, heir))
    return sum(await asyncio.gather(*(_settle(services, estate) for estate in estates)))


async def _settle(services: Services, estate: Estate) -> bool:
    ref, move = bequest(estate, **await _private_channel(services, estate))
    try:
        await services.engine.submit(ledger.hall_of(estate.account), ref, move)
    except Refusal:  # Another worker got there first, or the heir's hall can mint no more for now.
        return False
    return True


async def _private_channel(services: Services, estate: Estate) -> dict[str, str]:
    """A channel is one hall's, so someone who is called in private needs one in the new hall."""
    old, new, player = (
        ledger.hall_of(estate.account),
        ledger.hall_of(estate.heir),
        ledger.owner_of(estate.account),
    )
    member = await services.engine.view(old, member_ref(old, player), player) if old != new else None
    if not (member and member["privateChannel"]):
        return {}
    [place] = (await services.store.read(Places([member["privateChannel"]]))).values()
    chore = OpenPrivateChannel(
        Person(place.platform, place.chat, ""), new, services.entropy.id(CHANNEL_ID_LENGTH)
    )
    return {"private_channel": await services.store.run(chore)}
