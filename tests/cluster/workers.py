"""Real `playhall` processes, pointed at the loopback platforms."""

import asyncio
import os
import re
import socket
import time
from contextlib import suppress

import aiohttp

from tests.command import PLAYHALL

WEBHOOK_URL = "https://games.example.org/telegram"
PATIENCE_SECONDS = 150  # Only stops a broken test from hanging.


def platform_settings(discord, telegram):
    return {
        "DISCORD_TOKEN": discord.token,
        "PLAYHALL_DISCORD_API_URL": discord.api_url,
        "PLAYHALL_DISCORD_GATEWAY_URL": discord.gateway_url,
        "TELEGRAM_TOKEN": telegram.token,
        "PLAYHALL_TELEGRAM_API_URL": telegram.base_url,
    }


def held_port():
    """Bound but not listening, so that the port is its worker's even between that worker's lives."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


class Worker:
    def __init__(self, log, settings, *, webhook):
        self._held = [held_port(), held_port()]
        self.monitor_port, self.webhook_port = (each.getsockname()[1] for each in self._held)
        self._settings = settings | {"PLAYHALL_MONITOR": f"127.0.0.1:{self.monitor_port}"}
        if webhook:
            self._settings["PLAYHALL_TELEGRAM_WEBHOOK_URL"] = WEBHOOK_URL
            self._settings["PLAYHALL_TELEGRAM_WEBHOOK"] = f"127.0.0.1:{self.webhook_port}"
        self._log = log
        self.process = None
        self.is_up = asyncio.Event()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        if self.process and self.process.returncode is None:
            await self.kill()
        for each in self._held:
            each.close()

    async def start(self):
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                PLAYHALL, env=os.environ | self._settings, stdout=log, stderr=log, start_new_session=True
            )
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not await self._is_ready():
                assert self.process.returncode is None, self._log.read_text()[-3000:]
                await asyncio.sleep(0.1)
        self.is_up.set()

    async def kill(self):
        self.is_up.clear()
        self.process.kill()
        await self.process.wait()

    async def terminate(self):
        """Its exit status, and the seconds that it took."""
        self.is_up.clear()
        began = time.monotonic()
        self.process.terminate()
        return await self.process.wait(), time.monotonic() - began

    def errors(self):
        return re.findall(r"(?m)^.*\b(?:ERROR|Traceback)\b.*$", self._log.read_text())

    async def _is_ready(self):
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"http://127.0.0.1:{self.monitor_port}/readyz") as response:
                return response.status == 200
        return False
