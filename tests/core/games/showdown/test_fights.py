"""What stays true through any run of legal plans."""

from copy import deepcopy
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.showdown import board, deck, plans
from core.games.showdown.preview import preview_plan
from core.games.showdown.records import BLANK_ENTRY
from core.games.showdown.sheets import READY, CharacterSheet, Street
from core.games.showdown.turn import resolve
from tests.core.games.showdown.staging import colt, street_of

TURNS = 8
GUN = "gun gunId"
ATTACK = f"action {GUN} card target to range n chart status hit reason"
# The fields that the rule book lists for each kind of event.
FIELDS = {
    "move": "action from to facing down reason",
    "turn": "action facing reason",
    "flip": "action down",
    "run_away": "action from facing",
    "delay": "card n result endurance delay reason",
    "cancel": "action reason to gunId",
    "nothing": "action reason to target",
    "draw": f"action {GUN} from n to result",
    "cock": f"action {GUN}",
    "uncock": f"action {GUN}",
    "load": f"action {GUN} n result",
    "move_gun": f"{GUN} from to",
    "drop_gun": f"{GUN} from to n reason",
    "wild_shot": f"{GUN} from",
    "aim": "action to target n",
    "lose_aim": "reason to",
    "shot": ATTACK,
    "throw": ATTACK,
    "malfunction": f"{GUN} card result",
    "direction": "card to",
    "wound": "result n",
    "pass_out": "down",
    "serious_check": "card n",
    "vp": "reason n",
}


@st.composite
def streets(draw):
    """Everyone starts close together, so that they meet: in the open, by walls, fences or the edge."""
    centre = draw(st.sampled_from(["F6", "D4", "H3", "E10", "F11"]))
    nearby = [name for name in board.POINTS if board.is_open(name) and board.distance(centre, name) <= 2]
    guns = st.builds(colt, st.sampled_from([*READY, "other_hand", "holstered"]), cocked=st.booleans())
    sheets = st.builds(
        CharacterSheet,
        st.sampled_from(nearby),
        st.integers(0, 5),
        endurance=st.sampled_from([20, 1]),
        guns=guns.map(lambda gun: [gun]),
    )
    return street_of(*draw(st.lists(sheets, min_size=2, max_size=4)))


def legal_plan(chance, street, seat):
    """Built by trying entries and keeping those that leave the plan legal."""
    other = chance.choice([each for each in range(len(street.sheets)) if each != seat])
    target = chance.choice([f"@{other}", f"@{other}", street.sheets[other].hex])
    side = chance.choice(["", "_left", "_right"])
    gun = chance.choice(["1", "2", *(f"g{gun.id}" for gun in street.ground)])
    entries = [
        *(f"1f:ahead{side}", f"1b:back{side}", f"2f:ahead{side}", f"2b:back{side}", f"3b:ahead{side}"),
        *("3f", "4f", "4b", "5b", "5f:uncock", "7f", "8f", f"9f:{gun}:0", f"9f:{gun}:2"),
        *(f"6b:throw:{target}", f"7b,6b:throw:{target}", f"7b:wield,6b:throw:{target}"),
        *("5f:cock", f"5f:aim:{target}", f"6f:shoot:{target}", f"7f:shoot:{target}") * 4,
    ]
    kept = []
    for entry in chance.choices(entries, k=8):
        move = chance.choice(["h1:0,", "h1:g,", "h2:g,", *[""] * 30])
        if plans.is_legal(",".join([*kept, move + entry]), street, seat):
            kept.append(move + entry)
    return plans.parse(",".join(kept))


def guns_in(street):
    return [gun for sheet in street.sheets for gun in sheet.guns] + [each.gun for each in street.ground]


