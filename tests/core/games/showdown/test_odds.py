"""The deck's stated odds, and the chances that a preview quotes."""

from collections import Counter
from dataclasses import replace
from itertools import chain, islice, permutations, repeat

import pytest

from core.games.showdown import deck, plans, sealing
from core.games.showdown.deck import CARDS
from core.games.showdown.preview import hit_chance, preview_plan
from core.games.showdown.turn import resolve
from tests.core.games.showdown.staging import Played, a, armed, b, street_of

HITS = [1, 4, 7, 12, 20, 30, 42, 56, 70, 80, 90, 95, 95]
BULLSEYES = [0, 0, 0, 0, 3, 6, 10, 18, 28, 40, 56, 75, 90]


def test_misfires_jams_and_explosions():
    assert [card for card in CARDS if deck.misfires(card)] == [96, 97, 98, 99, 100]
    # The Mishap card comes from the 99 that are left.
    pairs = list(permutations(CARDS, 2))
    mishaps = Counter(deck.read(second, "mishap")[1] for first, second in pairs if deck.misfires(first))
    assert round(100 * mishaps["jams"] / len(pairs), 2) == 0.22
    assert round(100 * mishaps["explodes"] / len(pairs), 2) == 0.08


def test_locations():
    assert Counter(map(deck.location, CARDS)) == {
        "BODY": 25,
        "SIDE": 20,
        "CRIT": 15,
        **dict.fromkeys(("LEG", "GUN", "ARM"), 10),
        **dict.fromkeys(("HEAD", "VITAL"), 5),
    }


@pytest.mark.parametrize(
    ("mark", "state", "remainders", "percent"),
    [("M", "moved", {2, 7, 12}, 23), ("R", "ran", {4, 9}, 15), ("D", "down", {3, 7, 10}, 23)],
)
def test_marks(mark, state, remainders, percent):
    victim = {"moved": False, "ran": False, "down": False, state: True}
    spoilt = [card for card in CARDS if deck.marked(card, "BODY", **victim) == ("-", mark)]
    assert spoilt == [card for card in CARDS if card % 13 in remainders]
    assert len(spoilt) == pytest.approx(percent, abs=1)


def test_being_down_saves_from_a_bullseye_only_after_moving_has_spoilt_it():
    assert deck.marked(7, "BE", moved=False, ran=False, down=True) == ("BE", "")
    assert deck.marked(7, "BE", moved=True, ran=False, down=False) == ("SIDE", "M")
    assert deck.marked(7, "BE", moved=True, ran=False, down=True) == ("-", "MD")


@pytest.mark.parametrize(("line", "total"), [("delay", 75), ("wound", 177)])
def test_average_points(line, total):
    assert sum(deck.read(card, line)[0] for card in CARDS) == total


@pytest.mark.parametrize("edge", range(-6, 10))
def test_the_hit_table_is_the_percent_chance(edge):
    results = Counter(deck.chart(card, 9, 9 - edge) for card in CARDS)
    column = min(max(edge, -4), 8) + 4
    assert (100 - results["-"], results["BE"]) == (HITS[column], BULLSEYES[column])


def test_aim_time_counts_from_one_to_nine():
    assert {deck.chart(card, 0, 0) for card in CARDS} == {"-"}
    assert [deck.chart(card, 10, 5) for card in CARDS] == [deck.chart(card, 9, 5) for card in CARDS]


def test_each_pass_deals_the_whole_deck_in_a_new_order():
    cards = deck.deal("seed")
    first, second = list(islice(cards, 100)), list(islice(cards, 100))
    assert sorted(first) == sorted(second) == list(CARDS)
    assert first != second


@pytest.mark.parametrize("deadline", range(1700000300, 1700000303))
def test_a_locked_copy_opens_just_after_the_lock_delay(deadline):
    assert 120 < sealing.round_time(sealing.lock_round(deadline)) - deadline <= 123


@pytest.mark.parametrize(("weapon", "attack"), [("shot", "5f:shoot:@1"), ("throw", "6b:throw:@1")])
@pytest.mark.parametrize(
    ("aim", "gun_arm", "where", "down", "reply"),
    [
        (0, 0, "F9", False, ""),
        (0, 4, "F6", False, ""),
        (8, 0, "F6", True, ""),
        (4, 0, "F7", False, "1f:ahead"),
        (6, 0, "F8", True, "1f:ahead,2f:ahead"),
    ],
)
def test_hit_chance_is_the_share_of_cards_that_hit(weapon, attack, aim, gun_arm, where, down, reply):
    street = street_of(armed(a(gun_arm=gun_arm), aim, 1 if aim else None), b(where, down=down))
    both = [plans.parse(attack), plans.parse(reply)]
    attempts = []
    for card in CARDS:
        turn = Played(resolve(street, both, chain([card], repeat(1))))
        [(used, aim_time, distance, hit)] = turn.log(weapon, "card n range hit")
        if used == card:  # Otherwise a throw has discarded it.
            attempts.append(hit != "-")
    chance = hit_chance(weapon, aim_time, distance, down=down, moved=bool(reply), ran="2f" in reply)
    assert chance == sum(attempts) / len(attempts)


def test_a_preview_quotes_each_attack_and_hurts_nobody():
    street = street_of(armed(a(), 4, 1), b())
    preview = preview_plan(street, 0, plans.parse("7f:shoot:@1,5f:cock,6f:shoot:@1"))
    assert [(previewed.event["seg"], previewed.percent) for previewed in preview.actions] == [
        (1, 56),
        (3, None),
        (5, 20),
    ]
    assert preview.works
    assert preview.sheet.guns[0].shells == 4
    assert street == street_of(armed(a(), 4, 1), b())


@pytest.mark.parametrize(
    ("changes", "text", "failures"),
    [
        ({}, "h2:g,7f:shoot:F6,5f:uncock,6f:shoot:@1", ["empty_hex", "", "not_cocked"]),
        ({"facing": 0}, "7b,6b:throw:@1", ["out_of_zone"]),
        ({"down": True}, "1f:ahead,8f", ["", "time"]),
        ({"hex": "F11"}, "1f:ahead,8f", [""]),
    ],
)
def test_a_preview_says_why_a_plan_would_not_work(changes, text, failures):
    preview = preview_plan(street_of(replace(armed(a()), **changes), b()), 0, plans.parse(text))
    assert [previewed.fails for previewed in preview.actions] == failures
    assert not preview.works
