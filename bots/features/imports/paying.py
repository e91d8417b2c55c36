"""Pays confirmed imports: to those who have a wallet, in batches, and to the others when they first come.

What is left to do is read from the store, and each step is harmless when repeated. So a crash only delays it.
"""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from bots.dispatch.call import Call
from bots.dispatch.feature import Arrival
from bots.dispatch.services import Services
from bots.features.imports.staging import totals_of
from core.imports.machine import IMPORTS, Finish, Pay, Payment, due, imports_ref, payment
from core.machines import ledger
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.store.directory import Person
from core.store.imports import (
    AccountsAfter,
    Import,
    ImportedFor,
    ImportedRow,
    ImportsUnderWay,
    NotePaidTo,
    TakeOffers,
)
from core.store.reads import Balance

WALLETS_AT_ONCE = 200


async def advance_imports(services: Services, wallets: int = WALLETS_AT_ONCE) -> int:
    """Do one batch of each import that is under way. Returns how many got any further."""
    advanced = 0
    for each in await services.store.read(ImportsUnderWay()):
        with suppress(Refusal):  # Another worker was first, or a wallet has changed. It is read again.
            await _advance(services, each, wallets)
            advanced += 1
    return advanced


async def _advance(services: Services, running: Import, wallets: int) -> None:
    store, hall = services.store, running.hall
    if not running.paid_to and await store.run(TakeOffers(running.id)) > 0:
        return
    accounts = await store.read(AccountsAfter(hall, running.platform, running.paid_to, wallets))
    if not accounts:
        finish = Finish(id=running.id, channel=running.channel, totals=totals_of(running))
        await services.engine.submit(hall, imports_ref(hall), Move("finish", args=finish))
        return
    players = {
        services.vault.mark(Person(running.platform, account, "").account): player
        for player, account in accounts.items()
    }
    await _pay(services, hall, (await store.read(ImportedFor(players, hall))).rows, players)
    await store.run(NotePaidTo(running.id, list(accounts)[-1]))


async def claim(call: Call, arrival: Arrival) -> bool:
    """Pay an arriving player what waits for them, and say whether it takes the place of starting chips."""
    found = await call.read(ImportedFor(arrival.marks, call.hall))
    for draft, _ in found.offers:
        if draft.expires is None:
            await call.services.store.run(TakeOffers(draft.id, arrival.marks))
            found = await call.read(ImportedFor(arrival.marks, call.hall))
    players = dict.fromkeys(arrival.marks, arrival.player)
    with suppress(Refusal):  # Another request of theirs was first, or the import itself.
        await _pay(call.services, call.hall, found.rows, players, arrival.starting_chips)
    return any(row.amount is not None or row.replaced is not None for row in found.rows)


async def _pay(
    services: Services,
    hall: str,
    rows: Sequence[ImportedRow],
    players: Mapping[str, str],
    replacing: int | None = None,
) -> None:
    """`players` are by mark. A player may have a row for each account, and for each chat of the hall."""
    owed = [row for row in rows if due(row) != row.settled]
    if not owed:
        return
    losing = list({players[row.mark] for row in owed if due(row) < row.paid})
    held = await asyncio.gather(*(services.store.read(Balance(ledger.wallet(hall, each))) for each in losing))
    balances = dict(zip(losing, held, strict=True))
    payments: list[Payment] = []
    for row in owed:
        player = players[row.mark]
        payments.append(payment(row, player, balances.get(player, 0), None if payments else replacing))
        balances[player] = balances.get(player, 0) + payments[-1]["change"]
    await services.engine.submit(
        hall, imports_ref(hall), Move("pay", args=Pay(payments=payments), creates=IMPORTS)
    )
