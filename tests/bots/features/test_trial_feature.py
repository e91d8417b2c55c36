"""A feature written as a contributor would: its rules, its chat side and one line of wiring, and no more.

It counts each player's wins on Fridays, and is not part of the product.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select

from bots import wiring
from bots.dispatch.commands import Command
from bots.dispatch.feature import Feature
from bots.dispatch.options import Switch
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.machines.machine import Due, Machine, Move, Ref, Step
from core.matches.finished import on_match_finished
from storage.sql import tables
from tests.clubs.club import DAY

FRIDAY = 4

# core/fridays/


def fridays_ref(hall, player):
    return Ref("fridays", f"{hall}.{player}")


@dataclass(frozen=True)
class Fridays:
    wins: int = 0


class FridaysMachine(Machine[Fridays]):
    name = "fridays"
    state_type = Fridays

    def apply(self, state, move, context):
        state = state or Fridays()
        return Step(Fridays() if move.name == "forget" else replace(state, wins=state.wins + 1))

    def view(self, state, viewer):
        return {"wins": state.wins}


def count_winners(finished, settings):
    day = datetime.fromtimestamp(finished.at, ZoneInfo(settings.timezone)).weekday()
    if day != FRIDAY or not settings.value("count_fridays", True):
        return []
    winners = finished.view["placings"][0]
    return [Due(Move("won", creates="fridays"), to=fridays_ref(finished.hall, each)) for each in winners]


# bots/features/fridays/


async def wins_of(call, hall, player):
    view = await call.services.engine.view(hall, fridays_ref(hall, player))
    return view["wins"] if view else 0


async def show(call):
    return Card([msg("Friday wins: {wins}", wins=await wins_of(call, call.hall, call.player))])


async def export(call, member):
    return {"fridayWins": await wins_of(call, member.hall, member.player)}


async def forget(call, member):
    move = Move("forget", creates="fridays")
    return [Due(move, to=fridays_ref(member.hall, member.player), hall=member.hall)]


FEATURE = Feature(
    name="fridays",
    machines=[FridaysMachine()],
    subscriptions=[on_match_finished(count_winners)],
    commands=[Command("fridays", msg("See your wins on Fridays"), show)],
    settings=[Switch("count_fridays", msg("Whether wins on Fridays are counted"), default=True)],
    export=export,
    on_erasure=forget,
)


@pytest.fixture(autouse=True)
def one_line_of_wiring(monkeypatch):
    monkeypatch.setattr(wiring, "FEATURES", (*wiring.FEATURES, FEATURE))


async def beats(winner, loser):
    await winner.says("/showdown new")
    await loser.says("/showdown join")
    await loser.says("/showdown surrender")


async def test_it_counts_wins_on_fridays_on_every_platform_and_through_a_restart(club):
    ana, ben = club.members("Ana", "Ben")  # The club's clock starts on a Friday.
    await ana.balance()
    await beats(ana, ben)
    await club.restart()
    await beats(ana, ben)
    await club.wait(DAY)
    await beats(ana, ben)
    assert "Friday wins: 2" in (await ana.says("/fridays")).text
    assert "Friday wins: 0" in (await ben.says("/fridays")).text
    assert "/fridays" in (await ana.says("/help")).text


async def test_its_setting_export_and_erasure_work(console):
    ana, ben = console.members("ana", "ben")
    await beats(ana, ben)
    assert "count_fridays is on" in (await console.line("/admin set count_fridays")).text
    await console.line("/admin set count_fridays off")
    await beats(ana, ben)
    [exported] = (await ana.says("/mydata")).files.values()
    assert b'"fridayWins": 1' in exported

    await ana.says("/forgetme")
    await ana.presses("Confirm")
    journal = tables.journal.c
    assert console.sql(
        select(journal.move).where(journal.ref.startswith("fridays:")).order_by(journal.rev)
    ) == [("won",), ("forget",)]
