"""A request loads each machine once, and still sees its own moves."""

import asyncio

import pytest

from core.badges.machine import BADGES, Award
from core.engine.loaded import Loaded
from core.machines.machine import Move
from core.store.reads import Balance

REF = BADGES.ref("h", "ana")


@pytest.fixture
def engine(console):
    return console.app.services.engine


@pytest.fixture
def loads(console, monkeypatch):
    store, asked = console.app.services.store, []
    load = store.load
    monkeypatch.setattr(store, "load", lambda ref: asked.append(ref) or load(ref))
    return asked


async def award(engine, badge):
    await engine.submit("h", REF, Move("award", args=Award(badges=[badge], result=""), creates=BADGES.kind))


async def test_a_press_loads_its_match_once(console, loads):
    ana, ben = console.members("ana", "ben")
    match = (await ana.says("/rocket new")).data["id"]
    await ben.balance()
    loads.clear()
    seen = []
    console.app.services.engine.on_commit.append(lambda change: seen.extend(loads))
    await ben.says(f"/rocket join 70 40 match:{match}")
    assert [ref.id for ref in seen if ref.kind == "match"] == [match]


async def test_views_follow_the_requests_own_moves_without_loading(engine, loads):
    with Loaded():
        assert await engine.view("h", REF) is None
        await award(engine, "first")
        loads.clear()
        assert list((await engine.view("h", REF))["badges"]) == ["first"]
        assert loads == []
        assert await engine.view("another hall", REF) is None


async def test_a_task_that_a_request_starts_sees_the_store_and_its_moves_are_seen(engine):
    go = asyncio.Event()

    async def elsewhere():
        await go.wait()
        await award(engine, "first")

    other = asyncio.create_task(elsewhere())
    with Loaded():
        assert await engine.view("h", REF) is None
        go.set()
        await other
        assert await engine.view("h", REF) is None
        assert (await asyncio.create_task(engine.view("h", REF)))["rev"] == 1
        await asyncio.create_task(award(engine, "second"))
        assert (await engine.view("h", REF))["rev"] == 2


async def test_a_gifts_receipt_has_its_balance_from_the_commit(console, monkeypatch):
    ana, ben = console.members("ana", "ben")
    await console.manager().says("/admin set give_wait 0s")
    held, store, asked = await ana.balance(), console.app.services.store, []
    await ben.balance()
    read = store.read
    monkeypatch.setattr(store, "read", lambda query: asked.append(type(query)) or read(query))
    assert (await ana.says("/give ben 30")).data["balance"] == held - 30
    assert asked and Balance not in asked
    assert await ana.balance() == held - 30
