"""Runs functions in a child process of low priority, where they cannot hold the interpreter from play.

The standard pool would not do: it cannot stop work that overruns, and its process stays while it is idle.
"""

import asyncio
import faulthandler
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from bots.presentation.locales import ADDED_FOLDERS, add_catalogues
from core.machines.refusals import Refusal

LONGEST_SECONDS = 120
IDLE_SECONDS = 60  # Then it ends, and its memory is free again.
MOST_BYTES = 512 * 2**20
NICENESS = 10
HEADER_BYTES = 8


class WorkFailed(Exception):
    """The function raised.

    This holds its frames and kind, but not its message, which could quote a secret.
    """


class ChildProcess:
    """Give it one function at a time. It starts when it is first needed."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._idling: asyncio.TimerHandle | None = None
        self._ending: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[], Any]) -> bytes:
        """Its pickled result, or its `Refusal`. Work that takes too much time or memory is refused too."""
        try:
            job = pickle.dumps(work)
        except (pickle.PicklingError, AttributeError, TypeError):
            # A game's rules need not be picklable, and their records must still be checked.
            return await run_in_thread(work)
        return result_of(await self._exchange(job))

    async def close(self) -> None:
        self._stop()
        if self._ending:
            await asyncio.shield(self._ending)

    async def _exchange(self, job: bytes) -> bytes:
        if self._idling:
            self._idling.cancel()
        if self._process is None or self._process.returncode is not None:
            self._process = await start_child(__name__)
        to_child, from_child = self._process.stdin, self._process.stdout
        assert to_child and from_child
        try:
            async with asyncio.timeout(LONGEST_SECONDS):
                to_child.write(len(job).to_bytes(HEADER_BYTES))
                to_child.write(job)
                length = int.from_bytes(await from_child.readexactly(HEADER_BYTES))
                answer = await from_child.readexactly(length)
        except BaseException as error:
            await self.close()
            if isinstance(error, TimeoutError):
                raise too_costly() from None
            raise
        self._idling = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._stop)
        return answer

    def _stop(self) -> None:
        process, self._process = self._process, None
        if self._idling:
            self._idling.cancel()
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            self._ending = asyncio.create_task(reap(process))


async def run_in_thread(work: Callable[[], Any]) -> bytes:
    """As `ChildProcess.run`, but in this process. Work that overruns is refused, and cannot be stopped."""
    try:
        return await asyncio.wait_for(asyncio.to_thread(lambda: pickle.dumps(work())), LONGEST_SECONDS)
    except TimeoutError:
        raise too_costly() from None


async def reap(process: asyncio.subprocess.Process) -> None:
    """Wait for a child that is ending. A job that it never read breaks its pipe, which is no news."""
    assert process.stdin
    process.stdin.close()
    await process.communicate()
    with suppress(OSError):
        await process.stdin.wait_closed()


def too_costly() -> Refusal:
    return Refusal("too_long", "costly")


def result_of(answer: bytes) -> bytes:
    """The pickled result in a child's answer. A failure is raised."""
    result: bytes | Exception = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result


async def start_child(module: str) -> asyncio.subprocess.Process:
    """A process that runs the module's `serve`."""
    return await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-c",
        f"import {module} as child; child.serve()",
        *ADDED_FOLDERS,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        # With an arena for each thread, glibc would keep what each of them once needed.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"},
    )


def serve() -> None:
    """The child's side: answer each function that arrives, until the parent has gone."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The operator's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    jobs, answers = become_child(NICENESS)
    with suppress(BrokenPipeError), answers:
        while length := int.from_bytes(jobs.read(HEADER_BYTES)):
            faulthandler.dump_traceback_later(2 * LONGEST_SECONDS, exit=True)  # If the parent was killed.
            answer = answer_to(jobs.read(length))
            faulthandler.cancel_dump_traceback_later()
            answers.write(len(answer).to_bytes(HEADER_BYTES) + answer)
            answers.flush()


def become_child(niceness: int) -> tuple[BinaryIO, BinaryIO]:
    """Set up what `start_child` started. Returns the pipes for jobs and for answers."""
    if sys.platform != "win32":
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    for folder in sys.argv[1:]:
        add_catalogues(Path(folder))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a game prints must not be taken for an answer.
    return sys.stdin.buffer, answers


def answer_to(job: bytes) -> bytes:
    failure: Exception
    try:
        return pickle.dumps(pickle.dumps(pickle.loads(job)()))
    except Refusal as refusal:
        failure = refusal
    except MemoryError:
        failure = too_costly()
    except Exception as error:
        failure = WorkFailed("".join([*traceback.format_tb(error.__traceback__), type(error).__name__]))
    return pickle.dumps(failure)
