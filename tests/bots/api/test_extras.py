"""A game from another package that brings a machine, a setting, news and translations of its own."""

from dataclasses import dataclass, replace

import pytest

from bots.api import Card, Command, Due, Event, Move, Who, msg
from bots.api.extras import Feature, Machine, News, Notice, Ref, Step, Switch, on_match_finished
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY
from tests.games import dice

SPANISH = """\
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

msgid "{player} holds the dice cup."
msgstr "{player} tiene el cubilete."
"""


@dataclass(frozen=True)
class Cup:
    holder: str


class CupMachine(Machine[Cup]):
    """Whoever won a hall's last game of dice holds its cup."""

    name = "dice_cup"
    state_type = Cup

    def apply(self, state, move, context):
        taken = Event("taken", {"player": move.args["player"]})
        return Step(Cup(move.args["player"]), [taken], notices=[Notice(move.args["channel"], taken)])

    def view(self, state, viewer):
        return {"player": state.holder}


def pass_the_cup(finished, settings):
    view = finished.view
    if view["game"] != "dice" or not settings.value("dice_cup", True):
        return []
    move = Move(
        "take", args={"player": view["placings"][0][0], "channel": view["channel"]}, creates="dice_cup"
    )
    return [Due(move, to=Ref("dice_cup", finished.hall))]


def holder_card(cup):
    return Card([msg("{player} holds the dice cup.", player=Who(cup["player"]))])


async def show_cup(call):
    cup = await call.view(Ref("dice_cup", call.hall))
    return holder_card(cup) if cup else Card([msg("Nobody holds the dice cup.")])


@pytest.fixture
async def hall(settings, tmp_path):
    (tmp_path / "es.po").write_text(SPANISH, encoding="utf-8")
    extras = Feature(
        name="dice",
        machines=[CupMachine()],
        subscriptions=[on_match_finished(pass_the_cup)],
        commands=[Command("dice cup", msg("See who holds the cup"), show_cup)],
        settings=[Switch("dice_cup", msg("Whether winners take the cup"), default=True)],
        news=[News.plain("dice_cup", {"taken": lambda event: holder_card(event.data)})],
        catalogues=tmp_path,
    )
    club = ConsoleClub(settings)
    club.plugins = [replace(dice.plugin, extras=extras)]
    async with club:
        yield club


async def play(hall):
    ana, ben, cy = hall.members("ana", "ben", "cy")
    await ana.says("/dice new")
    await ben.says("/dice join")
    await cy.says("/dice join")
    await hall.wait(DAY)
    return ana


async def test_its_machine_follows_matches_and_speaks_the_halls_language(hall):
    await hall.manager().says("/admin set language es")
    ana = await play(hall)
    assert len(hall.said("tiene el cubilete")) == 1
    await hall.manager().says("/admin set language ru")
    assert "holds the dice cup" in (await ana.says("/dice cup")).text


async def test_its_setting_is_a_hall_setting(hall):
    await hall.manager().says("/admin set dice_cup off")
    ana = await play(hall)
    assert "Nobody holds" in (await ana.says("/dice cup")).text
