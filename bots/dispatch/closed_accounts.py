"""Passes on what closed accounts hold. The work is found in the ledger, so a crash only delays it."""

import asyncio

from bots.dispatch.services import Services
from core.machines import ledger
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal
from core.players.closed_accounts import handover
from core.store.directory import Person
from core.store.reads import ClosedAccount, ClosedAccounts, Places
from core.store.writes import OpenPrivateChannel

BATCH = 100


async def pass_on_closed_accounts(services: Services, heir: str | None = None) -> int:
    """Pass on one batch, or what is owed to one account. Returns how many accounts that was."""
    closed_accounts = await services.store.read(ClosedAccounts(BATCH, heir))
    return sum(await asyncio.gather(*(_settle(services, closed) for closed in closed_accounts)))


async def _settle(services: Services, closed: ClosedAccount) -> bool:
    ref, move = handover(closed, await _private_channel(services, closed))
    try:
        await services.engine.submit(ledger.hall_of(closed.account), ref, move)
    except Refusal:  # Another worker got there first, or the heir's hall can mint no more for now.
        return False
    return True


async def _private_channel(services: Services, closed: ClosedAccount) -> str | None:
    """A private channel in the new hall, for someone who is called in private: a channel is one hall's."""
    old, new, player = (
        ledger.hall_of(closed.account),
        ledger.hall_of(closed.heir),
        ledger.owner_of(closed.account),
    )
    member = await services.member_view(old, player, own=True) if old != new else None
    if not (member and member["privateChannel"]):
        return None
    [place] = (await services.store.read(Places([member["privateChannel"]]))).values()
    write = OpenPrivateChannel(
        Person(place.platform, place.chat, ""), new, services.entropy.id(CHANNEL_ID_LENGTH)
    )
    return await services.store.run(write)
