"""Draws pictures and films in a child process, so that drawing never takes the interpreter from play.

There is one such child, since each copy of the fonts and sprites takes some 100 MB. It gives every drawing a
thread, so that a move's picture waits for no film. Its callers limit how many there are at once.
"""

import asyncio
import gc
import logging
import os
import pickle
import struct
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from bots.dispatch import child_process
from bots.dispatch.child_process import WorkFailed, answer_to, become_child, run_in_thread, start_child
from bots.presentation.picture_cache import NotDrawn
from core.machines.refusals import Refusal

log = logging.getLogger(__name__)

HEADER = struct.Struct("!QQ")  # The job's number, and the length of what follows.
TRIES = 2
NICENESS = 5  # So that, woken on the bot's own core, it does not cut in. Costly answers give way to both.
THREADS = 8  # More than its callers ever ask for.
SWITCH_SECONDS = 0.001  # Pillow gives up the GIL at every paste, and a film would keep it for 5 ms each time.


class _Died(Exception):
    """The child ended before it answered."""


class DrawingProcess:
    """Until it is started, it draws in this process's threads."""

    def __init__(self, warm_ups: Sequence[Callable[[], object]] = ()) -> None:
        self._warm_ups = warm_ups
        self._child: _Child | None = None

    def start(self) -> None:
        """Returns at once. A drawing that is asked for meanwhile goes ahead of the warming up."""
        self._running()

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.close()

    async def run(self, work: Callable[[], Any]) -> bytes:
        """Its pickled result, or its `Refusal`. Work that overruns or keeps killing the child is refused."""
        if self._child is not None:
            # A game's drawing need not be picklable, and may rely on something that only this process has.
            with suppress(pickle.PicklingError, AttributeError, TypeError, WorkFailed, OSError):
                return await self._in_child(pickle.dumps(work))
        return await run_in_thread(work)

    async def draw(self, picture: Callable[[], bytes]) -> bytes:
        try:
            drawn: bytes = pickle.loads(await self.run(picture))
        except Refusal as refusal:
            log.warning("A picture is left out, as it could not be drawn: %s", refusal.code)
            raise NotDrawn from refusal
        return drawn

    async def _in_child(self, job: bytes) -> bytes:
        for _ in range(TRIES):
            if self._child is not None:  # Or it has been closed meanwhile.
                with suppress(_Died):
                    return await self._running().run(job)
        raise child_process.too_costly()

    def _running(self) -> "_Child":
        if self._child is None or self._child.has_ended:
            self._child = _Child(self._warm_ups)
        return self._child


class _Child:
    """One life of the process."""

    def __init__(self, warm_ups: Sequence[Callable[[], object]]) -> None:
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[bytes | None]] = {}
        self._idle = asyncio.Event()
        self._process = asyncio.create_task(start_child(__name__))
        self._warming = asyncio.create_task(self._warm_up(warm_ups))
        self._reading = asyncio.create_task(self._read())
        self.has_ended = False

    async def run(self, job: bytes) -> bytes:
        process = await asyncio.shield(self._process)
        if self.has_ended:
            raise _Died
        assert process.stdin
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        self._idle.clear()
        try:
            process.stdin.write(HEADER.pack(number, len(job)) + job)
            async with asyncio.timeout(child_process.LONGEST_SECONDS):
                answer = await self._waiting[number]
        except TimeoutError:
            self._kill(process)  # A thread cannot be stopped. The other drawings start again in a new child.
            raise child_process.too_costly() from None
        finally:
            del self._waiting[number]
            if not self._waiting:
                self._idle.set()
        if answer is None:
            raise _Died
        return child_process.result_of(answer)

    async def close(self) -> None:
        self._warming.cancel()
        with suppress(OSError):
            self._kill(await self._process)
        await self._reading

    def _kill(self, process: asyncio.subprocess.Process) -> None:
        self.has_ended = True
        with suppress(ProcessLookupError):
            process.kill()

    async def _read(self) -> None:
        try:
            process = await self._process
        except OSError as error:
            self.has_ended = True
            log.warning("Cannot start the process that draws pictures: %s", error.strerror)
            return
        assert process.stdout and process.stdin
        with suppress(EOFError, OSError):
            while True:
                number, length = HEADER.unpack(await process.stdout.readexactly(HEADER.size))
                self._hand_over(number, await process.stdout.readexactly(length))
        if not self.has_ended:
            log.warning("The process that draws pictures has ended. The next picture starts another")
        self.has_ended = True
        self._warming.cancel()
        for number in self._waiting:
            self._hand_over(number, None)
        await child_process.reap(process)

    def _hand_over(self, number: int, answer: bytes | None) -> None:
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(answer)

    async def _warm_up(self, warm_ups: Sequence[Callable[[], object]]) -> None:
        """One at a time, and only while nothing else is being drawn."""
        for each in warm_ups:
            if self._waiting:
                await self._idle.wait()
            try:
                await self.run(pickle.dumps(partial(_for_its_effect, each)))
            except (_Died, OSError):
                return
            except Exception as error:
                log.warning("Could not warm up pictures with %r: %s", each, error)


def _for_its_effect(work: Callable[[], object]) -> None:
    work()
    gc.freeze()  # What it imported and made stays for good, so no collection need look at it.


def serve() -> None:
    """The child's side: answer each function that arrives as it finishes, until the parent has gone."""
    jobs, answers = become_child(NICENESS)
    sys.setswitchinterval(SWITCH_SECONDS)
    threads, writing = ThreadPoolExecutor(THREADS), threading.Lock()

    def draw(number: int, job: bytes) -> None:
        answer = answer_to(job)
        with writing:
            answers.write(HEADER.pack(number, len(answer)) + answer)
            answers.flush()

    while len(header := jobs.read(HEADER.size)) == HEADER.size:
        number, length = HEADER.unpack(header)
        threads.submit(draw, number, jobs.read(length))
    os._exit(0)  # Without waiting for a film that nobody will see.
