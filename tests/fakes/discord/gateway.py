"""The gateway: one resumable stream of events for each shard."""

import asyncio
import secrets
from contextlib import suppress

from aiohttp import WSMsgType, web

from .ids import shard_of

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
_PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15  # Members, presences and message content.


class Connection:
    def __init__(self, socket):
        self.socket = socket
        self.pings = {}

    async def send(self, frame):
        with suppress(ConnectionError):  # The bot may be killed at any moment.
            await self.socket.send_json(frame)

    async def responds(self):
        """Whether the bot is alive. If so, it has also read everything sent before."""
        if self.socket.closed:
            return False
        key = secrets.token_bytes(8)
        pong = self.pings[key] = asyncio.get_running_loop().create_future()
        try:
            await self.socket.ping(key)
            return await pong
        except ConnectionError:
            return False
        finally:
            del self.pings[key]

    def settle_ping(self, key, alive):
        if key in self.pings and not self.pings[key].done():
            self.pings[key].set_result(alive)


class Stream:
    """The events since a shard's IDENTIFY, kept so that RESUME can replay them."""

    def __init__(self, connection):
        self.id = secrets.token_hex(16)
        self.connection = connection
        self.events = []

    async def dispatch(self, name, data):
        self.events.append({"op": DISPATCH, "s": len(self.events) + 1, "t": name, "d": data})
        await self.connection.send(self.events[-1])


class Gateway:
    def __init__(self, server):
        self._server = server
        self._connections = set()
        self._streams = {}

    async def all_shards_respond(self):
        streams = [self._streams.get(shard) for shard in range(self._server.shards)]
        return all([stream and await stream.connection.responds() for stream in streams])

    def stream_for(self, guild):
        shard = shard_of(guild.id, self._server.shards)
        if shard not in self._streams:
            raise ConnectionError(f"shard {shard} has never connected")
        return self._streams[shard]

    async def drop(self, code=4000):
        for connection in list(self._connections):
            await connection.socket.close(code=code)

    def forget_sessions(self):
        self._streams.clear()

    async def serve(self, request):
        socket = web.WebSocketResponse(autoping=False, compress=False, timeout=1)
        await socket.prepare(request)
        connection = Connection(socket)
        self._connections.add(connection)
        try:
            await connection.send({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.PONG:
                    connection.settle_ping(bytes(frame.data), alive=True)
                elif frame.type is WSMsgType.TEXT:
                    await self._receive(connection, frame.json())
        finally:
            self._connections.discard(connection)
            for key in connection.pings:
                connection.settle_ping(key, alive=False)
        return socket

    async def _receive(self, connection, frame):
        op, data = frame["op"], frame.get("d")
        if op == HEARTBEAT:
            await connection.send({"op": HEARTBEAT_ACK})
        elif op in (IDENTIFY, RESUME) and data["token"] != self._server.token:
            await connection.socket.close(code=4004)
        elif op == IDENTIFY:
            await self._identify(connection, data)
        elif op == RESUME:
            await self._resume(connection, data)

    async def _identify(self, connection, data):
        server = self._server
        shard, shards = data.get("shard", (0, 1))
        server.identifies += 1
        if server.identifies > server.daily_identifies:
            server.reset_token()
            await self._refuse(connection, 4004, "too many in a day, so the token is reset")
            return
        if shards != server.shards or not 0 <= shard < shards:
            await self._refuse(connection, 4010, f"shard {shard} of {shards}, but there are {server.shards}")
            return
        if data["intents"] & _PRIVILEGED_INTENTS:
            await self._refuse(connection, 4014, "privileged intents")
            return
        if not server.rates.may_identify(shard % server.max_concurrency):
            server.violations.append(f"IDENTIFY: shard {shard} came too soon after another")
            await connection.send({"op": INVALID_SESSION, "d": False})
            return
        guilds = [guild for guild in server.guilds if shard_of(guild.id, shards) == shard]
        stream = self._streams[shard] = Stream(connection)
        ready = {
            "v": 10,
            "user": server.bot.payload(),
            "application": {"id": str(server.bot.id), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": stream.id,
            "resume_gateway_url": server.gateway_url,
            "shard": [shard, shards],
        }
        await stream.dispatch("READY", ready)
        for guild in guilds:
            await stream.dispatch("GUILD_CREATE", guild.payload())

    async def _resume(self, connection, data):
        stream = next((stream for stream in self._streams.values() if stream.id == data["session_id"]), None)
        if stream is None:
            await connection.send({"op": INVALID_SESSION, "d": False})
            return
        stream.connection = connection
        for event in stream.events[data["seq"] or 0 :]:
            await connection.send(event)
        await stream.dispatch("RESUMED", {})

    async def _refuse(self, connection, code, reason):
        self._server.violations.append(f"IDENTIFY: {code} {reason}")
        await connection.socket.close(code=code)
