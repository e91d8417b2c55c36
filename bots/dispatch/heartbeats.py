"""Each working platform connection says so in SQL, which is how outages come to be measured."""

from collections.abc import Callable, Iterable

from core.engine.clock import Clock
from core.store.directory import Connection
from core.store.port import Store
from core.store.writes import HEARTBEAT_SECONDS, Beat


class Heartbeats:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.parked: dict[str, str] = {}  # Each platform that cannot be served, and why.
        self._store = store
        self._clock = clock
        self._sources: dict[str, Callable[[], Iterable[Connection]]] = {}
        self._readiness: dict[str, Callable[[], bool]] = {}
        self._written: dict[Connection, int] = {}

    def watch(
        self,
        platform: str,
        working: Callable[[], Iterable[Connection]],
        ready: Callable[[], bool] | None = None,
    ) -> None:
        """Keep heartbeats for a platform.

        `working` lists the connections on which players are heard right now. `ready` says whether this worker
        can do its whole share; without it, one connection is enough.
        """
        self._sources[platform] = working
        self._readiness[platform] = ready or (lambda: any(True for _ in working()))

    def is_connected(self, platform: str) -> bool:
        return platform in self._readiness and self._readiness[platform]()

    async def pulse(self) -> None:
        for connection in [each for working in self._sources.values() for each in working()]:
            await self.beat(connection)

    async def beat(self, connection: Connection) -> None:
        now = int(self._clock.now())
        last = self._written.get(connection)
        if last is None or abs(now - last) >= HEARTBEAT_SECONDS:
            await self._store.run(Beat(connection, now, may_rewind=last is None or now < last))
            self._written[connection] = now
