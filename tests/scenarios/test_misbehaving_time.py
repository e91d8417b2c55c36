"""Clocks that step, sleep and disagree. Nobody forfeits for it, and later deadlines keep ordinary time."""

import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from bots.app import open_app
from bots.background.timekeeping import check_clock
from bots.dispatch.budgets import spend
from bots.dispatch.requests import Request, Role, Typed, person
from bots.platforms.telegram.sender import TELEGRAM
from core.engine.clock import DOUBT_SECONDS, SystemClock
from core.matches.match import match_ref
from core.store.directory import Connection, Place
from core.store.port import Limit, StorageDown
from core.store.writes import Beat, LeaseTimers
from storage.sql import tables
from tests.clubs.club import DAY, HOUR, MINUTE, START
from tests.waiting import eventually

LINE = Connection("telegram")


@pytest.fixture
def system(monkeypatch):
    """The machine's two clocks: the time of day, and seconds elapsed."""
    clocks = SimpleNamespace(day=float(START), elapsed=0.0)
    fake = SimpleNamespace(time=lambda: clocks.day + clocks.elapsed, monotonic=lambda: clocks.elapsed)
    for module in ("core.engine.clock", "bots.background.timekeeping"):
        monkeypatch.setattr(f"{module}.time", fake)
    return clocks


async def tick(clock, system, seconds):
    for _ in range(seconds):
        system.elapsed += 1
        await check_clock(clock, None)


@pytest.mark.parametrize("jump", [DAY, -DAY, 5])
async def test_a_jump_is_followed_only_once_it_has_lasted(system, jump):
    clock = SystemClock()
    for _ in range(2):
        system.day += jump
        await tick(clock, system, DOUBT_SECONDS - 1)
        assert clock.now() == START + system.elapsed
        system.day -= jump
        await tick(clock, system, 1)
    system.day += jump  # As after a sleep, which elapsed time leaves out.
    await tick(clock, system, DOUBT_SECONDS + 1)
    assert clock.now() == START + system.elapsed + jump


async def test_drift_is_taken_up_at_once(system):
    clock = SystemClock()
    system.day += 0.5
    await tick(clock, system, 1)
    assert clock.now() == START + 1.5


async def test_workers_go_by_the_databases_clock(server_settings, monkeypatch):
    wrong = SimpleNamespace(time=lambda: time.time() + DAY, monotonic=time.monotonic)
    monkeypatch.setattr("core.engine.clock.time", wrong)
    before = time.time()
    async with open_app(server_settings, clock := SystemClock()):
        assert before - 1 < clock.now() < time.time() + 1


