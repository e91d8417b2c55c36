import asyncio
import random
import shutil
from dataclasses import replace

import pytest

from bots.settings.model import Settings
from core.engine.clock import ManualClock
from core.machines.machine import Move, Ref
from core.matches.match import match_ref
from core.store.port import Limit, Stored
from storage import local_live
from storage.local_live import LocalLive
from storage.redis import RedisLive
from tests.clubs import ConsoleClub
from tests.cluster.workers import held_port
from tests.memory import held_bytes
from tests.servers import RedisServer

REF = Ref("match", "m")


# What the first release saved of two uses, at 1000 and 1010 seconds.
SAVED = (
    b'{"playhall:0123456789abcdef:limit:telegram:-100:minute": '
    b'{"46ebdc4c6e2b": 1000000.0, "ca08ce06bae8": 1010000.0}}'
)


@pytest.fixture
async def served(request, redis_server):
    opened = RedisLive(redis_server.url, request.node.name)
    yield opened
    await opened.close()


@pytest.fixture
async def spare():
    """Its server is down: the port is ours, and nothing listens on it."""
    with held_port() as port:
        opened = RedisLive("redis://{}:{}".format(*port.getsockname()), "store")
        yield opened
        await opened.close()


@pytest.fixture
def clock():
    return ManualClock(1_800_000_000)


@pytest.fixture
def local(clock):
    return LocalLive(clock.now)


@pytest.fixture(params=["local", "served", "spare"])
def live(request):
    return request.getfixturevalue(request.param)


def revision(rev):
    return Stored(REF, "h", "rocket", 1, rev, b"\x00\n\xff" * rev, 5)


@pytest.mark.parametrize("live", ["local", "served"], indirect=True)
async def test_a_state_is_written_only_if_it_is_newer(live):
    for rev in (9, 10, 2):
        await live.put(revision(rev))
    assert await live.get(REF) == revision(10)
    await live.drop(REF)
    assert await live.get(REF) is None


async def test_scraps_are_kept_and_forgotten(live):
    await live.remember("draft", b"\xff", 60)
    assert await live.recall("draft") == b"\xff"
    await live.forget("draft")
    assert await live.recall("draft") is None


async def test_limits_are_taken_all_or_none_over_a_sliding_window(live):
    burst, minute, now = Limit("burst", 2, 1), Limit("minute", 3, 60), 1_800_000_000
    waits = [await live.take([burst, minute], now + after) for after in (0, 0.25, 0.5, 1, 2, 60)]
    assert waits == [0, 0, 0.5, 0, 58, 0]


async def test_a_use_counts_by_the_callers_clock_however_the_stores_own_runs(live, clock):
    instant = Limit("instant", 1, 0.001)
    assert await live.take([instant], 1000) == 0
    clock.advance(1)
    await asyncio.sleep(0.005)
    assert await live.take([instant], 1000) == 0.001


async def test_asking_counts_nothing_and_uses_from_the_future_are_dropped(live):
    limit = Limit("one", 1, 60)
    asked = [(5000, False), (5000, True), (5000, False), (1000, True), (1001, True)]
    assert [await live.take([limit], now, counting=counting) for now, counting in asked] == [0, 0, 60, 0, 59]


async def test_the_process_and_the_server_give_the_same_waits(local, served):
    draws, now = random.Random(1), 1000.0
    limits = [Limit("burst", 2, 1.5), Limit("minute", 9, 60), Limit("ten", 3, 10)]
    for _ in range(400):
        now += draws.choice([0, 0.25, 1, 7])
        asked, counting = draws.sample(limits, draws.randint(1, 3)), draws.random() < 0.8
        assert await local.take(asked, now, counting=counting) == await served.take(
            asked, now, counting=counting
        )


@pytest.mark.parametrize("saver", ["first release", "this one"])
async def test_limits_carry_over_a_restart(live, saver, clock):
    limit, saved = Limit("telegram:-100:minute", 2, 60), SAVED
    if saver != "first release":
        earlier = LocalLive(clock.now)
        await earlier.take([limit], 1000)
        await earlier.take([limit], 1010)
        saved = await earlier.own_limits()
    await live.adopt_limits(saved)
    assert [await live.take([limit], now) for now in (1020, 1060, 1060)] == [40, 0, 10]


