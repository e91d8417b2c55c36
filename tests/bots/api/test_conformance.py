from dataclasses import replace

import pytest

from bots.api.testing import Conformance
from bots.games import rocket, shootout, showdown
from core.games.shootout.presets import PLANS, SHOTS
from core.games.showdown.sealing import plan_hash
from core.games.showdown.sheets import Street
from core.machines.machine import Move
from tests.games import dice
from tests.games.showdown_opponents import random_plan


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


class TestDaringRocket(Conformance):
    plugin = rocket.plugin
    matches = 60

    def open_options(self, draws):
        return {"scoring": "daring"}

    def join_options(self, draws):
        return {"risk": draws.between(1, 6)}

    def own_move(self, view, draws):
        args = draws.choice([self.join_options(draws)] * 6 + [{}, {}, {"fuel": 50, "payload": 50}])
        return Move(draws.choice(["load", "load", "start"]), args=args)

    def other_secret(self, move):
        return move.args | {"risk": move.args["risk"] % 5 + 1}


class TestShowdown(Conformance):
    plugin = showdown.plugin
    matches = 30
    stride = 5

    def open_options(self, draws):
        return {"seats": draws.between(2, 4), "turns": 10, "timeout": draws.choice([300, 0])}

    def own_move(self, view, draws):
        seat, kind = view.get("ownSeat"), draws.below(60)
        if seat is None or view["status"] != "playing" or kind == 0:
            return Move("surrender")
        # A pass is always legal, so one salt serves for every plan that a player seals themselves.
        if view["phase"] == "revealing" or kind < 4:
            return Move("reveal", args={"seat": seat, "salt": "ab", "plan": ""})
        if kind < 10:
            return Move(
                "commit", args={"hash": plan_hash(view["id"], view["turn"], seat, "ab", ""), "locked": "x"}
            )
        return Move("plan", args={"plan": random_plan(Street.from_view(view), seat, draws)})

    def other_secret(self, move):
        if move.name == "commit":
            return move.args | {"hash": plan_hash("another", 1, 0, "ab", "")}
        return move.args | {"plan": "" if move.args["plan"] else "7f"}


class TestShowdownHearts(TestShowdown):
    matches = 16

    def open_options(self, draws):
        return {"mode": "hearts", "seats": draws.between(2, 4), "timeout": draws.choice([60, 0])}


class ShootoutMoves:
    plugin = shootout.plugin
    matches = 40
    stride = 3

    def own_move(self, view, draws):
        name = draws.choice(["kick", "keep"] * 30 + ["forfeit", "topup", "watch"])
        shot, plan = draws.choice(list(SHOTS.values())), draws.choice(list(PLANS.values()))
        return Move(name, args={"shot": shot.view(), "plan": plan.view(), "amount": draws.below(9)})

    def other_secret(self, move):
        if move.name in ("kick", "keep"):
            return move.args | {
                "shot": move.args["shot"] | {"power": 1},
                "plan": move.args["plan"] | {"jump": 1},
            }
        return move.args | {"luck": "another"}


class TestShootoutPots(ShootoutMoves, Conformance):
    seals_choices = False
    outlives_players = True

    def table(self, draws):
        return {"stake": draws.choice([1, 7, 33])}

    def open_options(self, draws):
        return {
            "mode": "pot",
            "pot": draws.between(10, 500),
            "config": draws.choice(["winBy=1", "winBy=1", ""]),
        }


class TestShootoutDuels(ShootoutMoves, Conformance):
    pass


class TestDice(Conformance):
    plugin = dice.plugin
    matches = 20

    def own_move(self, view, draws):
        return Move("dive", args={"depth": draws.between(1, dice.FACES)})


def test_the_suite_catches_a_view_that_leaks():
    class Leaky(dice.Dice):
        def view(self, game, seating, viewer, shared):
            return shared | {"odd": [int(sealed.choice) % 2 for sealed in seating.sealed.values()]}

    class Suite(TestDice):
        plugin = replace(dice.plugin, rules=[Leaky()])

    with pytest.raises(AssertionError, match="gives away"):
        Suite().test_nothing_shown_gives_away_a_sealed_choice()
