"""The rules of Hearts and Sundown, and where seats start."""

from dataclasses import replace
from itertools import product

import pytest

from bots.api.testing.bench import PEOPLE, Bench
from core.games.showdown import board, deck, plans, sundown
from core.games.showdown.bot import choose_plan
from core.games.showdown.presets import presets
from core.games.showdown.preview import preview_plan
from core.games.showdown.rule_data import MAP
from core.games.showdown.rules import Showdown, ShowdownV1
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.turn import resolve
from core.machines.chance import Draws
from core.machines.refusals import Refusal
from tests.balance import gunfighters
from tests.balance.gunfights import play as duel
from tests.balance.showdown import EXPLOITERS, STYLES
from tests.core.games.showdown.staging import Played, S, a, armed, b, play

SHOOT_B, SHOOT_A = "5f:shoot:@1", "5f:shoot:@0"
BULLSEYE, VITAL, MISS = 1, 14, 95  # Cards, for a shot with no aim from two hexes.


def pair(first=3, second=3):
    return [armed(a(hearts=first)), armed(b(hearts=second))]


def table(seats=2, rules=None, **options):
    options = {"mode": "hearts"} | options
    return Bench(rules or Showdown(), host=None, players=list(PEOPLE[:seats]), options=options)


def staged(*sheets, turn=1):
    """A match with its fighters put in place, at the start of a turn."""
    bench = table(len(sheets))
    street = Street(sheets, safe_range=sundown.safe_range(turn, len(sheets)))
    fight = replace(bench.state.game, street=street, turn=turn)
    bench.snapshot = replace(bench.snapshot, state=replace(bench.state, game=fight))
    return bench


def all_pass(bench):
    for player in bench.view()["awaited"]:
        bench.move(player, "plan", plan="")
    return bench.view()


@pytest.mark.parametrize(("card", "left", "hits"), [(BULLSEYE, 1, 1), (VITAL, 2, 1), (MISS, 3, 0)])
def test_a_hit_takes_hearts_and_does_nothing_else(card, left, hits):
    played = play(pair(), SHOOT_B, cards=[card])
    assert (played.b, played.a.hits) == (armed(b(hearts=left)), hits)


@pytest.mark.parametrize("card", range(96, 101))
def test_a_gun_never_misfires(card):
    played = play(pair(), SHOOT_B, cards=[card])
    assert (played.kinds, played.log("shot", "hit reason")) == (["shot"], [(deck.MISS, "")])


def test_the_chance_shown_is_the_share_of_cards_that_hit():
    shown = preview_plan(Street(tuple(pair())), 0, plans.parse(SHOOT_B)).actions[0].percent
    assert shown == sum(play(pair(), SHOOT_B, cards=[card]).a.hits for card in deck.CARDS) == 80


def test_a_kill_in_an_earlier_slot_stops_the_answer_and_one_in_the_same_slot_does_not():
    assert play(pair(1, 1), "7f:shoot:@1", SHOOT_A, cards=[VITAL]).end_reason == "last_standing"
    assert play(pair(1, 1), SHOOT_B, SHOOT_A, cards=[VITAL, VITAL]).end_reason == "all_down"


def test_a_bullseye_takes_no_more_hearts_than_there_are():
    played = play(pair(3, 1), SHOOT_B, cards=[BULLSEYE])
    assert (played.b.hearts, played.b.status, played.log("lose_heart", "n")) == (0, "killed", [1])


@pytest.mark.parametrize(
    ("seats", "ranges"), [(2, [4, 3, 2, 2, 2, 2]), (3, [4, 3, 2, 1, 0, 0]), (4, [3, 2, 1, 0, 0, 0])]
)
def test_the_ring_closes_and_nobody_starts_outside_it(seats, ranges):
    assert [sundown.safe_range(turn, seats) for turn in range(1, 7)] == ranges
    view = table(seats).view()
    assert (view["safeRange"], view["nextSafeRange"], view["maxTurns"]) == (*ranges[:2], 12)
    named = [name for setup in MAP["setups"] for name in setup["hexes"]]
    for start in (*named, *(player["hex"] for player in view["players"])):
        assert not sundown.steps_outside(start, ranges[0])


@pytest.mark.parametrize(("plan", "left"), [("", 2), ("1f:ahead", 3)])
def test_ending_a_turn_outside_the_ring_costs_a_heart(plan, left):
    street = Street((a("F3", hearts=3), b(hearts=3)), safe_range=2)
    played = Played(resolve(street, [plans.parse(plan), ()], iter(())))
    assert (played.a.hearts, played.b.hearts) == (left, 3)


