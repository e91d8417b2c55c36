"""Makes costly answers, such as films and records, within bounds and never ahead of a move.

They are made one at a time, away from the event loop, with halls taking turns. Those who ask for the
same one share it, and it is kept for a while.
Each person and each hall may use only a share of the time.
"""

import asyncio
import logging
import pickle
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import TypeAlias, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache

from bots.dispatch.allowance import Allowance
from bots.dispatch.child_process import ChildProcess, WorkFailed
from bots.dispatch.drawing_process import DrawingProcess
from core.engine.clock import Clock
from core.frozen import frozen
from core.machines.refusals import Refusal

log = logging.getLogger(__name__)
R = TypeVar("R")
# Reads what the work needs, once its turn has come, and returns the function that does it.
Prepare: TypeAlias = Callable[[], Awaitable[Callable[[], R]]]
_Make: TypeAlias = Callable[[], Awaitable[bytes]]

KEPT_BYTES, KEPT_SECONDS = 16 * 2**20, 3600
ENTRY_BYTES = 1000  # About what a key takes.
# Seconds of work that may be used at once, and the share of real time at which they come back.
PERSON_BURST, PERSON_SHARE = 30, 0.1
HALL_BURST, HALL_SHARE = 120, 0.3
LEAST_CHARGE = 1  # To a person, even for an answer that was kept: its file must still be sent.
MOST_WAITING, HALL_WAITING, PERSON_WAITING = 64, 16, 3
LONGEST_WAIT_SECONDS = 600  # Discord takes an answer for 15 minutes.
LONGEST_DEBT_SECONDS = 1800  # One that seems longer is from before the clock went back.
ALLOWANCES_KEPT = 10_000


@frozen
class Payer:
    """Whose time an answer takes. One who is not `limited` still waits for a turn."""

    person: str
    hall: str
    limited: bool = True


class CostlyAnswers:
    def __init__(self, clock: Clock, drawing: DrawingProcess | None = None) -> None:
        self._clock = clock
        self._child = ChildProcess()
        self._drawing = drawing or DrawingProcess()
        # Pickled, since objects would take several times the memory, and an unknown amount.
        self._kept: TTLCache[Hashable, bytes] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, clock.now, lambda done: len(done) + ENTRY_BYTES
        )
        self._making: dict[Hashable, tuple[Payer, asyncio.Task[bytes]]] = {}
        self._allowances: LRUCache[tuple[str, str], Allowance] = LRUCache(ALLOWANCES_KEPT)
        self._turn = asyncio.Lock()
        self._halls_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(self, payer: Payer, key: Hashable | None, prepare: Prepare[R], *, draws: bool = False) -> R:
        """The answer with this key, or a `Refusal`. With no key, it is neither shared nor kept.

        Work that `draws` goes to the process that has the fonts and sprites.
        """

        async def make() -> bytes:
            return await (self._drawing if draws else self._child).run(await prepare())

        own = self._persons(payer)
        self._require(payer, own, "own_share")
        own.charge(LEAST_CHARGE, self._clock.now())
        done = self._kept.get(key)
        if done is None:
            task = self._making[key][1] if key in self._making else self._begin(payer, key, make)
            done = await asyncio.shield(task)
        value: R = pickle.loads(done)
        return value

    async def close(self) -> None:
        tasks = [task for _, task in self._making.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._child.close()

    def _begin(self, payer: Payer, key: Hashable | None, make: _Make) -> asyncio.Task[bytes]:
        self._require(payer, self._halls(payer), "halls_share")
        ahead = [each for each, _ in self._making.values()]
        if payer.limited and Counter(each.person for each in ahead)[payer.person] >= PERSON_WAITING:
            raise Refusal("slow_down", "own_queue")
        if len(ahead) >= MOST_WAITING or Counter(each.hall for each in ahead)[payer.hall] >= HALL_WAITING:
            raise Refusal("slow_down", "queue")
        name, task = object() if key is None else key, asyncio.create_task(self._make(payer, key, make))
        self._making[name] = payer, task
        task.add_done_callback(partial(self._made, name))
        return task

    def _made(self, name: Hashable, task: asyncio.Task[bytes]) -> None:
        del self._making[name]
        if not task.cancelled() and isinstance(error := task.exception(), WorkFailed):
            log.warning("A costly answer failed in its process:\n%s", error)

    async def _make(self, payer: Payer, key: Hashable | None, make: _Make) -> bytes:
        timer = asyncio.get_running_loop().time
        asked_at = timer()
        # A hall has only one in the common line, so halls take turns.
        async with self._halls_turns.setdefault(payer.hall, asyncio.Lock()), self._turn:
            began = timer()
            if began - asked_at > LONGEST_WAIT_SECONDS:
                raise Refusal("slow_down", "queue")
            self._require(payer, self._halls(payer), "halls_share")  # Those ahead may have used it up.
            try:
                done = await make()
            finally:
                for allowance in (self._persons(payer), self._halls(payer)):
                    allowance.charge(timer() - began, self._clock.now())
        if key is not None:
            with suppress(ValueError):  # It is larger than the whole cache.
                self._kept[key] = done
        return done

    def _persons(self, payer: Payer) -> Allowance:
        return self._allowances.setdefault(
            ("person", payer.person), Allowance(PERSON_BURST, 1 / PERSON_SHARE)
        )

    def _halls(self, payer: Payer) -> Allowance:
        return self._allowances.setdefault(("hall", payer.hall), Allowance(HALL_BURST, 1 / HALL_SHARE))

    def _require(self, payer: Payer, allowance: Allowance, why: str) -> None:
        now = self._clock.now()
        allowance.clear_at = min(allowance.clear_at, now + LONGEST_DEBT_SECONDS)
        if payer.limited and (wait := allowance.seconds_to_wait(now)):
            raise Refusal("slow_down", why, at=int(now + wait) + 1)
