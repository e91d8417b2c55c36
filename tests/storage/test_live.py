import asyncio
import shutil

import pytest

from bots.settings.model import Settings
from core.machines.machine import Move, Ref
from core.matches.match import match_ref
from core.store.port import Limit, Stored
from storage.redis import RedisLive
from tests.clubs import ConsoleClub
from tests.servers import RedisServer

REF = Ref("match", "m")


@pytest.fixture(params=["in process", "server"])
async def live(request):
    url = request.getfixturevalue("redis_server").url if request.param == "server" else None
    opened = RedisLive(url, request.node.name)
    yield opened
    await opened.close()


def revision(rev):
    return Stored(REF, "h", "rocket", 1, rev, b"\x00\n\xff" * rev, 5)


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


async def test_a_use_counts_by_the_callers_clock_however_redis_own_runs(live):
    instant = Limit("instant", 1, 0.001)
    assert await live.take([instant], 1000) == 0
    await live.client.set("marker", 1, px=2)
    while await live.client.exists("marker"):
        pass
    assert await live.take([instant], 1000) == 0.001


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
