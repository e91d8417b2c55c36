from dataclasses import replace

import pytest

from bots.games import rocket
from bots.plugins import installed_plugins
from core.machine import Move
from tests.conformance import Conformance
from tests.games import dice


class TestRocket(Conformance):
    plugin = rocket.plugin

    def open_options(self, draws):
        return {"scoring": draws.choice(["classic", "cargo"])}

    def join_options(self, draws):
        return {"fuel": draws.between(40, 103), "payload": draws.between(-2, 100)}

    def own_move(self, view, draws):
        return Move(
            draws.choice(["load", "load", "start"]), args=self.join_options(draws) if draws.below(4) else {}
        )

    def other_secret(self, move):
        return move.args | {
            "fuel": (move.args["fuel"] + 37) % 101,
            "payload": (move.args["payload"] + 51) % 101,
        }


class TestDice(Conformance):
    plugin = dice.plugin
    matches = 40

    def other_secret(self, move):
        return move.args | {"face": move.args["face"] % 6 + 1}


def test_every_installed_game_is_put_through_the_suite():
    covered = [suite.plugin for suite in Conformance.__subclasses__()]
    assert installed_plugins()
    assert all(plugin in covered for plugin in installed_plugins())


def test_the_suite_catches_a_view_that_leaks():
    class Leaky(dice.Dice):
        def view(self, game, seating, viewer, shared):
            return shared | {"odd": [int(sealed.choice) % 2 for sealed in seating.sealed.values()]}

    class Suite(TestDice):
        plugin = replace(dice.plugin, rules=[Leaky()])

    with pytest.raises(AssertionError, match="odd"):
        Suite().test_nothing_shown_gives_away_a_sealed_choice()
