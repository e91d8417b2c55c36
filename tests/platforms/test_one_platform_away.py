"""In a paired hall, only what involves someone from a platform that is away waits for it."""

import pytest
from sqlalchemy import update

from bots.commands.requests import Typed
from core.clock import ManualClock
from core.directory import Connection
from core.tournaments.cup import tournament_ref
from storage.tables import heartbeats
from tests.clubs.club import HOUR, MINUTE

DISCORD, TELEGRAM = Connection("discord"), Connection("telegram")


@pytest.fixture
async def hall(direct):
    direct.up = [DISCORD, TELEGRAM]
    direct.app.heartbeats.watch("both", lambda: direct.up)
    direct.mod = direct.manager("group", "telegram")
    await direct.pair(direct.manager(), direct.mod)
    direct.dee = direct.member("Dee")
    direct.tom, direct.tia, direct.ted = (
        direct.member(name, "group", "telegram") for name in ("Tom", "Tia", "Ted")
    )
    return direct


async def pass_time(hall, seconds):
    ManualClock.advance(hall.clock, seconds)
    up = heartbeats.c.platform.in_([each.platform for each in hall.up])
    hall.sql(update(heartbeats).where(up).values(at=int(hall.clock.now())))
    await hall.settle()


async def fight(host, guest):
    match = (await host.says("/showdown new timeout:5m")).match
    await guest.says(f"/showdown join match:{match}")
    await host.says(f"/showdown plan pass match:{match}")
    return match


async def test_a_match_waits_only_if_one_of_its_players_is_cut_off(hall):
    mixed, own = await fight(hall.tom, hall.dee), await fight(hall.tia, hall.ted)
    hall.up = [TELEGRAM]
    await pass_time(hall, 5 * MINUTE)
    assert [(await hall.view(match))["turn"] for match in (mixed, own)] == [1, 2]
    assert (await hall.tom.asks(Typed(f"/claim {mixed}"))).message.refusal == "try_again"

    deadline, hall.up = (await hall.view(own))["deadline"], [DISCORD, TELEGRAM]
    await hall.settle()
    assert (await hall.view(mixed))["deadline"] == hall.clock.now() + 5 * MINUTE
    assert (await hall.view(own))["deadline"] == deadline


async def test_the_others_outage_is_made_up_for_while_one_platform_stays_away(hall):
    mixed, own = await fight(hall.tom, hall.dee), await fight(hall.tia, hall.ted)
    hall.up = []
    await pass_time(hall, HOUR)
    hall.up = [TELEGRAM]
    await hall.settle()
    assert (await hall.view(own))["deadline"] == hall.clock.now() + 5 * MINUTE

    await pass_time(hall, HOUR)
    hall.up = [DISCORD, TELEGRAM]
    await hall.settle()
    view = await hall.view(mixed)
    assert (view["turn"], view["deadline"]) == (1, hall.clock.now() + 5 * MINUTE)


@pytest.mark.parametrize(("has_dee", "phase"), [(False, "running"), (True, "signup")])
async def test_a_cups_start_waits_only_for_its_entrants(hall, has_dee, phase):
    cup = (await hall.mod.says("/tournament new game:rocket start:in 10m")).data["id"]
    for player in (hall.tom, hall.tia, *[hall.dee] * has_dee):
        await player.says("/tournament join")
    hall.up = [TELEGRAM]
    await pass_time(hall, 11 * MINUTE)
    services = hall.app.services
    stored = await services.store.load(tournament_ref(cup))
    assert services.codec.snapshot(stored).view(None)["phase"] == phase
