"""Live sessions in a Redis server."""

import json
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from core.machines.machine import Ref
from core.store.port import Limit, Stored
from core.store.writes import OUTAGE_SECONDS
from storage.batching import Batcher
from storage.local_live import IDLE_LIMIT_SECONDS, IDLE_STATE_SECONDS, LocalLive, saved_uses
from storage.sql.connections import StoreUnusable

log = logging.getLogger(__name__)
Command: TypeAlias = tuple[Any, ...]

TIMEOUT_SECONDS = 0.5
REST_SECONDS = 5  # After a failure, so that a dead server does not slow every move.
PIPELINE_SIZE = 500
REV_DIGITS = 12
DOWN: Any = object()  # The answer while the server is down.

# A state is stored after its revision, in REV_DIGITS digits, so that comparing them as text will do.
PUT_IF_NEWER = f"""
for i, key in ipairs(KEYS) do
  if redis.call('GETRANGE', key, 0, {REV_DIGITS - 1}) < string.sub(ARGV[i], 1, {REV_DIGITS}) then
    redis.call('SET', key, ARGV[i], 'EX', {IDLE_STATE_SECONDS})
  end
end
"""
# ARGV is now, a unique member, then each key's most and window. With no member, nothing is counted.
# Times are in milliseconds.
TAKE = f"""
local now, wait = tonumber(ARGV[1]), 0
for i, key in ipairs(KEYS) do
  local most, window = tonumber(ARGV[2 * i + 1]), tonumber(ARGV[2 * i + 2])
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now - window)
  redis.call('ZREMRANGEBYSCORE', key, now + {OUTAGE_SECONDS * 1000}, '+inf') -- The clock has gone back.
  if redis.call('ZCARD', key) >= most then
    local blocking = redis.call('ZRANGE', key, -most, -most, 'WITHSCORES')
    wait = math.max(wait, tonumber(blocking[2]) + window - now)
  end
end
if wait == 0 and ARGV[2] ~= '' then
  for i, key in ipairs(KEYS) do
    redis.call('ZADD', key, ARGV[1], ARGV[2])
    redis.call('PEXPIRE', key, ARGV[2 * i + 2] + {IDLE_LIMIT_SECONDS * 1000})
  end
end
return wait
"""


class RedisLive:
    """The live sessions, in Redis.

    While the server is down, states come from SQL, and limits and drafts are kept in this process.
    """

    def __init__(self, url: str, store_id: str, now: Callable[[], float] = time.time) -> None:
        self.client = _connect(url)
        self._spare = LocalLive(now)
        self._prefix = f"playhall:{store_id}:"
        self._resting_until = 0.0
        self._commands: Batcher[Command] = Batcher(self._pipeline, PIPELINE_SIZE)
        self._gets: Batcher[Ref] = Batcher(self._get_all, PIPELINE_SIZE)
        self._puts: Batcher[Stored] = Batcher(self._put_all, PIPELINE_SIZE)

    async def get(self, ref: Ref) -> Stored | None:
        value = await self._gets.submit(ref)
        if not value:
            return None
        header, _, blob = value.partition(b"\n")
        try:
            hall, rules, version, watched_since = json.loads(header[REV_DIGITS:])
            rev = int(header[:REV_DIGITS])
        except (ValueError, TypeError):
            return None
        return Stored(ref, hall, rules, version, rev, blob, watched_since)

    async def put(self, stored: Stored) -> None:
        await self._puts.submit(stored)

    async def drop(self, ref: Ref) -> None:
        await self._ask("DEL", self._key("state", ref))

    async def remember(self, key: str, value: bytes, seconds: int) -> None:
        if await self._ask("SET", self._key("scrap", key), value, "EX", seconds) is DOWN:
            await self._spare.remember(key, value, seconds)

    async def recall(self, key: str) -> bytes | None:
        value: bytes | None = await self._ask("GET", self._key("scrap", key))
        return await self._spare.recall(key) if value is DOWN else value

    async def forget(self, key: str) -> None:
        await self._ask("DEL", self._key("scrap", key))
        await self._spare.forget(key)

    async def take(self, limits: Sequence[Limit], now: float, *, counting: bool = True) -> float:
        keys = [self._key("limit", limit.key) for limit in limits]
        windows = [number for limit in limits for number in (limit.most, round(limit.seconds * 1000))]
        use = (round(now * 1000), secrets.token_hex(6) if counting else "")
        wait_ms: int = await self._ask("EVAL", TAKE, len(keys), *keys, *use, *windows)
        return await self._spare.take(limits, now, counting=counting) if wait_ms is DOWN else wait_ms / 1000

    async def own_limits(self) -> bytes | None:
        """The uses counted in this process and not in the server, for the next process to `adopt_limits`."""
        return await self._spare.own_limits()

    async def adopt_limits(self, counted: bytes) -> None:
        for name, moments in saved_uses(counted).items():
            key = self._key("limit", name)
            uses = [part for at in moments for part in (at, secrets.token_hex(6))]
            if await self._ask("ZADD", key, *uses) is DOWN:
                await self._spare.adopt_limits(counted)
                return
            await self._ask("EXPIRE", key, IDLE_LIMIT_SECONDS)

    async def close(self) -> None:
        for batcher in (self._gets, self._puts, self._commands):
            await batcher.finish()
        await self.client.aclose()

    async def _get_all(self, refs: Sequence[Ref]) -> list[bytes | None]:
        values: list[bytes | None] = await self._ask("MGET", *(self._key("state", ref) for ref in refs))
        return [None] * len(refs) if values is DOWN else values

    async def _put_all(self, states: Sequence[Stored]) -> list[None]:
        keys = [self._key("state", each.ref) for each in states]
        headers = (json.dumps([each.hall, each.rules, each.version, each.watched_since]) for each in states)
        values = [
            f"{each.rev:0{REV_DIGITS}}{header}\n".encode() + each.blob
            for each, header in zip(states, headers, strict=True)
        ]
        await self._ask("EVAL", PUT_IF_NEWER, len(keys), *keys, *values)
        return [None] * len(states)

    def _key(self, kind: str, name: object) -> str:
        return f"{self._prefix}{kind}:{name}"

    async def _ask(self, *command: Any) -> Any:
        if time.monotonic() >= self._resting_until:
            try:
                return await self._commands.submit(command)
            except (RedisError, OSError) as error:
                if time.monotonic() >= self._resting_until:
                    log.warning("Redis failed, so play goes on from SQL: %s", type(error).__name__)
                self._resting_until = time.monotonic() + REST_SECONDS
        return DOWN

    async def _pipeline(self, commands: Sequence[Command]) -> list[Any]:
        pipeline = self.client.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        results: list[Any] = await pipeline.execute(raise_on_error=False)
        return results


def _connect(url: str) -> Redis:
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
    except ValueError:
        raise StoreUnusable("PLAYHALL_REDIS_URL must look like redis://host:6379/0.") from None
    return Redis.from_pool(pool)
