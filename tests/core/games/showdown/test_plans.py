import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.showdown import plans
from core.machines.refusals import Refusal
from tests.core.games.showdown.staging import a, b, colt, lying, refusal, street_of

# In the order in which they are judged, each with entries that earn it and no earlier one.
FAULTS = {
    "bad_syntax": "1x",
    "unavailable": "10f",
    "card_reused": "4b,4b",
    "strength_alone": "7b",
    "no_such_gun": "9f:3:0",
    "over_budget": "8f,1b:back",
    "run_needs_advance": "2f:ahead",
    "sprint_needs_speed": "3f",
    "bad_target": "5f:aim:@0",
}
ENTRIES = [
    *("1f:ahead", "1b:back_left", "2f:ahead_right", "2b:back", "3f", "3b:ahead_left", "4f", "4b", "5b"),
    *("5f:cock", "6f:uncock", "5f:aim:@1", "6f:shoot:F6", "6f:aim:Z0", "7f", "7f:nothing", "7f:shoot:@3"),
    *("6b", "6b:nothing", "6b:throw:@1", "7b", "7b:wield", "7b:damage", "8f", "9f:1:0", "9f:g12:2"),
    *("8b", "12f"),
]
gun_moves = st.builds("h{}:{}".format, st.integers(1, 10**40), st.sampled_from("0g"))
actions = st.builds(
    lambda moves, entry: ",".join([*moves, entry]), st.lists(gun_moves, max_size=2), st.sampled_from(ENTRIES)
)
well_formed = st.lists(actions, max_size=5).map(",".join)


@st.composite
def mistyped(draw):
    text = draw(well_formed)
    at = draw(st.integers(0, len(text)))
    return text[:at] + draw(st.text("019:,@fbghF \n-٣", max_size=2)) + text[at + draw(st.integers(0, 2)) :]


@settings(max_examples=300)
@given(st.text() | well_formed | mistyped())
def test_any_text_is_refused_or_has_a_canonical_form_that_is_a_fixed_point(text):
    code = refusal(text)
    assert code in {None, *FAULTS, "sprint_needs_run"}
    assert plans.is_legal(text, street_of(a(), b()), 0) == (code is None)
    if code != "bad_syntax":
        canonical = plans.canonical(plans.parse(text))
        assert plans.parse(canonical) == plans.parse(text)
        assert plans.canonical(plans.parse(canonical)) == canonical
        assert refusal(canonical) == code


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("", ""),
        ("7f:nothing,6b:nothing", "7f,6b"),
        ("h1:0,7b,h2:g,6b:throw:F6", "h1:0,7b:damage,h2:g,6b:throw:F6"),
    ],
)
def test_canonical_forms(text, canonical):
    assert plans.canonical(plans.parse(text)) == canonical


def test_the_length_limit_holds_for_the_text_and_for_its_canonical_form():
    def padded(ending, length):
        return f":g,{ending}".rjust(length - 1, "9").rjust(length, "h")

    assert refusal(padded("7f:nothing", 128)) is None
    assert refusal(padded("7f:nothing", 129)) == "bad_syntax"
    assert refusal(padded("7b,6b", 128 - len(":damage"))) is None
    assert refusal(padded("7b,6b", 129 - len(":damage"))) == "bad_syntax"


@pytest.mark.parametrize(
    "text",
    [
        *(
            ",",
            "4b,",
            ",4b",
            "4b, 7f",
            "4b\n",
            "4B",
            "04b",
            "13f",
            "1f",
            "1f:",
            "1b:ahead",
            "4b:",
            "4b:ahead",
        ),
        *("5f", "5f:nothing", "5f:aim", "5f:cock:@1", "5f:throw:@1", "7f:", "7f:aim:@1", "7f:nothing:@1"),
        *("5f:aim:@01", "5f:aim:@-1", "5f:aim:@١", "5f:aim:f6", "5f:aim:F06", "5f:aim:FF6", "5f:aim:F"),
        *("9f", "9f:1", "9f:1:1", "9f:0:0", "9f:g0:0", "9f:01:0", "8b:ahead", "h1:g", "h0:g,4b", "h1:2,4b"),
        *("h1:g,h1:g,h1:g,h1:g,4b", "4b,4b,4b,4b,4b,4b"),
    ],
)
def test_bad_syntax(text):
    with pytest.raises(Refusal, match="bad_syntax"):
        plans.parse(text)


@given(st.lists(st.sampled_from(list(FAULTS)), min_size=1, max_size=3, unique=True))
def test_the_earliest_refusal_is_given_wherever_its_entry_stands(codes):
    text = ",".join(FAULTS[code] for code in codes)
    entries = text.split(",")
    costs = {"1": 3, "2": 1, "3": 1, "4": 1, "5": 2, "7": 2, "8": 3, "9": 3}
    earned = set(codes)
    # Faults can add up to further ones.
    if sum(costs[entry[0]] for entry in entries) > 5:
        earned.add("over_budget")
    order = [*list(FAULTS)[:7], "sprint_needs_run", *list(FAULTS)[7:]]
    if "3f" in entries and "2f:ahead" not in entries:
        earned.add("sprint_needs_run")
    assert refusal(text) == min(earned, key=order.index)


def test_a_sprint_needs_speed_before_targets_are_judged():
    assert refusal("7f:shoot:@0,3f,2f:ahead,1f:ahead") == "sprint_needs_speed"
    assert refusal("7f:shoot:@1,3f,2f:ahead,1f:ahead", street_of(a(ran_last_turn=True), b())) is None


@pytest.mark.parametrize("target", ["@0", "@2", "C4", "B12", "A0", "L1"])
def test_bad_targets(target):
    assert refusal(f"7f:shoot:{target}") == "bad_target"


@pytest.mark.parametrize(
    ("held", "text", "code"),
    [
        ("holstered", "9f:2:0", "no_such_gun"),
        ("holstered", "9f:g1:0", "no_such_gun"),
        ("holstered", "9f:g4:2", None),
        ("gun_hand", "9f:1:0", "already_there"),
        ("gun_hand", "9f:1:2", None),
        ("gun_hand", "h1:g,9f:g4:0", "hand_full"),
        ("both_hands", "9f:1:2", "already_there"),
        ("both_hands", "9f:g4:0", "hand_full"),
        ("other_hand", "9f:1:2", None),
        ("other_hand", "9f:g4:0", None),
        ("other_hand", "9f:g4:2", "hand_full"),
    ],
)
def test_a_draw_is_judged_on_the_start_of_the_turn(held, text, code):
    assert refusal(text, street_of(a(guns=[colt(held)]), b(), ground=[lying(4, "A1")])) == code


@pytest.mark.parametrize(
    ("delay", "text", "code"), [(2, "8f", None), (3, "8f", "over_budget"), (9, "", None)]
)
def test_delay_shrinks_the_budget(delay, text, code):
    assert refusal(text, street_of(a(delay=delay), b())) == code
