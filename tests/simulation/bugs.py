"""Bugs to plant in the product, to show that the simulation can fail."""

import asyncio
from dataclasses import replace

from bots.background.delivery import Delivery
from bots.dispatch.sending import Unavailable
from core.engine.engine import Engine
from core.machines.refusals import Refusal
from storage.repos import commits
from storage.sql.tables import accounts


def no_idempotency_key(monkeypatch):
    monkeypatch.setattr(Engine, "_receipts", lambda engine, keys, outcome: [])


def showing_the_state_from_before_its_own_move(monkeypatch):
    look = Engine._loaded

    async def first_seen(engine, hall, ref):
        snapshot = await look(engine, hall, ref)
        return snapshot and seen.setdefault((asyncio.current_task(), ref), snapshot)

    seen = {}
    monkeypatch.setattr(Engine, "_loaded", first_seen)


def trusting_stale_redis(monkeypatch):
    """A refusal that was decided from Redis is not checked against SQL."""
    decide = Engine._decide

    async def trusting(engine, transaction, hall, first, cached, also=()):
        if refusal := refusals.pop(id(first), None):
            raise refusal
        try:
            return await decide(engine, transaction, hall, first, cached, also)
        except Refusal as refusal:
            if cached:
                refusals[id(first)] = refusal
            raise

    refusals = {}
    monkeypatch.setattr(Engine, "_decide", trusting)


def payout_outside_the_transaction(monkeypatch):
    """Prizes are posted by the next transaction."""
    write_ledger, waiting = commits._write_ledger, []

    def only(change, *, prizes):
        journal = [
            (row, [each for each in transfers if (each.reason == "prize") == prizes])
            for row, transfers in change.journal
        ]
        return replace(change, journal=journal)

    def late(changes, opening, connection):
        write_ledger([only(change, prizes=False) for change in changes], opening, connection)
        write_ledger(
            waiting, {row.id: row.balance for row in connection.execute(accounts.select())}, connection
        )
        waiting[:] = [only(change, prizes=True) for change in changes]

    monkeypatch.setattr(commits, "_write_ledger", late)


def firing_without_the_timers_row(monkeypatch):
    """A lease is taken for a lock, so a worker that has outlived its own fires a timer that has gone."""
    verdict = commits._Screen.verdict

    def unchecked(screen, change):
        screen._timers.setdefault(change.fires, 0)
        return verdict(screen, change)

    monkeypatch.setattr(commits._Screen, "verdict", unchecked)


def failed_send_counted_as_delivered(monkeypatch):
    send = Delivery._send

    async def hopeful(delivery, card, *rest):
        try:
            return await send(delivery, card, *rest)
        except Unavailable:
            if card.live:
                raise
            return None

    monkeypatch.setattr(Delivery, "_send", hopeful)
