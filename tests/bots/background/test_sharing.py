"""Messages and pictures are the scarce things."""

import asyncio
from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy import update

from bots.background.announcer import CHANNELS_AT_ONCE
from bots.dispatch.platform import Platform
from bots.dispatch.priority import LONGEST_WAIT_SECONDS, TURNS_BETWEEN, RequestPriority
from bots.dispatch.requests import Typed
from bots.dispatch.sending import Posted
from bots.presentation.picture_cache import PictureCache
from bots.presentation.text import Words
from core.store.reads import Backlog
from storage.sql import tables
from tests.simulation.loop import VirtualLoop
from tests.waiting import eventually

DRAWN = []


def sketch(view, words):
    DRAWN.append(view)
    return repr((view, words.names)).encode()


async def test_a_picture_is_drawn_once_for_the_same_view_and_names():
    cache, words = PictureCache(), Words(names={"a": "Ana"})
    DRAWN.clear()
    asked = [(1, words), (1, words), (2, words), (1, Words(names={"a": "Anya"}))]
    pictures = await asyncio.gather(*(cache.draw(partial(sketch, {"rev": rev}), each) for rev, each in asked))
    assert (len(DRAWN), len(set(pictures)), pictures[0] == pictures[1]) == (3, 3, True)
    assert await cache.draw(lambda words: b"not kept", words) == b"not kept"


@pytest.mark.no_shortcuts
@pytest.mark.full_chatter
async def test_edits_that_are_overtaken_are_never_drawn(console, monkeypatch):
    ana, ben = console.members("ana", "ben")
    await ana.opens("/showdown new")
    await ben.says("/showdown join")
    for number, name in enumerate(("ana", "ben") * 2 + ("ana",)):
        await console.ask(name, Typed("/showdown plan pass"), f"move {number}")
    drawn, draw = [], PictureCache.draw
    monkeypatch.setattr(
        PictureCache, "draw", lambda *given: drawn.append(given[1].func.__name__) or draw(*given)
    )
    await console.settle()
    assert sorted(drawn) == ["draw_board", "draw_turn", "draw_turn"]


async def test_telegram_is_sent_a_picture_once_and_then_its_id(group):
    ana = group.member("Ana")
    await ana.opens("/shootout new pot:100 fee:5")
    first = group.card().picture
    assert (await ana.says("/show")).picture == first
    group.server.fail("sendPhoto", 400, "Bad Request: wrong file identifier/HTTP URL specified")
    assert (await ana.says("/show")).picture == first
    uploads = [
        not isinstance(call.params["photo"], str) for call in group.server.calls if call.method == "sendPhoto"
    ]
    assert uploads == [True, False, False, True]


@pytest.mark.parametrize(("halls", "other"), [(1, "discord"), (CHANNELS_AT_ONCE // 5, "telegram")])
async def test_more_stuck_channels_than_there_are_places_delay_no_other_hall_or_platform(
    direct, halls, other
):
    stuck, sent = asyncio.Event(), []

    class Sender:
        def __init__(self, platform):
            self.platform = Platform(platform, merges_news=False)

        async def admit(self, place):
            if place.chat != "quiet":
                await stuck.wait()

        async def send(self, place, message, nonce):
            sent.append(place.chat)
            return Posted(str(len(sent)))

    async def grant(chat, room, platform):
        request = direct.manager(chat).request()
        request = replace(request, place=replace(request.place, room=str(room), platform=platform))
        await direct.app.dispatcher.handle(request, Typed(f'/admin grant "Mod of {chat}" 1'))

    for room in range(CHANNELS_AT_ONCE + 5):
        await grant(f"busy{room % halls}", room, "discord")
    await grant("quiet", 0, other)
    for platform in ("discord", "telegram"):
        direct.app.announcer.add(Sender(platform))
    draining = asyncio.create_task(direct.app.announcer.drain())
    await eventually(lambda: sent == ["quiet"])
    stuck.set()
    await draining
    assert len(sent) == CHANNELS_AT_ONCE + 6


@pytest.mark.parametrize(("request_takes", "waited"), [(0.01, 0.01), (60, LONGEST_WAIT_SECONDS)])
def test_a_delivery_lets_a_request_finish_first_but_not_for_long(request_takes, waited):
    async def story():
        line = RequestPriority()

        async def request():
            with line.request():
                await asyncio.sleep(request_takes)

        answering = asyncio.create_task(request())
        await line.wait_for_requests()
        answering.cancel()
        return asyncio.get_running_loop().time()

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        assert runner.run(story()) == pytest.approx(waited)


async def test_an_answer_leaves_before_the_delivery_that_waited_for_it(monkeypatch):
    monkeypatch.setattr("bots.dispatch.priority.LONGEST_WAIT_SECONDS", 600)
    line, sent = RequestPriority(), []

    async def send(what):
        await asyncio.sleep(0)  # As aiohttp writes a request's body in a task of its own.
        sent.append(what)

    async def deliver():
        await line.wait_for_requests()
        sent.append("delivery")

    with line.request():
        delivery = asyncio.create_task(deliver())
        for _ in range(2 * TURNS_BETWEEN):
            await asyncio.sleep(0)
    await asyncio.gather(send("answer"), delivery)
    assert sent == ["answer", "delivery"]


async def test_news_is_kept_for_a_channel_that_opens_again_just_after_it_was_leased_as_closed(
    console, monkeypatch
):
    store, manager = console.app.services.store, console.manager()
    await console.member("Ana").balance()
    commit, read = store.commit, store.read

    async def close_it(change):
        balances = await commit(change)
        console.sql(update(tables.channels).values(closed_until=console.clock.now() + 600))
        return balances

    async def open_it(query):
        if isinstance(query, Backlog):
            console.sql(update(tables.channels).values(closed_until=0))
        return await read(query)

    monkeypatch.setattr(store, "commit", close_it)
    monkeypatch.setattr(store, "read", open_it)
    await manager.says("/admin grant Ana 5")
    assert len(console.said("granted")) == 1
