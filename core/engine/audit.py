"""Checks the books, and replays every journal against what is stored."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from core.engine.journal import Codec, replay
from core.store.port import Store
from core.store.reads import BookFaults, Histories, History, MachineCount

PAGE = 200


@dataclass
class Audit:
    machines: int = 0
    moves: int = 0
    faults: list[str] = field(default_factory=list)


async def audit(store: Store, codec: Codec, progress: Callable[[int, int], None] | None = None) -> Audit:
    """Check the ledger and replay every journal.

    `progress` is told how many machines are done, and how many there are.
    """
    report = Audit(faults=await store.read(BookFaults()))
    total = await store.read(MachineCount()) if progress else 0
    after = None
    while page := await store.read(Histories(after, PAGE)):
        report.faults += await asyncio.to_thread(_page_faults, page, codec)
        report.machines += len(page)
        report.moves += sum(len(history.journal) for history in page)
        after = page[-1].stored.ref
        if progress:
            progress(report.machines, max(total, report.machines))  # A running bot makes more.
    return report


def _page_faults(page: list[History], codec: Codec) -> list[str]:
    faults = []
    for history in page:
        try:
            faults += [f"{history.stored.ref}: {fault}" for fault in _faults(history, codec)]
        except Exception as error:  # Damaged data can fail in any way; the other machines still get checked.
            faults.append(f"{history.stored.ref}: cannot be replayed ({type(error).__name__}: {error})")
    return faults


def _faults(history: History, codec: Codec) -> Iterator[str]:
    snapshot = codec.decode(history.stored)
    entries = [codec.entry(row) for row in history.journal]
    if [entry.rev for entry in entries] != list(range(1, snapshot.rev + 1)):
        yield f"the journal does not hold revisions 1 to {snapshot.rev}"
        return

    state, owed = None, []
    for entry, step in replay(snapshot, entries, codec.registry):
        if (tuple(step.events), tuple(step.transfers)) != (entry.events, entry.transfers):
            yield f"revision {entry.rev} replays differently"
            return
        state = step.state
        for each in step.transfers:
            owed += [(entry.rev, each.source, -each.amount), (entry.rev, each.target, each.amount)]

    machine = snapshot.machine
    if state != snapshot.state:
        yield "the stored state is not what the journal leads to"
    if sorted(owed) != sorted((each.rev, each.account, each.amount) for each in history.postings):
        yield "the ledger's postings are not the journal's transfers"
    if history.escrow != machine.holds(state):
        yield f"the escrow holds {history.escrow} chips instead of {machine.holds(state)}"
    if len(history.timers) != len(machine.timers(state)):
        yield f"{len(history.timers)} timers are set instead of {len(machine.timers(state))}"
