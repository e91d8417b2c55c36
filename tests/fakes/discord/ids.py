"""Snowflakes that carry the real time, because bots read creation times and shards from them."""

import itertools
import time

_DISCORD_EPOCH_MS = 1_420_070_400_000
_TIME_SHIFT = 22
_serial = itertools.count(1)


def snowflake():
    milliseconds = time.time_ns() // 1_000_000 - _DISCORD_EPOCH_MS
    return (milliseconds << _TIME_SHIFT) + next(_serial)


def shard_of(guild_id, shards):
    return (guild_id >> _TIME_SHIFT) % shards


def snowflake_on_shard(shard, shards):
    fresh = snowflake()
    return fresh - ((shard_of(fresh, shards) - shard) % shards << _TIME_SHIFT)
