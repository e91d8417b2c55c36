import asyncio

import pytest

from bots.background import leases
from bots.dispatch.platform import Platform
from core.store.writes import LeaseChannels, Settle
from tests.clubs import DirectClub
from tests.waiting import eventually


class SlowSender:
    platform = Platform("discord", merges_news=False)

    def __init__(self):
        self.sending, self.was_cut_off = asyncio.Event(), False

    async def admit(self, place):
        pass

    async def send(self, place, message, nonce):
        self.sending.set()
        try:
            await asyncio.Event().wait()
        finally:
            self.was_cut_off = True


@pytest.fixture
async def stuck(settings, monkeypatch):
    """A worker in the middle of a send, and the writes that it has run."""
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.01)
    async with DirectClub(settings) as club:
        await club.member("Ana").says("/rocket new")
        club.sender, club.writes, run = SlowSender(), [], club.app.services.store.run

        async def noted(write, **how):
            result = await run(write, **how)
            club.writes.append(write)
            return result

        monkeypatch.setattr(club.app.services.store, "run", noted)
        club.app.announcer.add(club.sender)
        delivering = asyncio.create_task(club.app.announcer.drain())
        await club.sender.sending.wait()
        yield club
        tasks = [delivering, *club.app.announcer._serving]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def rival_leases(club, at):
    return await club.app.services.store.run(LeaseChannels("discord", "rival", at, at + 15, 5, 5, []))


async def test_a_slow_send_keeps_its_channel_but_a_dead_workers_is_free_in_15_s(stuck):
    stuck.clock.advance(14)
    now = stuck.clock.now()
    await eventually(lambda: stuck.writes[-1].now == now)
    assert [len(await rival_leases(stuck, now + seconds)) for seconds in (14, 15)] == [0, 1]


async def test_a_send_is_cut_off_once_its_lease_is_lost(stuck):
    assert await rival_leases(stuck, stuck.clock.now() + 15)
    stuck.writes.clear()
    await eventually(lambda: stuck.sender.was_cut_off)
    assert sum(isinstance(write, Settle) for write in stuck.writes) <= 2


async def test_a_lease_that_ran_out_while_giving_way_to_presses_sends_nothing(settings, monkeypatch):
    monkeypatch.setattr(leases, "FRESH_SECONDS", 0.2)
    async with DirectClub(settings) as club:
        await club.member("Ana").says("/rocket new")
        sender, taken = SlowSender(), []

        async def slow_loop():
            await asyncio.sleep(0.21)
            taken.extend(await rival_leases(club, club.clock.now() + 15))

        monkeypatch.setattr(club.app.services.priority, "wait_for_requests", slow_loop)
        club.app.announcer.add(sender)
        club.app.announcer.start()
        await eventually(lambda: taken and not club.app.announcer._serving)
        assert not sender.sending.is_set()
