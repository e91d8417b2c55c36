"""The platforms' rate limits, across workers."""

import asyncio
from contextlib import suppress

from bots.dispatch.budgets import spend
from bots.dispatch.sending import RetryLater
from bots.platforms.discord.identifying import IdentifyTurns
from bots.platforms.telegram.sender import TelegramSender
from bots.presentation.messages import say
from bots.presentation.text import Words, msg
from bots.settings.model import revealed
from core.store.directory import Place
from core.store.port import Limit, StorageDown
from core.store.writes import Spend

from .promise import rows

LIMIT = Limit("telegram:-1001234", 2, 60)


async def test_an_emptied_redis_does_not_renew_a_groups_budget(apps, clock):
    senders, admitted = [TelegramSender(None, app.services) for app in apps], 0
    for turn in range(25):
        await apps[0].services.live.client.flushall()
        clock.advance(2)
        with suppress(RetryLater):
            await senders[turn % 3].admit(Place("telegram", "-1"))
            admitted += 1
    assert admitted == 19


async def test_a_send_that_comes_long_after_its_turn_counts_from_when_it_came(group):
    sender = TelegramSender(group.poller._bot, group.app.services)
    place, message = Place("telegram", str(group.group.id)), say(msg("Play"), Words())
    for before_turn, after_turn in ((0, 3.5), (0, 0), (0, 0), (0.6, 0)):
        with suppress(RetryLater):
            group.clock.advance(before_turn)
            await sender.admit(place)
            group.clock.advance(after_turn)
            await sender.send(place, message)
    await sender._bot.shutdown()
    assert (len(group.channel) >= 2, group.server.violations) == (True, [])


async def test_a_shard_that_connects_long_after_its_turn_delays_the_next(apps, clock):
    first, second = (IdentifyTurns(app.services) for app in apps[:2])
    await first.take(0, 1)
    clock.advance(4)
    await first.used(0)
    connected = clock.now()
    await second.take(1, 1)
    assert clock.now() - connected >= 5


async def test_workers_that_spend_at_once_share_one_budget(apps, clock):
    for turn in range(10):
        write = Spend([Limit(f"{turn}", 1, 60)], clock.now())
        assert sorted(await asyncio.gather(*(app.services.store.run(write) for app in apps))) == [0, 60, 60]


async def test_while_sql_is_down_only_an_urgent_use_goes_ahead_and_redis_counts_it(apps, monkeypatch):
    async def down(write):
        raise StorageDown

    with monkeypatch.context() as patch:
        for app in apps:
            patch.setattr(app.services.store, "run", down)
        assert await spend(apps[0].services, [LIMIT]) > 0
        assert [await spend(app.services, [LIMIT], urgent=True) for app in apps] == [0, 0, 60]
    assert await spend(apps[0].services, [LIMIT]) == 60


async def test_sql_keeps_no_chat_id_and_no_use_past_its_window(apps, clock, server_settings):
    for _ in range(3):
        clock.advance(60)
        assert await spend(apps[0].services, [LIMIT]) == 0
    [(key,)] = rows(revealed(server_settings.database_url), "SELECT key FROM spending")
    assert "1001234" not in key


async def test_a_use_that_either_store_refuses_is_counted_in_neither(apps, clock):
    services = apps[0].services
    await services.live.take([LIMIT], clock.now())  # As urgent uses are counted while SQL is down.
    await services.live.take([LIMIT], clock.now())
    clock.advance(30)
    assert [await spend(services, [LIMIT]) for _ in range(2)] == [30, 30]
    clock.advance(30)
    assert [await spend(services, [LIMIT]) for _ in range(3)] == [0, 0, 60]

    await services.live.client.flushall()
    clock.advance(30)
    assert [await spend(services, [LIMIT]) for _ in range(2)] == [30, 30]
    clock.advance(30)
    assert await spend(services, [LIMIT]) == 0
