import asyncio

from bots.dispatch.allowance import Allowance
from bots.dispatch.budgets import RateQueue
from core.store.port import Limit


async def test_the_first_in_a_full_queue_waits_before_asking_again(console, monkeypatch):
    services, start, asked = console.app.services, console.clock.now(), []
    take = services.live.take
    monkeypatch.setattr(
        services.live, "take", lambda limits, now: asked.append(now - start) or take(limits, now)
    )
    queue = RateQueue(services, Limit("calls", 1, 5))
    assert [await queue.take_turn() - start for _ in range(2)] == [0, 5]
    assert asked == [0, 0, 5]


async def test_those_in_a_queue_go_in_order_and_within_the_limit(console):
    start, queue = console.clock.now(), RateQueue(console.app.services, Limit("calls", 2, 5))
    turns = await asyncio.gather(*(queue.take_turn() for _ in range(5)))
    assert [each - start for each in turns] == [0, 0, 5, 5, 10]


def test_an_allowance_may_be_overdrawn_and_saves_up_no_more_than_its_burst():
    allowance = Allowance(burst=3, seconds_each=10)
    allowance.charge(3, now=1000)
    assert allowance.seconds_to_wait(1000) == 0
    allowance.charge(2, now=1000)
    assert [allowance.seconds_to_wait(now) for now in (1000, 1015, 1020)] == [20, 5, 0]
    allowance.charge(4, now=9000)
    assert allowance.seconds_to_wait(9000) == 10


async def test_a_use_that_a_player_waits_for_finds_room_that_the_rest_have_left(console):
    start, queue = console.clock.now(), RateQueue(console.app.services, Limit("calls", 10, 5))
    kinds = [True, *[False] * 7, True, True, False]
    turns = [await queue.take_turn(is_awaited=each) - start for each in kinds]
    assert turns == [*[0] * 10, 5]
    assert [await queue.take_turn() - start for _ in range(8)] == [*[5] * 7, 10]
    console.clock.advance(60)
    assert len({await queue.take_turn() for _ in range(10)}) == 1