def test_sundown_spares_whoever_has_already_won():
    street = Street(tuple(pair(1, 1)), safe_range=0)
    played = Played(resolve(street, [plans.parse(SHOOT_B), ()], iter([VITAL])))
    assert (played.a.hearts, played.end_reason) == (1, "last_standing")


@pytest.mark.parametrize(
    ("hexes", "hearts", "hits", "ending", "placings"),
    [
        ("F5 F7", (1, 2), (2, 0), "max_turns", [["ben"], ["ana"]]),
        ("F5 F7", (2, 2), (1, 0), "max_turns", [["ana"], ["ben"]]),
        ("F5 F7", (2, 2), (1, 1), "max_turns", [["ana", "ben"]]),
        ("F1 F11", (1, 1), (0, 2), "all_down", [["ben"], ["ana"]]),
        ("F1 F11", (1, 1), (2, 2), "all_down", [["ana", "ben"]]),
        ("F5 F11", (1, 1), (0, 2), "last_standing", [["ana"], ["ben"]]),
    ],
)
def test_lasting_then_hearts_then_hits_decide(hexes, hearts, hits, ending, placings):
    sheets = (
        CharacterSheet(place, S, hearts=left, hits=dealt)
        for place, left, dealt in zip(hexes.split(), hearts, hits, strict=True)
    )
    view = all_pass(staged(*sheets, turn=12))
    assert (view["endReason"], view["placings"]) == (ending, placings)


def test_those_who_are_out_are_placed_by_how_long_they_lasted_whatever_hearts_they_had():
    bench = staged(a(hearts=3, hits=2), b("F11", hearts=1), a("F6", hearts=1))
    bench.move("ana", "surrender")
    assert all_pass(bench)["placings"] == [["cy"], ["ben"], ["ana"]]


def test_only_hearts_may_have_a_minute_a_turn():
    assert table(timeout=60).view()["timeout"] == 60
    for options, least in (({"timeout": 59}, 60), ({"timeout": 299, "mode": "classic"}, 300)):
        with pytest.raises(Refusal) as refused:
            table(**options)
        assert refused.value.details["least"] == least
    with pytest.raises(Refusal, match="bad_option"):
        table(mode="spades")


def test_classic_views_have_nothing_of_hearts_and_the_first_rules_have_no_mode():
    old, new = (table(rules=rules, mode="classic").view() for rules in (ShowdownV1(), Showdown()))
    assert (set(new) - set(old), new["mode"]) == ({"mode"}, "classic")
    assert "hearts" not in new["players"][0]


@pytest.mark.parametrize("facing", range(6))
def test_ready_made_plans_and_the_house_bot_get_inside_the_ring(facing):
    street = Street((armed(a("F3", facing, hearts=2)), armed(b(hearts=3))), safe_range=2)
    offered = [plan for plan in presets(street, 0).values() if plan]
    assert offered
    for plan in (*offered, choose_plan(street, 0, 5, [0, 0], Draws("bot"))):
        assert board.distance(preview_plan(street, 0, plans.parse(plan)).sheet.hex, "F6") <= 2


def starts(mode, *chosen):
    bench = Bench(Showdown(), options={"seats": len(chosen), "mode": mode, **chosen[0]})
    for player, options in zip(PEOPLE[1:], chosen[1:], strict=False):
        bench.move(player, "join", **options)
    return [(player["hex"], board.DIRECTIONS[player["facing"]]) for player in bench.view()["players"]]


def test_classic_seats_start_evenly_and_one_whose_hex_is_taken_gets_its_old_one():
    assert starts("classic", {}, {}, {}) == [("D7", "NE"), ("F4", "S"), ("H7", "NW")]
    assert starts("classic", {}, {}, {}, {}) == [("E4", "S"), ("H5", "SW"), ("G9", "N"), ("D7", "NE")]
    assert starts("classic", {}, {"hex": "H7"}, {}) == [("D7", "NE"), ("H7", "NW"), ("F8", "N")]


@pytest.mark.parametrize(("mode", "seats"), list(product(("classic", "hearts"), (2, 3, 4))))
def test_every_set_up_hex_can_be_named_and_no_two_share_a_start(mode, seats):
    for seat in range(seats):
        for name in MAP["setups"][seat]["hexes"]:
            chosen = [{"hex": name} if each == seat else {} for each in range(seats)]
            hexes = [place for place, _ in starts(mode, *chosen)]
            assert (hexes[seat], len(set(hexes))) == (name, seats)


@pytest.mark.parametrize("player", [*STYLES.values(), *EXPLOITERS.values(), gunfighters.house_bot])
def test_each_player_of_make_balance_plays_legally_and_beats_a_hider(player):
    assert duel("hearts", (player, gunfighters.hider), seed=1).winners == [0]
