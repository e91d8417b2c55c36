import asyncio
from types import SimpleNamespace

import pytest

from bots.platforms.web import throttle as limits
from bots.platforms.web.throttle import Throttle, Throttled
from core.matches import record
from core.store.port import StorageDown
from tests.clubs import ConsoleClub
from tests.waiting import eventually

from .site import fight, plan, visiting


@pytest.fixture
def timed():
    clock = SimpleNamespace(now=0.0)
    return Throttle(lambda: clock.now), clock


async def served(throttle, clock, address, seconds):
    try:
        async with throttle.admit(address):
            clock.now += seconds
    except Throttled:
        return False
    return True


@pytest.mark.parametrize(("addresses", "share"), [(1, limits.CLIENT_SHARE), (500, limits.SITE_SHARE)])
async def test_crawlers_get_only_their_share_of_the_time(timed, addresses, share):
    throttle, clock = timed
    busy = number = 0
    while clock.now < 1000:
        number += 1
        busy += 0.05 * await served(throttle, clock, f"2001:db8:{number % addresses:x}::{number % 999}", 0.05)
        clock.now += 0.02
    assert share * 1000 <= busy <= share * 1000 + limits.SITE_BURST + 0.1


async def test_one_crawler_does_not_shut_out_a_visitor(timed):
    throttle, clock = timed
    for _ in range(500):
        await served(throttle, clock, "192.0.2.1", 0.05)
        clock.now += 0.01
    assert [await served(throttle, clock, each, 0) for each in ("192.0.2.2", "::ffff:192.0.2.1")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("addresses", "most"), [(200, limits.MOST_QUEUED), (1, limits.CLIENT_QUEUED)])
async def test_requests_take_turns_and_a_long_line_is_refused(timed, addresses, most):
    throttle, gate, inside = timed[0], asyncio.Event(), []

    async def request(number):
        async with throttle.admit(f"192.0.2.{number % addresses}"):
            inside.append(number)
            await gate.wait()

    requests = [asyncio.create_task(request(number)) for number in range(most + 1)]
    with pytest.raises(Throttled):
        await requests.pop()
    assert inside == [0]
    gate.set()
    await asyncio.gather(*requests)
    await request(most)
    assert inside == list(range(most + 1))


@pytest.mark.parametrize(("proxies", "another"), [(0, 429), (1, 200)])
async def test_a_forwarded_address_is_believed_only_from_our_own_proxy(
    settings, timed, proxies, another, monkeypatch
):
    monkeypatch.setattr("bots.platforms.web.site.REFUSAL_HELD_SECONDS", 0)
    throttle, clock = timed
    async with (
        ConsoleClub(settings.model_copy(update={"web_proxies": proxies})) as club,
        visiting(club, throttle) as client,
    ):

        async def get(forwarded):
            return await client.get("/static/icon.svg", headers={"X-Forwarded-For": forwarded})

        await served(throttle, clock, "192.0.2.1" if proxies else "127.0.0.1", limits.CLIENT_BURST + 0.5)
        refused = await get("192.0.2.77, 192.0.2.1")
        assert refused.status == 429
        assert (await get("192.0.2.2")).status == another
        clock.now += int(refused.headers["Retry-After"])
        assert (await get("192.0.2.1")).status == 200


async def test_a_refusal_is_held_back_and_holds_up_nobody_else(console, monkeypatch):
    monkeypatch.setattr("bots.platforms.web.site.REFUSAL_HELD_SECONDS", 3600)
    refused = []

    class RefusesOne(Throttle):
        def admit(self, address):
            if not refused:
                refused.append(address)
                raise Throttled(1)
            return super().admit(address)

    async with visiting(console, RefusesOne()) as client:
        greedy = asyncio.ensure_future(client.get("/json/rev/abcdef"))
        await eventually(lambda: refused)
        assert ((await client.get("/help")).status, greedy.done()) == (200, False)
        greedy.cancel()


async def test_a_match_is_checked_once_for_each_revision(console, site, monkeypatch):
    ana, ben = console.members("Ana", "Ben")
    match, check, checks = await fight(ana, ben, 1), record.verify, []
    monkeypatch.setattr(record, "verify", lambda *given: checks.append(given) or check(*given))
    for _ in range(2):
        assert "1 finished round checks" in await (await site.get(f"/game/{match}/fairness")).text()
    for player in (ana, ben):
        await plan(player, match)
    assert "2 finished rounds check" in await (await site.get(f"/game/{match}/fairness")).text()
    assert len(checks) == 2


async def test_the_site_only_reads_and_says_when_storage_is_down(console, site, monkeypatch):
    assert (await site.post(f"/hall/{site.hall}")).status == 405
    assert (await site.get("/static/..%2Fsite.py")).status == 404

    async def down(ref):
        raise StorageDown

    with monkeypatch.context() as patch:
        patch.setattr(console.app.services.store, "load", down)
        response = await site.get("/json/rev/abcdef")
    assert (response.status, (await response.json())["refusal"]) == (503, "try_again")
