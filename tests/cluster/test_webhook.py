import asyncio
from contextlib import AsyncExitStack

import aiohttp
import pytest
from sqlalchemy import select

from bots.app import open_app
from bots.platforms.telegram.connecting import make_bot
from bots.platforms.telegram.webhook import SECRET_HEADER, Webhook
from bots.settings.model import BadSettings
from core.engine.clock import ManualClock
from core.store.port import StorageDown
from storage.sql import tables
from tests.clubs.club import START
from tests.fakes.telegram import TelegramServer

from .workers import WEBHOOK_URL, held_port


class Hooked:
    """One worker, whose checks and deliveries a test makes by hand."""

    async def open(self, stack, settings):
        self.clock = ManualClock(START)
        self.server = await stack.enter_async_context(TelegramServer(now=self.clock.now))
        self.group, self.ana = self.server.group("Games"), self.server.user("Ana")
        self.app = await stack.enter_async_context(open_app(settings, self.clock))
        self.port = stack.enter_context(held_port()).getsockname()[1]
        self.server.webhook.backends = [self.port]
        self.webhook = Webhook(self.app, make_bot(self.server.token, self.server.base_url), WEBHOOK_URL)
        stack.push_async_callback(self.webhook.close)
        await self.webhook.listen(f"127.0.0.1:{self.port}")
        await self.webhook.connect()
        await self.webhook.check()
        return self

    async def deliver(self, update):
        status = await self.server.webhook.deliver(update)
        await asyncio.gather(*self.webhook.updates.answering)
        return status

    def rows(self, query):
        with self.app.services.store.reader.connect() as connection:
            return connection.execute(query).all()

    def stakes(self):
        return len(self.rows(select(tables.postings).filter_by(reason="stake", amount=50)))

    async def state(self):
        """Whether it is ready, and whether it beats."""
        self.clock.advance(3)
        await self.webhook.check()
        await self.app.heartbeats.pulse()
        beats = self.rows(select(tables.heartbeats.c.at)) == [(int(self.clock.now()),)]
        return self.app.heartbeats.is_connected("telegram"), beats


@pytest.fixture
async def hooked(settings):
    async with AsyncExitStack() as stack:
        opened = await Hooked().open(stack, settings)
        yield opened
    assert opened.server.violations == []


async def test_an_update_gets_200_only_after_its_commit_and_the_chat_is_told_once_that_it_waits(
    hooked, monkeypatch
):
    async def down(change):
        raise StorageDown

    update = hooked.ana.say(hooked.group, "/rocket_new 50")
    with monkeypatch.context() as patch:
        patch.setattr(hooked.app.services.store, "commit", down)
        for notes in (0, 1, 1):
            assert (await hooked.deliver(update), len(hooked.group.bot_messages)) == (503, notes)
            hooked.clock.advance(6)
    assert ["don't repeat it" in message.text for message in hooked.group.bot_messages] == [True]
    assert [(await hooked.deliver(update), hooked.stakes()) for _ in range(2)] == [(200, 1)] * 2


async def test_only_a_well_formed_update_with_the_secret_token_is_taken(hooked):
    async def post(secret, **body):
        headers = {SECRET_HEADER: secret} if secret else {}
        async with aiohttp.request("POST", f"http://127.0.0.1:{hooked.port}", headers=headers, **body) as got:
            return got.status

    update, secret = hooked.ana.say(hooked.group, "/rocket_new 50"), hooked.server.webhook.secret
    assert [await post(wrong, json=update) for wrong in (None, secret[:-1], "é")] == [403] * 3
    bodies = (b"", b"\xff", b"[]", b'{"update_id": "1"}', b"[" * 100_000)
    assert [await post(secret, data=body) for body in bodies] == [400] * 5
    assert await post(secret, json={"update_id": 1, "message": {"chat": 5}}) == 200
    assert hooked.stakes() == 0


async def test_another_key_gives_another_secret_token(hooked, settings, tmp_path):
    async with AsyncExitStack() as stack:
        other = await Hooked().open(stack, settings.model_copy(update={"data": tmp_path / "other"}))
    assert other.server.webhook.secret != hooked.server.webhook.secret


async def test_while_deliveries_fail_it_stays_ready_but_does_not_beat(hooked):
    assert await hooked.state() == (True, True)
    hooked.server.webhook.backends = []
    update = hooked.ana.say(hooked.group, "/rocket_new 50")
    assert await hooked.deliver(update) == 502
    assert [await hooked.state() for _ in range(2)] == [(True, False)] * 2

    hooked.server.webhook.backends = [hooked.port]
    assert await hooked.deliver(update) == 200
    hooked.ana.say(hooked.group, "/balance")  # Telegram goes on naming its last error.
    assert [await hooked.state() for _ in range(2)] == [(True, True)] * 2


@pytest.mark.logs_errors
async def test_a_deleted_webhook_is_set_again_but_anothers_is_left_alone(hooked):
    hook = hooked.server.webhook
    hook.set("https://other.example.org", "")
    assert (await hooked.state(), hook.url) == ((False, False), "https://other.example.org")
    hook.set("", "")
    assert (await hooked.state(), hook.url) == ((True, True), WEBHOOK_URL)


async def test_an_address_that_cannot_be_used_stops_the_bot_and_names_its_setting(hooked):
    second = Webhook(hooked.app, make_bot(hooked.server.token, hooked.server.base_url), WEBHOOK_URL)
    hooked.server.fail("setWebhook", 400, "Bad Request: bad webhook: port is not allowed")
    try:
        with pytest.raises(BadSettings, match=r"Change PLAYHALL_TELEGRAM_WEBHOOK\."):
            await second.listen(f"127.0.0.1:{hooked.port}")
        with pytest.raises(BadSettings, match=r"PLAYHALL_TELEGRAM_WEBHOOK_URL: .*port is not allowed"):
            await second.run()
    finally:
        await second.close()
