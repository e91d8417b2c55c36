"""The 30 s rule across workers, on the manual clock."""

import pytest

from bots.dispatch.requests import Request, Role, Typed, person
from core.engine.audit import audit
from core.matches.match import match_ref
from core.store.directory import Connection, Place
from tests.clubs.club import START
from tests.clubs.direct import PLATFORMS

TELEGRAM = Connection("telegram")
LOBBY_SECONDS = 16


async def open_lobby(app, place, connection):
    async def role_in(place):
        return Role.MANAGER

    for text in (f"/admin set lobby_expiry {LOBBY_SECONDS}s", "/rocket new"):
        request = Request(
            f"{place}{text}",
            PLATFORMS[place.platform],
            person(place.platform, 1, "Ana"),
            place,
            role_in,
            connection,
        )
        reply = await app.dispatcher.handle(request, Typed(text))
    return match_ref(reply.message.data["id"])


@pytest.mark.parametrize(("away", "extension"), [(30, 0), (32, 32)])
async def test_a_dead_worker_extends_only_its_own_halls_clocks_and_only_past_30_s(
    apps, clock, away, extension
):
    lobbies = [await open_lobby(apps[2], Place("telegram", "-1"), TELEGRAM)]
    for shard, app in enumerate(apps):
        connection = Connection("discord", shard, 3)
        app.heartbeats.watch("discord", lambda own=connection: [own])
        app.heartbeats.watch("telegram", lambda: [TELEGRAM])
        lobbies.append(await open_lobby(app, Place("discord", str(shard), "1", route=shard), connection))
    services, ended = apps[0].services, {}

    for second in range(2, away + LOBBY_SECONDS + 1, 2):
        clock.advance(2)
        for app in apps if second >= away else apps[:2]:
            await app.scheduler.fire_due()
        for ref in lobbies:
            if (await services.store.load(ref)).watched_since is None:
                ended.setdefault(ref, clock.now() - START)

    # Even a short absence holds the deadline until the shard is back, as it might have become a long one.
    assert [ended[ref] for ref in lobbies] == [LOBBY_SECONDS] * 3 + [max(away, LOBBY_SECONDS + extension)]
    assert (await audit(services.store, services.codec)).faults == []