class Hall:
    """A Telegram group whose bot has no defence but the store's: its clock is simply wrong for a while."""

    def __init__(self, club):
        self.club, self.clock, self.keys = club, club.clock, iter(range(1000))
        club.clock.club = None

    def jump(self, seconds):
        self.clock._set_to += seconds

    async def runs(self, seconds):
        self.club.app.heartbeats.watch("telegram", lambda: [LINE])
        for step in [0, *[20] * (seconds // 20)]:
            self.clock.advance(step)
            await self.club.settle()

    async def says(self, name, text):
        async def role_in(place):
            return Role.MEMBER

        who, key = person("telegram", name, name), f"key{next(self.keys)}"
        request = Request(key, TELEGRAM, who, Place("telegram", "-1"), role_in, LINE)
        return (await self.club.app.dispatcher.handle(request, Typed(text))).message

    async def fight(self):
        match = (await self.says("ana", "/showdown new timeout:5m")).match
        assert (await self.says("ben", f"/showdown join {match}")).refusal is None
        return match

    async def left(self, match):
        """The seconds that remain of its first turn."""
        view = await self.club.view(match)
        assert view["turn"] == 1, "its players have missed a turn"
        return view["deadline"] - self.clock.now()


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("jump", [DAY, -DAY])
async def test_after_a_jump_and_back_nobody_has_forfeited_and_new_tables_keep_time(direct, jump, restarts):
    hall = Hall(direct)
    earlier = await hall.fight()
    hall.jump(jump)
    await hall.runs(20)
    meanwhile = await hall.fight()
    hall.jump(-jump)
    if restarts:
        await direct.restart(away=0)
    await hall.runs(20)
    later = await hall.fight()

    assert min([await hall.left(earlier), await hall.left(meanwhile)]) >= 4 * MINUTE
    await hall.runs(4 * MINUTE)
    assert await hall.left(later) == MINUTE

    hall.clock.advance(HOUR)  # A real outage still counts.
    await hall.runs(0)
    assert await hall.left(later) == MINUTE
    await hall.runs(MINUTE)
    assert (await direct.view(later))["turn"] != 1 or (await direct.view(later))["status"] != "playing"


async def test_an_outage_from_before_the_clock_came_back_is_not_made_up_for_again(direct):
    hall, engine = Hall(direct), direct.app.services.engine
    match = await hall.fight()
    stored = await direct.app.services.store.load(match_ref(match))
    ahead = {"started": int(hall.clock.now()), "ended": int(hall.clock.now()) + DAY}
    direct.sql(tables.outages.insert().values(platform="telegram", shard=0, shards=1, **ahead))
    direct.sql(tables.heartbeats.update().values(at=ahead["ended"]))
    with pytest.raises(StorageDown, match="gone back"):
        await engine.current(stored.hall, stored.ref)
    await direct.restart(away=0)
    await hall.runs(0)
    assert await hall.left(match) == 5 * MINUTE


async def test_a_deadline_that_is_leased_waits_with_its_outage_when_its_connection_falls_silent(direct):
    hall, services = Hall(direct), direct.app.services
    match, began = await hall.fight(), int(hall.clock.now())
    rev, back = (await services.store.load(match_ref(match))).rev, began + HOUR
    hall.jump(HOUR)
    await services.store.run(Beat(LINE, back))
    timers = await services.store.run(LeaseTimers(back, back + 15, 200))
    assert match_ref(match) in [each.target for each in timers]

    elsewhere = {"platform": "discord", "shard": 0, "shards": 1, "started": began, "ended": back + 20}
    direct.sql(tables.outages.insert().values(elsewhere))
    for timer in timers:
        await services.engine.fire(timer)
    assert (await services.store.load(match_ref(match))).rev == rev

    hall.jump(20)
    await hall.runs(0)
    assert await hall.left(match) == 5 * MINUTE - 20


async def test_a_claim_that_a_jump_overtakes_costs_nobody_a_turn(direct, monkeypatch):
    hall, engine = Hall(direct), direct.app.services.engine
    match, submit = await hall.fight(), engine.submit

    async def after_a_jump(*args, **options):
        hall.jump(DAY)
        return await submit(*args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(engine, "submit", after_a_jump)
        assert (await hall.says("ana", f"/claim {match}")).refusal == "try_again"
    await hall.runs(0)
    assert await hall.left(match) == 5 * MINUTE


@pytest.mark.parametrize("wait", ["leased_until", "retry_at", "closed_until"])
async def test_a_wait_that_is_written_after_the_clock_has_come_back_is_shortened(direct, wait):
    hall = Hall(direct)
    await hall.fight()
    direct.sql(tables.channels.update().values({wait: int(hall.clock.now()) + DAY}))
    await hall.runs(2 * MINUTE)
    assert direct.sql(tables.channels.select())[0]._mapping[wait] <= hall.clock.now()


async def test_going_back_reopens_no_channel_that_was_closed_for_good(direct):
    hall = Hall(direct)
    await hall.fight()
    direct.sql(tables.channels.update().values(closed_until=tables.FOR_GOOD))
    hall.jump(-DAY)
    await hall.runs(0)
    assert [row.closed_until for row in direct.sql(tables.channels.select())] == [tables.FOR_GOOD]


async def test_what_was_sent_while_the_clock_was_ahead_spends_no_later_budget(direct):
    hall, limits = Hall(direct), [Limit("group", 1, MINUTE)]
    hall.jump(DAY)
    assert await spend(direct.app.services, limits) == 0
    hall.jump(-DAY)
    assert [await spend(direct.app.services, limits) for _ in range(2)] == [0, MINUTE]


async def test_the_sweep_goes_on_after_the_systems_time_steps_back(direct):
    """APScheduler then finds its next run far in the future."""
    await direct.member("Ana").says("/rocket new")
    scheduler, [match] = direct.app.scheduler, direct.matches()
    scheduler.start()
    scheduler._jobs.modify_job("sweep", next_run_time=datetime.now(UTC) + timedelta(days=1))
    direct.clock.advance(DAY)

    async def has_expired():
        return (await direct.view(match))["status"] == "cancelled"

    await eventually(has_expired)


async def test_heartbeats_go_on_while_a_sweep_is_stuck(direct):
    scheduler = direct.app.scheduler
    direct.app.heartbeats.watch("telegram", lambda: [LINE])
    async with scheduler._sweeping:
        scheduler.start()
        await eventually(lambda: direct.sql(tables.heartbeats.select()))
