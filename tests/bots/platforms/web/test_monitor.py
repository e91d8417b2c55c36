import math

import pytest
from aiohttp.test_utils import TestClient, TestServer
from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr

from bots.dispatch.requests import Typed
from bots.platforms.web.monitor import make_monitor
from core.store.directory import Connection
from core.store.port import StorageDown
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY
from tests.waiting import eventually


@pytest.fixture
async def monitor(settings):
    async with (
        ConsoleClub(settings.model_copy(update={"telegram_token": SecretStr("1:x")})) as club,
        TestClient(TestServer(make_monitor(club.app))) as client,
    ):
        yield club, client


async def figures(client):
    families = text_string_to_metric_families(await (await client.get("/metrics")).text())
    samples = (sample for family in families for sample in family.samples)
    return {(each.name.removeprefix("playhall_"), *each.labels.values()): each.value for each in samples}


async def test_metrics_count_what_happened(monitor):
    club, client = monitor
    await club.ask("ana", Typed("/rocket new"), "first")
    await club.ask("ana", Typed("/rocket new"), "second")
    club.clock.advance(7)
    seen = await figures(client)
    assert (seen["moves_total", "match"], seen["refusals_total", "already_seated"]) == (1, 1)
    assert (seen["answer_seconds_count",], seen["outbox_depth",], seen["outbox_age_seconds",]) == (2, 1, 7)
    await club.wait(DAY - 100)
    club.clock.advance(100)
    await club.settle()
    seen = await figures(client)
    assert (seen["deadline_lateness_seconds_count",], seen["deadline_lateness_seconds_sum",]) == (2, 7)
    assert seen["outbox_depth",] == 0
    registry = club.app.services.metrics.registry
    await eventually(lambda: registry.get_sample_value("playhall_event_loop_lag_seconds_count"))


async def test_it_is_ready_only_with_its_store_and_platforms_but_alive_regardless(monitor, monkeypatch):
    club, client = monitor

    async def ready():
        response = await client.get("/readyz")
        return response.status, await response.json()

    async def down(query):
        raise StorageDown

    assert await ready() == (503, {"telegram": False, "sql": True})
    club.app.heartbeats.watch("telegram", lambda: [Connection("telegram")])
    assert await ready() == (200, {"telegram": True, "sql": True})
    with monkeypatch.context() as patch:
        patch.setattr(club.app.services.store, "read", down)
        assert await ready() == (503, {"telegram": True, "sql": False})
        assert (await client.get("/healthz")).status == 200
        assert math.isnan((await figures(client))["outbox_depth",])


async def test_the_public_site_has_none_of_it(site):
    assert [(await site.get(path)).status for path in ("/healthz", "/readyz", "/metrics")] == [404] * 3