def check_guns(before, after, events):
    assert len(guns_in(after)) == len(guns_in(before))
    loaded = sum(event["kind"] == "load" for event in events)
    assert sum(gun.shells for gun in guns_in(after)) <= sum(gun.shells for gun in guns_in(before)) + loaded
    for gun in guns_in(after):
        assert 0 <= gun.shells <= 6
        assert not (gun.cocked and (gun.jammed or gun.exploded))
    ground_ids = [each.id for each in after.ground]
    assert ground_ids == sorted(set(ground_ids))
    assert all(each.id < after.next_ground_id and board.is_open(each.hex) for each in after.ground)
    for sheet in after.sheets:
        ids, held = [gun.id for gun in sheet.guns], sorted(gun.location for gun in sheet.guns)
        assert ids == sorted(set(ids))
        hands = [location for location in held if location != "holstered"]
        assert len(hands) < 2 or hands == ["gun_hand", "other_hand"]


def check_sheet(before, after):
    assert board.is_open(after.hex) and after.facing in range(6) and after.delay >= 0
    assert 0 <= after.endurance <= before.endurance
    assert after.aim in (0, 2, 4, 6, 8)
    assert (after.aim_at >= 0) + bool(after.aim_hex) == bool(after.aim)
    assert None not in after.wounded_by("serious") + after.wounded_by("leg")
    for wound in ("serious", "gun_arm", "other_arm", "leg"):
        assert getattr(after, wound) >= getattr(before, wound)
    if not before.is_alive:
        assert (after.status, after.hex, after.guns) == (before.status, before.hex, before.guns)
    if after.status in ("killed", "passed_out"):
        assert (after.down, after.guns, after.aim) == (True, [], 0)
    if after.status != "killed":
        blamed = [sum(blame.endurance for blame in sheet.blame.values()) for sheet in (before, after)]
        assert blamed[1] - blamed[0] == before.endurance - after.endurance


def check_events(resolved, chosen):
    events = [BLANK_ENTRY | event for event in resolved.events]
    for event in events:
        filled = {name for name in event if event[name] != BLANK_ENTRY[name]}
        assert filled <= {"seg", "step", "p", "kind", *FIELDS[event["kind"]].split()}
        assert (event["step"] == 0) == (event["seg"] in (0, 6))
    # A segment closes, as step 2, after the steps of its seats.
    moments = [(event["seg"], event["step"] == 2, event["step"]) for event in events]
    assert moments == sorted(moments)
    for seat, plan in enumerate(chosen):
        played = [event["action"] for event in events if event["p"] == seat]
        played = [code for code in played if code not in ("", "gun_move")]
        planned = [action.code for action in plans.merged(plan)]
        assert played == (planned if resolved.street.sheets[seat].is_alive else planned[: len(played)])


@settings(max_examples=150)
@given(streets(), st.integers(0, 2**32))
def test_every_legal_plan_resolves_and_leaves_a_sound_street(street, seed):
    chance = Random(seed)
    for turn in range(1, TURNS + 1):
        chosen = [
            legal_plan(chance, street, seat) if sheet.is_alive else ()
            for seat, sheet in enumerate(street.sheets)
        ]
        untouched = deepcopy(street)
        resolved = resolve(street, chosen, deck.deal(f"{seed}|{turn}"), is_last=turn == TURNS)
        assert resolve(street, chosen, iter(resolved.cards), is_last=turn == TURNS) == resolved

        # A view hides blame, but shows all that a player needs to preview a plan.
        players = [sheet.view() | {"ranLastTurn": sheet.ran_last_turn} for sheet in street.sheets]
        seen = Street.from_view({"players": players, "ground": [each.view() for each in street.ground]})
        seat = street.alive[0]
        assert (
            preview_plan(seen, seat, chosen[seat]).actions == preview_plan(street, seat, chosen[seat]).actions
        )
        assert street == untouched

        check_guns(street, resolved.street, resolved.events)
        check_events(resolved, chosen)
        for before, after in zip(street.sheets, resolved.street.sheets, strict=True):
            check_sheet(before, after)
        street = resolved.street
        assert bool(resolved.end_reason) == (len(street.alive) < 2 or turn == TURNS)
        if resolved.end_reason:
            break
