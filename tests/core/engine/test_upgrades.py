"""Members and halls that were stored by one version of their rules, and are loaded by the next."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, fields, replace

import pytest
from sqlalchemy import select

from bots import wiring
from bots.dispatch.feature import Feature
from bots.settings.model import Settings
from core.halls.hall import HallMachine
from core.halls.state import Hall
from core.machines.machine import Event, Ref
from core.players.member import MemberMachine
from core.players.state import Member
from storage.sql import tables
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY
from tests.paths import ROOT
from tests.released.make import KEY


def values(state):
    return {each.name: getattr(state, each.name) for each in fields(state)}


@dataclass(frozen=True)
class CountingMember(Member):
    dailies: int = 0


class CountingMembers(MemberMachine):
    """Adds a field to the state and an event to a move, so that it replays an old journal differently."""

    version = MemberMachine.version + 1
    state_type = CountingMember

    def upgrade(self, old, context):
        return CountingMember(**values(old), dailies=int(old.daily_at > 0))

    def apply(self, state, move, context):
        step = super().apply(state, move, context)
        member = CountingMember(**values(step.state))
        if move.name != "daily":
            return replace(step, state=member)
        member = replace(member, dailies=member.dailies + 1)
        return replace(step, state=member, events=[*step.events, Event("counted", {"n": member.dailies})])


@dataclass(frozen=True)
class CountingHall(Hall):
    acts: int = 0


class CountingHalls(HallMachine):
    version = HallMachine.version + 1
    state_type = CountingHall

    def upgrade(self, old, context):
        return CountingHall(**values(old), acts=100)

    def apply(self, state, move, context):
        step = super().apply(state, move, context)
        return replace(
            step, state=CountingHall(**values(step.state) | {"acts": state.acts + 1 if state else 1})
        )


def install(monkeypatch, *machines):
    monkeypatch.setattr(wiring, "FEATURES", (*wiring.FEATURES, Feature(name="newer", machines=machines)))


async def states(club, kind):
    """Of the machines that have been upgraded."""
    journal, services = tables.journal.c, club.app.services
    refs = club.sql(select(journal.ref).where(journal.move == "upgrade", journal.ref.startswith(kind)))
    found = [
        services.codec.snapshot(await services.store.load(Ref.parse(ref))) for ref in {ref for (ref,) in refs}
    ]
    return [each.state for each in found]


async def test_a_member_and_a_hall_are_upgraded_when_next_loaded_and_audit_clean(stored, monkeypatch):
    ana, idle = stored.members("ana", "idle")
    await stored.line("/admin set daily_chips 7")
    await ana.says("/daily")
    await idle.says("/daily")

    install(monkeypatch, CountingMembers(), CountingHalls())
    await stored.restart(away=DAY)
    assert await stored.audit() == []
    await ana.says("/daily")
    await stored.line("/admin set daily_chips 9")

    assert await ana.balance() == 1014
    assert [member.dailies for member in await states(stored, "member") if member.daily_at] == [2]
    assert [(hall.acts, hall.settings["daily_chips"]) for hall in await states(stored, "hall")] == [(101, 9)]
    assert "upgrade" not in (await stored.line("/admin log")).text.lower()
    assert await stored.audit() == []


async def test_a_released_store_is_upgraded_too(settings, monkeypatch):
    settings.folder.mkdir()
    with closing(sqlite3.connect(settings.folder / "playhall.db")) as database:
        database.executescript((ROOT / "tests/released/v0_1/store.sql").read_text(encoding="utf-8"))
    install(monkeypatch, CountingMembers(), CountingHalls())
    async with ConsoleClub(Settings(data=settings.data, key=KEY)) as club:
        await club.wait(30 * DAY)
        assert (await club.member("ana").says("/daily")).refusal is None
        assert all(isinstance(each, CountingMember) for each in await states(club, "member"))
        assert await states(club, "member")
        assert await club.audit() == []


@pytest.mark.parametrize("machine", [CountingMembers, CountingHalls])
async def test_the_same_change_without_a_new_version_fails_the_audit(console, monkeypatch, machine):
    await console.line("/admin set daily_chips 7")
    await console.member("ana").says("/daily")
    with monkeypatch.context() as patch:
        patch.setattr(machine, "version", machine.version - 1)
        install(patch, machine())
        await console.restart()
        assert await console.audit()
    await console.restart()


async def test_a_new_field_follows_a_member_into_a_paired_hall(direct, monkeypatch):
    install(monkeypatch, CountingMembers())
    await direct.restart()
    ana = direct.member("Ana", "second", "telegram")
    await ana.says("/daily")
    await direct.pair(direct.manager("first"), direct.manager("second", "telegram"))
    services, refs = (
        direct.app.services,
        direct.sql(select(tables.journal.c.ref).where(tables.journal.c.move == "inherit")),
    )
    heirs = [services.codec.snapshot(await services.store.load(Ref.parse(ref))).state for (ref,) in refs]
    assert sum(heir.dailies for heir in heirs) == 1
