"""Moves on states that do not fit them: stale ones, or those that pass a move round for ever."""

from unittest.mock import AsyncMock

import pytest

from core.badges.machine import BADGES, Award, BadgesMachine
from core.engine import transaction
from core.machines.machine import Move
from core.players.heirs import BEQUEATH, INHERIT, Bequeath, Heir


async def move(engine, player, name, args):
    await engine.submit("h", BADGES.ref("h", player), Move(name, args=args, creates=BADGES.kind))


async def close(engine, player, heir):
    await move(engine, player, BEQUEATH, Bequeath(heir=Heir(hall="h", player=heir)))


async def test_closing_a_members_machine_twice_leaves_its_heirs_open(console):
    engine = console.app.services.engine
    for _ in range(2):
        await close(engine, "old", "new")
    await move(engine, "old", "award", Award(badges=["first_win"], result="abc"))
    assert list((await engine.view("h", BADGES.ref("h", "new")))["badges"]) == ["first_win"]


async def test_a_circle_of_moves_fails_and_changes_nothing(console, monkeypatch):
    monkeypatch.setattr(transaction, "MOST_MOVES", 50)
    engine = console.app.services.engine
    await close(engine, "ana", "ben")
    with pytest.raises(transaction.EndlessMoves, match=INHERIT):
        await close(engine, "ben", "ana")
    assert (await engine.view("h", BADGES.ref("h", "ben")))["rev"] == 1


async def test_rules_that_fail_on_a_stale_state_are_given_the_stored_one(console, monkeypatch):
    services, apply = console.app.services, BadgesMachine.apply
    await move(services.engine, "ana", "award", Award(badges=["first"], result=""))
    stale = await services.store.load(BADGES.ref("h", "ana"))
    await move(services.engine, "ana", "award", Award(badges=["second"], result=""))
    monkeypatch.setattr(services.live, "get", AsyncMock(return_value=stale))

    def needing_the_second(machine, state, made, context):
        assert made.args["badges"] != ["third"] or "second" in state.earned
        return apply(machine, state, made, context)

    monkeypatch.setattr(BadgesMachine, "apply", needing_the_second)
    await move(services.engine, "ana", "award", Award(badges=["third"], result=""))
    assert set((await services.engine.view("h", stale.ref))["badges"]) == {"first", "second", "third"}
