"""One seeded run: workers, players and faults, then calm until everything has ended, then the audit."""

import asyncio
import logging
import sqlite3
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from fakeredis import FakeRedis, FakeServer
from sqlalchemy import NullPool, create_engine

from bots.presentation.wording import Wording
from bots.settings.model import Settings
from bots.wiring import features_with, installed_plugins
from core.engine.audit import audit
from core.engine.engine import Engine
from core.engine.journal import Codec
from core.engine.transaction import Transaction
from core.machines.refusals import Refusal
from storage.opening import open_store
from tests.shortcuts.child import exchange

from .chaos import Chaos
from .loop import VirtualLoop, WallClock
from .model import Model
from .platforms import PLATFORMS, Chats
from .players import Players
from .traffic import Traffic
from .workers import WORKER, FaultyLive, FaultyStore, Worker

START, KEY = 1_800_000_000, "ab" * 32
STUCK_SECONDS_A_MOVE = 10  # Of virtual time. Far more than any mix of faults takes.
CROWDS = (3, 8, 20)  # Players who act at once.
MOST_CALM_STEPS = 3000
IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


class PlantedError(Exception):
    pass


@dataclass
class Run:
    tally: Counter
    faults: Counter
    trace: str


def simulate(seed, moves, *, rates=None, echo=None):
    """Play until `moves` journal rows are committed. Raises a `Violation` if the promise is broken."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="simulation-", dir=IN_MEMORY)))
        world = World(seed, folder, stack, rates, echo)
        return stack.enter_context(asyncio.Runner(loop_factory=VirtualLoop)).run(world.run(moves))


class World:
    def __init__(self, seed, folder, stack, rates, echo):
        self.random = Random(seed)
        self.chaos = Chaos(self.random, rates, lambda line: self.model.note(line))
        self.chats = Chats()
        self.redis = FakeServer()
        self.plugins = installed_plugins()
        # With a database's address, `open_app` expects other workers beside it.
        self.settings = Settings(
            _env_file=None,
            data=folder,
            database_url="postgresql://simulated",
            redis_url="redis://simulated",
            key=KEY,
            public_url="https://simulated",
        )
        self.workers = []
        self._echo = echo
        self._players_tasks = set()
        self._redis_admin = FakeRedis(server=self.redis)
        self._redis_copy = {}
        _pin_entropy(Random(f"entropy {seed}"), stack)
        self._opened = opened = open_store(folder, None, KEY)
        stack.callback(opened.store.writer.dispose)
        stack.callback(opened.store.reader.dispose)
        # With no threads, a read sees one moment without a transaction of its own, and is much faster.
        reader = create_engine(opened.store.reader.url, isolation_level="AUTOCOMMIT", poolclass=NullPool)
        self.reader = stack.enter_context(reader.connect())
        self._database = stack.enter_context(
            closing(sqlite3.connect(folder / "playhall.db", isolation_level=None))
        )
        self._codec = Codec(features_with(self.plugins).registry, opened.vault)
        self._stand_in(stack)

    async def run(self, moves):
        loop = asyncio.get_running_loop()
        loop.set_task_factory(_owned_task)
        loop.set_exception_handler(self._task_failed)
        loop.thread_delay = self._thread_delay
        self.clock = WallClock(START)
        self.model = Model(self._database, self._codec, self.chats, self._echo)
        self.requests = self.model.requests
        self._players = Players(self.random, self.model, self.chats, Traffic(self).ask)
        keepers = [asyncio.create_task(self._keep_worker()) for _ in range(self.random.randint(1, 3))]
        story = asyncio.create_task(self._story(moves))
        done, _ = await asyncio.wait([story, self.model.failure, *keepers], return_when="FIRST_COMPLETED")
        for worker in self.workers:
            worker.kill()
        if self.model.failure.done():
            raise self.model.failure.result()
        for each in done:
            each.result()
        return Run(self.model.tally, self.chaos.struck, self.model.trace.hexdigest())

    def spawn(self, work):
        task = asyncio.create_task(work)
        self._players_tasks.add(task)
        task.add_done_callback(self._players_tasks.discard)

    async def _story(self, moves):
        await asyncio.sleep(1)
        await self._players.arrive()
        crowd = self.random.choice(CROWDS)
        await asyncio.gather(*(self._keep_playing(moves) for _ in range(crowd)))
        self.chaos.end()
        while self._players_tasks:
            await asyncio.wait(self._players_tasks)
        await self._run_out()
        self.model.finish()
        for fault in (await audit(self._opened.store, self._codec)).faults:
            self.model.fail("audit", fault)

    async def _keep_playing(self, moves):
        while self.model.tally["moves"] < moves:
            self.chaos.progress = self.model.tally["moves"] / moves
            self._upset()
            if asyncio.get_running_loop().time() > STUCK_SECONDS_A_MOVE * (self.model.tally["moves"] + 100):
                self.model.fail("requests", "moves have stopped being made")
            await self._players.act()
            await self.chaos.lag(0.05)

    async def _keep_worker(self):
        while True:
            worker = Worker(self)
            self.workers.append(worker)
            await asyncio.wait([worker.spawn(worker.run())])
            worker.kill()
            self.workers.remove(worker)
            await asyncio.sleep(self.random.choice((0.1,) * 12 + (2, 2, 5, 40)))

    def _upset(self):
        chaos, random, redis = self.chaos, self.random, self._redis_admin
        if chaos.strikes("Redis emptied"):
            redis.flushall()
        if chaos.strikes("Redis put back"):
            for key, state in self._redis_copy.items():
                redis.set(key, state)
        elif random.random() < 0.02:
            self._redis_copy = {key: redis.get(key) for key in redis.keys("*:state:*")}
        if chaos.strikes("Redis down"):
            chaos.begin("Redis down", 1, 20)
        if chaos.strikes("SQL down"):
            chaos.begin("SQL down", 1, 45)
        if chaos.strikes("platform down"):
            chaos.begin(f"{random.choice(PLATFORMS)} down", 5, 60)
        if chaos.strikes("channel closed"):
            place = random.choice(self._players.places)
            chat = random.choice((place.chat, f"{place.chat}-{random.randrange(4)}"))
            chaos.begin(("closed", place.platform, chat), 5, 30)
        if chaos.strikes("clock jumps ahead"):
            self._jump(random.choice((10, 40, 600, 7200, 90_000)))
        if chaos.strikes("clock jumps back"):
            self._jump(-random.choice((1, 5, 45)))
        if chaos.strikes("clock jumps ahead and comes back"):
            self.spawn(self._excursion(random.choice((600, 90_000)), random.choice((1, 5, 20))))
        if chaos.strikes("quiet spell"):
            self._pass(random.choice((30, 120, 300, 900)))

    def _thread_delay(self, executor):
        is_thinking = getattr(executor, "_thread_name_prefix", "") == "think"
        return self.random.choice((2, 20, 100)) if is_thinking and self.chaos.strikes("slow think") else 0

    async def _excursion(self, ahead, seconds):
        self._jump(ahead)
        await asyncio.sleep(seconds)
        self._jump(-ahead)

    def _jump(self, seconds):
        self.model.note(f"the clock jumps by {seconds}")
        self.clock.jump(seconds)

    def _pass(self, seconds):
        """Skip time in which the connections were up and nobody played, so that deadlines pass."""
        self._jump(seconds)
        self._database.execute("UPDATE heartbeat SET at = at + ?", (seconds,))
        self.model.deadlines.attended(seconds)

    async def _run_out(self):
        """With nobody playing, deadlines alone must end every match and empty the outbox."""
        last_season = self.clock.now() + 31 * 86400  # Seasons would go on ending for ever.
        for _ in range(MOST_CALM_STEPS):
            await asyncio.sleep(1)
            [(notices, due)] = self.model.sql(
                "SELECT (SELECT count(*) FROM notice), min(at) FROM timer "
                "WHERE target NOT LIKE 'seasons:%' OR at < max(?, ?)",
                last_season,
                self.clock.now() + 86400,
            )
            [(closed_accounts,)] = self.model.sql("SELECT count(*) FROM account WHERE handing_over")
            unfinished = self.model.sql(
                "SELECT hall FROM importing WHERE expires IS NULL UNION SELECT hall FROM resetting"
            )
            if not (notices or closed_accounts or unfinished) and due is None:
                await asyncio.sleep(5)
                return
            if not notices and due and due > self.clock.now():
                self._pass(int(due - self.clock.now()) + 1)
        self.model.fail("deadlines", f"{notices} notices and a timer for {due} are stuck")

    def _task_failed(self, loop, context):
        if "exception" in context:
            self.model.fail("errors", repr(context["exception"]))

    def _stand_in(self, stack):
        opened, finish, apply = self._opened, Wording.finish, Transaction.apply

        def open_shared(*args, **options):
            return replace(opened, store=FaultyStore(opened.store.writer, opened.store.reader))

        def undrawn(wording, card, *args, **named):
            return finish(
                wording, replace(card, picture=card.picture and (lambda words: b"")), *args, **named
            )

        def noting_revisions(transaction, snapshot, move):
            try:
                return apply(transaction, snapshot, move)
            except Refusal as refusal:
                refusal.revisions = {snapshot.ref: snapshot.rev}
                raise

        async def maybe_raising(engine, timer, errand=None):
            # Never so often that it is parked, or the run could not end.
            if failures[timer.id] < 2 and self.chaos.strikes("timer raises"):
                failures[timer.id] += 1
                raise PlantedError
            await fire(engine, timer, errand)

        def logged(record):
            if not (record.exc_info and record.exc_info[0] is PlantedError):
                self.model.fail("errors", errors.format(record))

        fire, failures = Engine.fire, Counter()
        loop_time = SimpleNamespace(monotonic=lambda: asyncio.get_running_loop().time())
        errors = logging.Handler(logging.ERROR)
        errors.emit = logged
        for name, value in {
            "bots.app.open_store": open_shared,
            "bots.app.RedisLive": FaultyLive,
            "bots.dispatch.child_process.ChildProcess._exchange": exchange,
            "bots.presentation.wording.Wording.finish": undrawn,
            "core.engine.transaction.Transaction.apply": noting_revisions,
            "core.engine.engine.Engine.fire": maybe_raising,
            "storage.redis.time": loop_time,
            "logging.root.handlers": [errors],
        }.items():
            stack.enter_context(patch(name, value))


def _pin_entropy(random, stack):
    stack.enter_context(patch("secrets.token_bytes", random.randbytes))
    stack.enter_context(patch("core.engine.vault.os", SimpleNamespace(urandom=random.randbytes)))


def _owned_task(loop, work, context=None):
    """A task belongs to the worker that started it, and dies with it."""
    task = asyncio.Task(work, loop=loop, context=context)
    if worker := WORKER.get():
        worker.tasks[task] = None
        task.add_done_callback(worker.tasks.pop)
    return task
