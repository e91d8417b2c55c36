"""In a paired hall, only what involves someone from a platform that is away waits for it."""

import pytest
from sqlalchemy import update

from bots.dispatch.requests import Typed
from core.engine.clock import ManualClock
from core.store.directory import Connection
from core.tournaments.cup import tournament_ref
from storage.repos import timers
from storage.sql.tables import heartbeats
from tests.clubs.club import HOUR, MINUTE
from tests.clubs.direct import code_in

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


async def test_a_linked_player_who_has_moved_to_the_other_platform_holds_up_nothing(hall):
    await hall.dee.says("/balance")
    await hall.link(hall.dee, hall.tom)
    hall.up = [TELEGRAM]
    await pass_time(hall, 2 * HOUR)
    match = await fight(hall.tia, hall.tom)
    await pass_time(hall, 5 * MINUTE)
    assert (await hall.view(match))["turn"] == 2


async def test_a_tables_clock_does_not_wait_for_its_call_to_reach_a_platform_that_is_away(both):
    guild, group = both
    code = code_in(await guild.manager().says("/admin pair"))
    mod = group.manager()
    await mod.presses("Confirm", await mod.says(f"/admin pair {code}"))
    await mod.says("/tournament new game:rocket")
    for player in group.members("Tom", "Tia"):
        await player.says("/tournament join")
    guild.app.announcer.remove("discord")
    guild.app.heartbeats.watch("discord", list)
    guild.clock.club = None
    guild.sql(update(heartbeats).where(heartbeats.c.platform == "discord").values(at=0))
    mod.user.say(group.group, "/tournament start")
    await group.poll()
    for _ in range(3):
        await group.app.settle()
        group.clock.advance(2)
    [match] = group.matches()
    assert (await group.view(match))["deadline"] <= group.clock.now() + 5 * MINUTE


async def test_sqlite_finds_a_matchs_players_without_walking_through_a_chat(console):
    with console.app.services.store.reader.connect() as connection:
        due = timers._DUE.statement.compile(connection)
        rows = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {due}", (1,) * len(due.positiontup))
        plan = [row.detail for row in rows]
    attendances = [step for step in plan if "attendance" in step]
    assert attendances
    assert all("platform=? AND account=?" in step for step in attendances)
