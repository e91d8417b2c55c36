import re
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cache

from sqlalchemy import event, func, select, update

from bots.app import open_app
from bots.wiring import installed_plugins
from core.engine.audit import audit
from core.engine.clock import ManualClock
from core.matches.match import match_ref
from core.store.reads import NextDue
from storage.sql import tables
from tests.games import dice
from tests.shortcuts.pictures import drawn

START = 1_800_000_000
MINUTE, HOUR, DAY = 60, 3600, 86400


@dataclass
class Seen:
    """A message as a player sees it. `source` is the platform's own object, for pressing its buttons."""

    text: str
    buttons: list = field(default_factory=list)
    upload: bytes | None = None  # Its picture as sent, which may be a placeholder.
    files: dict = field(default_factory=dict)
    pinged: set = field(default_factory=set)
    private: bool = False
    source: object = None
    refusal: str | None = None  # Only the console tells these two.
    data: dict | None = None

    @property
    def picture(self):
        return drawn(self.upload)


def is_card(seen):
    """A call to act may show the commitment too, but mentions someone."""
    return seen.buttons and not seen.pinged


class Member:
    def __init__(self, club, name):
        self.club = club
        self.name = name

    async def balance(self):
        answer = await self.says("/balance")
        return int(re.search(r"You have ([\d,]+) chip", answer.text)[1].replace(",", ""))

    async def opens(self, command="/rocket new"):
        """Open a table, and return its id."""
        before = set(self.club.matches())
        await self.says(command)
        [match] = set(self.club.matches()) - before
        return match

    async def loads(self, fuel, payload, on=None):
        """Join, or change a load, by buttons alone."""
        await self.presses("Custom…", on or self.club.card())
        await self.types(fuel=fuel, payload=payload)
        return await self.presses("Confirm")

    def sees_button(self, label):
        return next(seen for seen in reversed(self.visible()) if label in seen.buttons)


class AttendedClock(ManualClock):
    """The bot is up while this moves, so its connections' heartbeats keep pace."""

    club = None

    def advance(self, seconds):
        super().advance(seconds)
        if self.club and self.club.app and seconds > 0:
            self.club.sql(update(tables.heartbeats).values(at=int(self.now())))


@cache
def _plugins_on(path):
    """A test that installs a game does so by adding to the path."""
    return installed_plugins()


class Club:
    def __init__(self, settings, start=START):
        self.settings = settings
        self.clock = AttendedClock(start)
        self.clock.club = self
        self.plugins = [*_plugins_on(tuple(sys.path)), dice.plugin]
        self.app = None
        self._running = AsyncExitStack()
        self._world = AsyncExitStack()
        self._starts = 0
        self._neighbours = []

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, kind, *rest):
        try:
            if kind is None:
                assert await self.audit() == []
                for club in (self, *self._neighbours):
                    club.check_platform()
        finally:
            await self.stop()
            await self._world.aclose()

    async def start(self):
        self.app = await self._running.enter_async_context(open_app(self.settings, self.clock, self.plugins))
        self._starts += 1
        self.app.services.entropy.seed(f"club {self._starts}")
        for club in (self, *self._neighbours):
            club.app = self.app
            await club.connect()

    async def neighbour(self, kind):
        """A chat on another platform, served by the same process."""
        club = kind(self.settings)
        club.app, club.clock, club._running, club._world = self.app, self.clock, self._running, self._world
        await club.connect()
        self._neighbours.append(club)
        return club

    async def stop(self):
        await self._running.aclose()
        self.app = None

    async def restart(self, away=5):
        """A new process. With the default stores, only drafts and limits outlive the old one."""
        await self.stop()
        self.clock.advance(away)
        await self.start()
        await self.settle()

    async def settle(self):
        """Fire and deliver all that can be, waiting out rate limits and back-offs."""
        await self.app.settle()
        while self.owed():
            waiting = tables.channels.c.id.in_(select(tables.notices.c.channel).where(self._is_due()))
            [(retry_at,)] = self.sql(select(func.min(tables.channels.c.retry_at)).where(waiting))
            assert retry_at > self.clock.now(), "notices are stuck"
            self.clock.advance(retry_at - self.clock.now() + 0.001)
            await self.app.settle()

    async def wait(self, seconds):
        until = self.clock.now() + seconds
        while (due := await self.app.services.store.read(NextDue(self.clock.now()))) and due <= until:
            self.clock.advance(due - self.clock.now())
            await self.settle()
        self.clock.advance(until - self.clock.now())
        await self.settle()

    async def audit(self):
        return (await audit(self.app.services.store, self.app.services.codec)).faults

    async def view(self, match):
        ref = match_ref(match)
        return await self.app.services.engine.view((await self.app.services.store.load(ref)).hall, ref)

    def check_platform(self):
        """Assert that the chat service saw nothing wrong."""

    def sql(self, statement):
        store = self.app.services.store
        if store._on_loop:  # A real process could not commit and tell of it within one turn of the loop.
            store._on_loop.forget_version()
        with store.writer.begin() as connection:
            result = connection.execute(statement)
            return result.all() if result.returns_rows else None

    def limit_pages(self, most):
        """Let SQLite's file grow no further than that, or than it has already, as if its disk were full."""
        store = self.app.services.store
        event.listen(
            store.writer, "checkout", lambda driver, *_: driver.execute(f"PRAGMA max_page_count={most}")
        )
        store._on_loop.close()

    async def empty_live(self):
        """Lose all live sessions, as when Redis is flushed."""
        live = self.app.services.live
        if self.settings.redis_url:
            await live.client.flushdb()
        else:
            live.__init__(self.clock.now)

    def owed(self):
        return self.sql(select(func.count()).select_from(tables.notices).where(self._is_due()))[0][0]

    def _is_due(self):
        return tables.notices.c.not_before <= self.clock.now()

    def matches(self):
        refs = self.sql(select(tables.machines.c.ref).where(tables.machines.c.ref.startswith("match:")))
        return [ref.removeprefix("match:") for (ref,) in refs]

    def members(self, *names):
        return [self.member(name) for name in names]

    def said(self, words):
        return [seen for seen in self.channel if words in seen.text]

    def card(self, match=""):
        """The newest live card."""
        return [seen for seen in self.said("Commitment") if match in seen.text and is_card(seen)][-1]
