"""Telegram's calls over aiohttp: what a failure means, files, and proxies."""

import asyncio
import socket
import traceback
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram import Bot
from telegram.error import NetworkError

from bots.dispatch.sending import Unavailable
from bots.platforms.telegram.failures import Unanswered, translated
from bots.platforms.telegram.transport import make_request

TOKEN = "1:very-secret"
DONE = {"ok": True, "result": True}


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@asynccontextmanager
async def bot_at(port):
    async with make_request() as request:
        yield Bot(TOKEN, f"http://127.0.0.1:{port}/bot", request=request, get_updates_request=request)


@pytest.fixture
def port():
    """Bound, so that it is ours. It refuses connections until it is told to listen."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


async def meaning(call):
    with pytest.raises(Unavailable) as failed, translated():
        await call
    return failed.type


async def test_a_call_that_could_not_connect_never_left(port):
    async with bot_at(port.getsockname()[1]) as bot:
        assert await meaning(bot.send_message(1, "Play")) is Unavailable
    assert await meaning(bot.send_message(1, "Play")) is Unavailable


async def test_an_upload_that_stalls_never_arrived_but_a_whole_request_may_have(port):
    port.listen()  # Nothing reads or answers.
    brief = {"read_timeout": 0.1, "write_timeout": 0.1, "connect_timeout": 0.5, "pool_timeout": 0}
    async with bot_at(port.getsockname()[1]) as bot:
        assert await meaning(bot.send_message(1, "Play", read_timeout=0.05)) is Unanswered
        assert await meaning(bot.send_document(1, bytes(32 * 2**20), **brief)) is Unavailable


@pytest.mark.parametrize(
    "answer", [b"", b"nonsense\r\n\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"]
)
async def test_a_call_whose_answer_breaks_may_have_arrived_and_is_not_repeated(answer):
    heard = []

    async def break_off(request):
        heard.append(await request.read())
        request.transport.write(answer)
        request.transport.close()
        return web.Response()

    async with RawTestServer(break_off) as server, bot_at(server.port) as bot:
        assert await meaning(bot.send_message(1, "Play")) is Unanswered
        assert await meaning(bot.send_photo(1, bytes(500_000))) is Unanswered
        with pytest.raises(NetworkError) as failed:
            await bot.send_message(1, "Play")
    assert (len(heard), TOKEN in "".join(traceback.format_exception(failed.value))) == (3, False)


async def test_words_and_files_arrive_as_they_were_and_a_long_poll_holds_up_nothing():
    heard, released = {}, asyncio.Event()

    async def serve(request):
        if request.method == "GET":
            return web.Response(body=request.path.encode())
        if request.path.endswith("getUpdates"):
            await released.wait()
            return web.json_response({"ok": True, "result": []})
        heard.update(await request.post())
        if file := heard.pop("document", None):
            with file.file:
                heard[file.filename] = file.file.read()
        posted = {"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}}
        return web.json_response({"ok": True, "result": posted})

    async with RawTestServer(serve) as server, bot_at(server.port) as bot:
        poll = asyncio.create_task(bot.get_updates(timeout=30))
        await bot.send_message(1, "ñ & 1+1=2 🎲")
        await bot.send_document(1, b"\0\r\n", "ход\n2", filename="кубок 1.csv")
        released.set()
        assert await poll == ()
        assert await bot.request.retrieve(str(server.make_url("/a%20b"))) == b"/a b"
    assert heard == {"chat_id": "1", "text": "ñ & 1+1=2 🎲", "caption": "ход\n2", "кубок 1.csv": b"\0\r\n"}


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
async def test_the_environments_proxy_is_used_unless_the_host_is_exempt(port, monkeypatch, variable):
    heard = []

    async def proxy(request):
        heard.append((request.url.port, request.headers["Proxy-Authorization"]))
        return web.json_response(DONE)

    target = port.getsockname()[1]
    async with RawTestServer(proxy) as server:
        monkeypatch.setenv(variable, f"ana:pass@127.0.0.1:{server.port}")
        async with bot_at(target) as bot:
            assert await bot.delete_message(1, 2)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        async with bot_at(target) as bot:
            assert await meaning(bot.delete_message(1, 2)) is Unavailable
    assert heard == [(target, "Basic YW5hOnBhc3M=")]
