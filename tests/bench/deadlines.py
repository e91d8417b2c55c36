"""10,000 lobbies that expire in the same second, beside the 10,000 commands that opened them."""

import asyncio
import time

from core.engine.clock import ManualClock
from core.halls.settings import DAY
from tests.bench.load import HALLS, crowd, rate
from tests.bench.report import Row
from tests.bench.stores import fresh_stores
from tests.clubs.club import START

PLAYERS, HOSTS_EACH, LOBBIES_EACH = 200, 5, 10
DEADLINES = PLAYERS * HOSTS_EACH * LOBBIES_EACH


async def run(settings):
    clock = ManualClock(START)
    async with crowd(settings, clock) as people:
        await people.seat(PLAYERS * HOSTS_EACH)

        async def opener(number):
            for host in range(number, PLAYERS * HOSTS_EACH, PLAYERS):
                for _ in range(LOBBIES_EACH):
                    yield await people.says(f"a{host}", "/showdown new stake:1", host % HALLS)

        ordinary = DEADLINES / await rate(list(map(opener, range(PLAYERS))), HOSTS_EACH * LOBBIES_EACH)
        clock.advance(DAY - 1)
        await people.app.scheduler.fire_due()  # Their reminders.
        [player], waits = await people.seat(1, "presser"), []
        clock.advance(1)
        began, firing = time.perf_counter(), asyncio.create_task(people.app.scheduler.fire_due())
        while not firing.done():
            asked = time.perf_counter()
            await anext(player)
            waits.append(time.perf_counter() - asked)
            await asyncio.wait([firing], timeout=0.1)
        assert firing.result() == DEADLINES
        return time.perf_counter() - began, ordinary, max(waits)


def measure():
    with fresh_stores("sqlite") as fresh:
        fired, ordinary, slowest = asyncio.run(run(fresh()))
    return [
        Row(
            "10,000 deadlines in one second",
            f"{fired:.1f} s",
            f"10,000 moves: {ordinary:.1f} s",
            fired / ordinary,
            "1.5x or less",
            fired <= 1.5 * ordinary,
        ),
        Row(
            "The slowest answer to a player meanwhile", f"{slowest:.2f} s", reach="under 1 s", met=slowest < 1
        ),
    ]
