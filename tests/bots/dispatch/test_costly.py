import asyncio
import os
import pickle
import sys
import threading
import time
from functools import partial

import pytest

from bots.dispatch import child_process, costly
from bots.dispatch.child_process import ChildProcess, WorkFailed
from bots.dispatch.costly import CostlyAnswers, Payer
from core.engine.clock import ManualClock
from core.machines.refusals import Refusal, whole_number
from tests.waiting import eventually

ANA, BEN = Payer("ana", "first"), Payer("ben", "second")


class Desk:
    """Costly answers whose making can be held up, and is noted."""

    def __init__(self):
        self.clock = ManualClock(1_800_000_000)
        self.answers = CostlyAnswers(self.clock)
        self.made = []
        self.open = asyncio.Event()
        self.open.set()

    def ask(self, payer, key, size=1):
        async def prepare():
            self.made.append(key)
            await self.open.wait()
            return partial(bytes, size)

        return asyncio.ensure_future(self.answers.get(payer, key, prepare))

    async def refusal(self, payer, key):
        with pytest.raises(Refusal) as refused:
            await self.ask(payer, key)
        return refused.value


@pytest.fixture
async def desk():
    opened = Desk()
    yield opened
    await opened.answers.close()


@pytest.fixture
async def child():
    opened = ChildProcess()
    yield opened
    await opened.close()


async def result(child, work):
    return pickle.loads(await child.run(work))


async def test_an_answer_is_shared_and_kept_unless_it_has_no_key(desk):
    desk.open.clear()
    impatient, *asked = (desk.ask(ANA, key) for key in ("film", "film", None, None))
    await eventually(lambda: desk.made)
    impatient.cancel()
    desk.open.set()
    assert await asyncio.gather(*asked, desk.ask(BEN, "film")) == [b"\0"] * 4
    await desk.ask(BEN, "film")
    assert desk.made == ["film", None, None]


async def test_what_is_kept_is_bounded_by_bytes_and_by_time(desk):
    for key, share in (("a", 0.6), ("b", 0.6), ("b", 0), ("a", 0), ("huge", 1), ("huge", 0)):
        await desk.ask(ANA, key, int(share * costly.KEPT_BYTES))
    desk.clock.advance(costly.KEPT_SECONDS)
    await desk.ask(ANA, "a")
    assert desk.made == ["a", "b", "a", "huge", "huge", "a"]


async def test_one_is_made_at_a_time_and_halls_take_turns(desk):
    desk.open.clear()
    asked = [desk.ask(payer, key) for payer, key in ((ANA, "a1"), (ANA, "a2"), (ANA, "a3"), (BEN, "b"))]
    assert await eventually(lambda: desk.made) == ["a1"]
    desk.open.set()
    await asyncio.gather(*asked)
    assert desk.made == ["a1", "b", "a2", "a3"]


@pytest.mark.parametrize(
    ("people", "halls", "most", "why"),
    [
        (1, 1, costly.PERSON_WAITING, "own_queue"),
        (99, 1, costly.HALL_WAITING, "queue"),
        (99, 99, costly.MOST_WAITING, "queue"),
    ],
)
async def test_a_long_line_is_refused_at_once(desk, people, halls, most, why):
    desk.open.clear()
    payers = [Payer(str(number % people), str(number % halls)) for number in range(most + 1)]
    asked = [desk.ask(payer, number) for number, payer in enumerate(payers[:-1])]
    assert (await desk.refusal(payers[-1], "one more")).why == why
    desk.open.set()
    await asyncio.gather(*asked)


async def test_a_hall_that_has_used_its_time_waits_and_no_other_does(desk, monkeypatch):
    monkeypatch.setattr(costly, "HALL_BURST", 0.01)
    desk.open.clear()
    first, second = desk.ask(ANA, "first"), desk.ask(Payer("cy", ANA.hall), "second")
    await eventually(lambda: desk.made)
    await asyncio.sleep(0.02)
    desk.open.set()
    await first
    with pytest.raises(Refusal):
        await second
    refusal = await desk.refusal(ANA, "third")
    await desk.ask(ANA, "first")
    await desk.ask(BEN, "elsewhere")
    desk.clock.advance(refusal.details["at"] - desk.clock.now())
    await desk.ask(ANA, "third")
    assert (refusal.why, desk.made) == ("halls_share", ["first", "elsewhere", "third"])


@pytest.mark.no_shortcuts
async def test_the_child_does_the_work_and_outlives_its_failures(child):
    pid = await result(child, os.getpid)
    assert await result(child, partial(print, "noise", flush=True)) is None
    with pytest.raises(Refusal) as refused:
        await child.run(partial(whole_number, "seats", 9, 2, 4))
    with pytest.raises(WorkFailed, match=r"ValueError$") as failed:
        await child.run(partial(int, "a sealed choice"))
    assert (refused.value.details["most"], "sealed" in str(failed.value)) == (4, False)
    assert os.getpid() != pid == await result(child, os.getpid)
    assert await result(child, lambda: os.getpid()) == os.getpid()  # It cannot be pickled.


@pytest.mark.no_shortcuts
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")
async def test_work_past_the_limits_is_refused_and_a_dead_or_idle_child_is_replaced(child, monkeypatch):
    assert await result(child, partial(os.nice, 0)) > os.nice(0)
    with pytest.raises(Refusal, match="too_long"):
        await child.run(partial(bytearray, child_process.MOST_BYTES))
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="too_long"):
        patch.setattr(child_process, "LONGEST_SECONDS", 0.05)
        await child.run(partial(time.sleep, 100))
    with pytest.raises(EOFError):
        await child.run(partial(os._exit, 1))
    monkeypatch.setattr(child_process, "IDLE_SECONDS", 0)
    pid = await result(child, os.getpid)
    await eventually(lambda: not os.access(f"/proc/{pid}", os.F_OK))
    assert await result(child, os.getpid) != pid


@pytest.mark.no_shortcuts
async def test_closing_waits_for_a_child_that_was_just_stopped_as_idle(child):
    await child.run(os.getpid)
    process = child._process
    child._stop()
    await child.close()
    assert process.returncode is not None


async def test_a_drawing_that_overruns_is_refused_and_holds_up_no_other(desk, monkeypatch):
    monkeypatch.setattr(child_process, "LONGEST_SECONDS", 0.01)
    released = threading.Event()

    async def prepare():
        return partial(released.wait, 60)

    with pytest.raises(Refusal, match="too_long"):
        await desk.answers.get(ANA, "endless", prepare, draws=True)
    assert await desk.ask(BEN, "next") == b"\0"
    released.set()
