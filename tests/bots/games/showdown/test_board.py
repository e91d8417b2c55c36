"""What the board offers, in any state of a fight. The play page's test_boards.py taps it."""

from bots.games.showdown.board import taps, timeline
from bots.games.showdown.drafts import Draft
from bots.presentation.text import Words
from core.games.showdown import footwork
from core.games.showdown.sheets import CharacterSheet, Gun, Street
from core.machines.chance import Draws
from tests.games.showdown_opponents import situations


def view_of(street):
    players = [
        {"addr": f"p{seat}", "seat": seat, "ranLastTurn": sheet.ran_last_turn, **sheet.view()}
        for seat, sheet in enumerate(street.sheets)
    ]
    return {"players": players, "ground": [gun.view() for gun in street.ground], "turn": 1, "maxTurns": 10}


def badges_of_taps(own, rival):
    """What tapping the rival does each time, until it does nothing, and what is said then."""
    street = Street((own, rival))
    draft, badges = Draft(street, 0), []
    while (tap := taps.choices(view_of(street), draft)["rivals"][0])["step"]:
        badges.append(Words().plain(tap["badge"]))
        draft = draft.adding(tap["step"])
    return badges, Words(names={"p1": "Ben"}).plain(tap["label"])


def armed(place, facing, *, cocked=True, **more):
    gun = Gun(1, CharacterSheet(place, facing).guns[0].type, "gun_hand", cocked, 6, False, False)
    return CharacterSheet(place, facing, guns=[gun], **more)


def test_any_run_of_taps_makes_a_plan_that_is_legal_works_and_fills_five_slots():
    tapped = 0
    for number, (street, seat) in enumerate(situations("board", 40)):
        view, draws = view_of(street), Draws(f"{number}")
        draft = Draft(Street.from_view(view), seat)
        while True:
            assert sum(block["span"] for block in timeline.plan(view, draft)["slots"]) == 5
            offered = taps.choices(view, draft)
            for move in offered["moves"]:
                moved = draft.adding(move["step"])
                assert moved.preview().sheet.hex == move["hex"]
            steps = [each["step"] for each in (*offered["moves"], *offered["rivals"]) if each["step"]]
            for step in steps:
                assert draft.adding(step).plan is not None
                assert draft.adding(step).preview().works
            if not steps:
                break
            draft, tapped = draft.adding(draws.choice(steps)), tapped + 1
    assert tapped > 40


def test_every_hex_that_feet_can_reach_is_offered():
    sheet = CharacterSheet("F6", 0, ran_last_turn=True)
    street = Street((sheet, CharacterSheet("A1", 3)))
    slots = {move["hex"]: move["slots"] for move in taps.choices(view_of(street), Draft(street, 0))["moves"]}
    assert set(slots) == {route.hex for route in footwork.routes(sheet)} - {"F6"}
    assert [slots[name] for name in ("F5", "F4", "F3", "F7")] == [2, 3, 4, 3]


def test_taps_on_a_rival_face_them_ready_the_gun_aim_and_fire():
    near, far, full = CharacterSheet("F4", 3), CharacterSheet("K9", 5), "■ Ben: it does not fit in this turn"
    assert badges_of_taps(armed("F6", 0), near) == (["Aim", "Aim", "Shoot 56%"], full)
    assert badges_of_taps(CharacterSheet("F6", 0), near) == (["Draw gun", "Aim"], full)
    assert badges_of_taps(armed("F6", 3), near)[0][:2] == ["Spin", "Aim"]
    assert badges_of_taps(armed("F6", 0, cocked=False, aim=0), near)[0][:2] == ["Cock", "Aim"]
    assert badges_of_taps(armed("F6", 0, aim=8, aim_at=1), near)[0][:2] == ["Shoot 95%", "Cock"]
    assert badges_of_taps(armed("H11", 0), far) == ([], "■ Ben: the target is out of sight")
