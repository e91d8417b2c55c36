"""Stores what a file says as an import that waits to be confirmed, and works out its preview."""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from bots.dispatch.services import Services
from core.frozen import replace
from core.imports.balances import Balances, Remark, Terms, bad_file
from core.imports.machine import IMPORTS, Begin, ImportTotals, imports_ref
from core.machines import ledger
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal
from core.store.directory import Person, Place
from core.store.imports import MARKS_AT_ONCE, AddOffers, DraftImport, FamiliarAccounts, Import
from core.store.reads import Balance, ChatFacts

PREVIEW_SECONDS = 3600
TOP_SHOWN = 5


@dataclass
class Preview:
    """What an import would do. `top` has names, or else ids, with their amounts."""

    draft: Import
    balances: Balances
    top: list[tuple[str, int]]
    with_wallet: int = 0
    imported_before: int = 0
    unchanged: int = 0


def terms_for(account_ids: str, place: Place, chat: ChatFacts, rate: Fraction, server: str | None) -> Terms:
    # A chat's key is also the id of the first hall that it had.
    return Terms(place.platform, account_ids, place.chat, (chat.hall, chat.key), rate, server or "")


async def stage(services: Services, chat: ChatFacts, terms: Terms, balances: Balances) -> Preview:
    """Only keyed hashes and amounts are stored, a batch at a time, so that moves go on in between."""
    store, expires = services.store, int(services.clock.now()) + PREVIEW_SECONDS
    draft = Import(services.entropy.id(), chat.hall, chat.key, terms.platform, not terms.rate, expires)
    if sum(balances.amounts) - await store.read(Balance(ledger.mint(chat.hall))) > ledger.MAX_SUPPLY:
        raise Refusal("out_of_range", "supply", most=ledger.MAX_SUPPLY)
    await store.run(DraftImport(draft))
    preview = Preview(draft, balances, [])
    kept: list[int] = []
    for batch in _batches(await _marked(services, terms.platform, balances.accounts)):
        accounts = {mark: balances.accounts[row] for mark, row in batch.items()}
        known = await store.read(FamiliarAccounts(draft, accounts))
        for row in map(batch.pop, known.erased):
            balances.remarks.append(Remark(balances.lines[row], balances.accounts[row], "erased"))
        amounts = {mark: None if draft.is_undo else balances.amounts[row] for mark, row in batch.items()}
        await store.run(AddOffers(draft.id, amounts))
        kept += batch.values()
        preview.with_wallet += len(known.with_wallet - known.erased)
        preview.imported_before += len(known.imported.keys() & amounts)
        preview.unchanged += len(known.imported.items() & amounts.items())
    balances.remarks.sort()
    if not kept:
        raise bad_file("no_usable_row", **balances.remarks[0]._asdict())
    top = heapq.nlargest(TOP_SHOWN, kept, key=lambda row: (balances.amounts[row], -row))
    preview.top = [(balances.names[row] or balances.accounts[row], balances.amounts[row]) for row in top]
    preview.draft = replace(draft, members=len(kept), total=sum(balances.amounts[row] for row in kept))
    await store.run(DraftImport(preview.draft))
    return preview


def totals_of(draft: Import) -> ImportTotals:
    return ImportTotals(members=draft.members, amount=draft.total, is_undo=draft.is_undo)


def beginning(draft: Import, channel: str) -> Due:
    """The move that confirms an import. From then on it is bound to finish."""
    move = Move("begin", args=Begin(id=draft.id, channel=channel), creates=IMPORTS)
    return Due(move, to=imports_ref(draft.hall))


async def _marked(services: Services, platform: str, accounts: list[str]) -> dict[str, dict[str, int]]:
    """Each account's row by its mark, in groups by the mark's first letters."""
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for row, account in enumerate(accounts):
        mark = services.vault.mark(Person(platform, account, "").account)
        groups[mark[:3]][mark] = row
        if row % MARKS_AT_ONCE == 0:
            await asyncio.sleep(0)
    return groups


def _batches(groups: dict[str, dict[str, int]]) -> Iterator[dict[str, int]]:
    """In the order of the index, so that each batch writes a few of its pages and not one for each row."""
    batch: dict[str, int] = {}
    for start in sorted(groups):
        batch |= groups.pop(start)
        if len(batch) >= MARKS_AT_ONCE or not groups:
            yield batch
            batch = {}