async def test_what_was_counted_while_the_server_was_down_is_saved(spare):
    await spare.take([Limit("one", 1, 60)], 1000)
    assert local_live.saved_uses(await spare.own_limits()) == {"one": [1_000_000]}


async def test_what_has_expired_is_freed_though_nobody_reads_it(local, clock):
    held = []
    for day in range(30):
        for number in range(20):
            key = f"{day}:{number}"
            await local.remember(key, bytes(64_000), 3600)
            await local.take([Limit(key, 1, 60)], clock.now())
            await local.put(replace(revision(99), ref=Ref("match", key)))
        held.append(held_bytes(local))
        clock.advance(86400)
    assert held[-1] - held[10] < 10_000, held


async def test_a_flood_of_scraps_is_bounded_and_pushes_out_no_limit(local):
    limit = Limit("one", 1, 60)
    await local.take([limit], 1000)
    for number in range(100):
        await local.remember(str(number), bytes(2**20), 3600)
    await local.remember("99", bytes(local_live.SCRAP_BYTES), 3600)
    assert held_bytes(local) < local_live.SCRAP_BYTES
    assert [await local.recall(key) is None for key in ("0", "98", "99")] == [True, False, True]
    assert await local.take([limit], 1000) == 60


@pytest.mark.parametrize("live", ["served"], indirect=True)
async def test_calls_that_arrive_together_make_one_trip(live, monkeypatch):
    trips, pipeline = [], live.client.pipeline
    monkeypatch.setattr(live.client, "pipeline", lambda **options: trips.append(1) or pipeline(**options))
    assert await asyncio.gather(*(live.get(REF) for _ in range(300))) == [None] * 300
    assert len(trips) == 1


async def test_moves_are_decided_from_redis_and_a_finished_match_leaves_it(stored, monkeypatch):
    services, loaded = stored.app.services, []
    ana = stored.member("ana")
    ref = match_ref(await ana.opens())
    load, hall = services.store.load, (await services.live.get(ref)).hall
    [host] = (await stored.view(ref.id))["awaited"]
    with monkeypatch.context() as patch:
        patch.setattr(services.store, "load", lambda ref: loaded.append(ref) or load(ref))
        await services.engine.submit(hall, ref, Move("load", host, {"fuel": 1, "payload": 1}))
    assert (loaded, (await services.live.get(ref)).rev) == ([], 2)
    await ana.says("/rocket cancel")
    assert await services.live.get(ref) is None


async def test_a_stale_redis_causes_no_wrong_refusal_and_loses_no_move(stored):
    live = stored.app.services.live
    ana, ben, cy = stored.members("ana", "ben", "cy")
    ref = match_ref(await ana.opens("/rocket new bid:50"))
    stale = await live.get(ref)
    for player, line in (
        (ben, "/rocket join 70 40"),
        (cy, "/rocket join 70 40"),
        (ana, "/rocket start 70 40"),
    ):
        await live.drop(ref)
        await live.put(stale)
        assert (await player.says(line)).refusal is None
    assert len((await stored.view(ref.id))["result"]["flights"]) == 3


async def test_a_redis_that_outlives_a_database_put_back_from_a_copy_is_not_believed(settings, redis_server):
    async with ConsoleClub(Settings(data=settings.data, redis_url=redis_server.url)) as club:
        ana, ben, cy = club.members("ana", "ben", "cy")
        await ana.says("/rocket new bid:50")
        for player, source, target in ((ben, "data", "copy"), (cy, "copy", "data")):
            await club.stop()
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(source, target)
            await club.start()
            await player.says("/rocket join 70 40")
        await ana.says("/rocket cancel")
        assert [await player.balance() for player in (ana, ben, cy)] == [1000] * 3


async def test_play_goes_on_while_redis_is_down(settings):
    server = RedisServer()
    server.start()
    try:
        async with ConsoleClub(Settings(data=settings.data, redis_url=server.url)) as club:
            ana, live = club.member("ana"), club.app.services.live
            await ana.says("/rocket practice")
            server.stop()
            assert (await ana.presses("Safe")).data["phase"] == "finished"
            assert [await live.take([Limit("once", 1, 60)], 1000) for _ in range(2)] == [0, 60]
    finally:
        server.stop()
