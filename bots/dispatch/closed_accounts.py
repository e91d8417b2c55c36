"""Passes on what closed accounts hold. The work is found in the ledger, so a crash only delays it."""

import asyncio

from bots.dispatch.services import Services
from core.machines import ledger
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal
from core.players.closed_accounts import ClosedAccount, handover
from core.players.member import member_ref
from core.store.directory import Person
from core.store.reads import ClosedAccounts, Places
from core.store.writes import OpenPrivateChannel

BATCH = 100


async def pass_on_closed_accounts(services: Services, heir: str | None = None) -> int:
    """One batch, or what is owed to one account. Returns how many were settled."""
    closed_accounts = await services.store.read(ClosedAccounts(BATCH, heir))
    return sum(await asyncio.gather(*(_settle(services, closed) for closed in closed_accounts)))


async def _settle(services: Services, closed: ClosedAccount) -> bool:
    ref, move = handover(closed, **await _private_channel(services, closed))
    try:
        await services.engine.submit(ledger.hall_of(closed.account), ref, move)
    except Refusal:  # Another worker got there first, or the heir's hall can mint no more for now.
        return False
    return True


async def _private_channel(services: Services, closed: ClosedAccount) -> dict[str, str]:
    """A channel is one hall's, so someone who is called in private needs one in the new hall."""
    old, new, player = (
        ledger.hall_of(closed.account),
        ledger.hall_of(closed.heir),
        ledger.owner_of(closed.account),
    )
    member = await services.engine.view(old, member_ref(old, player), player) if old != new else None
    if not (member and member["privateChannel"]):
        return {}
    [place] = (await services.store.read(Places([member["privateChannel"]]))).values()
    write = OpenPrivateChannel(
        Person(place.platform, place.chat, ""), new, services.entropy.id(CHANNEL_ID_LENGTH)
    )
    return {"private_channel": await services.store.run(write)}
