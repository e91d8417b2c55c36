import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.shootout.config import Config
from core.machines.refusals import Refusal

DEFAULTS = {
    "winBy": 2,
    "goalWidth": 6555,
    "keeperScale": 1176,
    "diveMax": 5200,
    "diveMin": 2600,
    "ballMaxSpeed": 34000,
}
RANGES = {
    "winBy": (1, 3),
    "goalWidth": (6400, 7000),
    "keeperScale": (1117, 1235),
    "ballMaxSpeed": (34000, 37400),
}
# Plain random text almost never gets as far as a known key.
PAIRS = st.builds(
    "{}={}".format,
    st.sampled_from(list(DEFAULTS)),
    st.sampled_from(list(DEFAULTS.values())) | st.integers() | st.text(),
)


def refusal_of(text):
    with pytest.raises(Refusal, match="bad_config") as refused:
        Config.parse(text)
    return refused.value


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("", {}),
        (" , ,", {}),
        ("winBy=1,goalWidth=6800", {"winBy": 1, "goalWidth": 6800}),
        (" winBy = 3 ,, keeperScale=1200, ", {"winBy": 3, "keeperScale": 1200}),
        ("winBy=1,winBy=3", {"winBy": 3}),
        ("winBy=9,winBy=1", {"winBy": 1}),
        ("diveMax=4680,diveMin=2340", {"diveMax": 4680, "diveMin": 2340}),
        ("diveMin=2730,diveMax=5460", {"diveMax": 5460, "diveMin": 2730}),
    ],
)
def test_good_strings(text, changes):
    assert Config.parse(text).view() == DEFAULTS | changes


@pytest.mark.parametrize("key", RANGES)
def test_ranges(key):
    least, most = RANGES[key]
    for value in (least, most):
        assert Config.parse(f"{key}={value}").view()[key] == value
    for value in (least - 1, most + 1, -least):
        assert refusal_of(f"{key}={value}").details == {"key": key, "least": least, "most": most}


@pytest.mark.parametrize(
    ("why", "texts"),
    [
        ("", ["winBy", "winBy=", "=1", "winBy=1.0", "winBy=two", "winBy=٢", "goalWidth=6_800", "winBy=1 2"]),
        ("key", ["winby=1", "win_by=1", "ballRadius=110"]),
        ("range", ["diveMax=4678,diveMin=2339", "diveMax=5462,diveMin=2731"]),
        ("agility", ["diveMax=5000", "diveMin=2500", "diveMax=5001,diveMin=2500"]),
    ],
)
def test_bad_strings(why, texts):
    assert {text: refusal_of(text).why for text in texts} == dict.fromkeys(texts, why)


def test_a_number_too_long_for_python_to_read_is_refused():
    refusal_of("winBy=" + "1" * 5000)


@given(st.text() | st.lists(PAIRS).map(",".join))
def test_any_text_gives_a_config_or_is_refused(text):
    try:
        config = Config.parse(text)
    except Refusal as refusal:
        assert refusal.code == "bad_config"
    else:
        assert all(least <= config.view()[key] <= most for key, (least, most) in RANGES.items())
        assert config.dive_max == 2 * config.dive_min
        assert Config.from_view(config.view()) == config
