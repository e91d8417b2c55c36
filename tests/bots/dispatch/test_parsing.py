from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.dispatch.buttons import ButtonTooLong, button_id, parse_button
from bots.dispatch.options import Number, Phrase
from bots.dispatch.parser import find_command, parse_options
from bots.dispatch.values import parse_amount, parse_duration
from bots.presentation.cards import Button
from bots.presentation.text import msg
from bots.wiring import features_with, installed_plugins
from core.machines.refusals import Refusal

COMMANDS = features_with(installed_plugins()).commands
LOAD = {"fuel": "70", "payload": "40"}


def parse(text):
    command, rest = find_command(text, COMMANDS)
    return command.name, parse_options(rest, command.typed_options)


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("/rocket join fuel:70 payload:40", "rocket join", LOAD),
        ("/rocket join 70 40", "rocket join", LOAD),
        ("/Rocket JOIN Payload=40 70", "rocket join", LOAD),
        ("/rocket_join  fuel: 70\u00a0payload:'40'", "rocket join", LOAD),
        (
            "/rocket join luck:My Old Hat match:k3f9q2",
            "rocket join",
            {"luck": "My Old Hat", "match": "k3f9q2"},
        ),
        ('/rocket join luck:"fuel:9" 70 40', "rocket join", {"luck": "fuel:9 70 40"}),
        ("/rocket join 70 40 1f:ahead k3f9q2", "rocket join", LOAD | {"luck": "1f:ahead", "match": "k3f9q2"}),
        ("/rocket join luck:it's Bo's", "rocket join", {"luck": "it's Bo's"}),
        ("/give “Ana María” 1k", "give", {"player": "Ana María", "amount": "1k"}),
        ("/rocket join K3f9q2", "rocket join", {"match": "K3f9q2"}),
        ("/rocket join k3f9q2 payload:40", "rocket join", {"match": "k3f9q2", "payload": "40"}),
        (
            "/showdown plan 1f: ahead, 2f:ahead k3f9q2",
            "showdown plan",
            {"plan": "1f: ahead, 2f:ahead", "match": "k3f9q2"},
        ),
        ("/replay 3", "replay", {"turn": "3"}),
        (
            "/shootout new 100 5 winBy=1,goalWidth=6800",
            "shootout new",
            {"pot": "100", "fee": "5", "config": "winBy=1,goalWidth=6800"},
        ),
        ("/give 50", "give", {"amount": "50"}),
        (
            "/admin set timezone America/New York",
            "admin set",
            {"setting": "timezone", "value": "America/New York"},
        ),
        ("/give „Ana María“ 50", "give", {"player": "Ana María", "amount": "50"}),
        ("/give «Ana María» 50", "give", {"player": "Ana María", "amount": "50"}),
        ("/Rocket New.", "rocket new", {}),
        ("/give ben 1 500", "give", {"player": "ben", "amount": "1 500"}),
        ("/give amount:12 500 000 ben", "give", {"player": "ben", "amount": "12 500 000"}),
        ("/rocket new 1 500", "rocket new", {"bid": "1 500"}),
        ("/showdown new 2 1 000 10", "showdown new", {"seats": "2", "stake": "1 000", "turns": "10"}),
        ("/shootout new 1 000 50", "shootout new", {"pot": "1 000", "fee": "50"}),
        ("/shootout new 500 100", "shootout new", {"pot": "500", "fee": "100"}),
        ("/shootout topup 1 500.", "shootout topup", {"amount": "1 500."}),
        ("/tournament new fee:100 500", "tournament new", {"fee": "100 500"}),
        (
            "/tournament new Cup rocket swiss 250 100",
            "tournament new",
            {"name": "Cup", "game": "rocket", "format": "swiss", "fee": "250", "prizes": "100"},
        ),
        ("/rocket", "help", {"topic": "rocket"}),
    ],
)
def test_commands_are_read_as_people_type_them(text, name, options):
    assert parse(text) == (name, options)


@pytest.mark.parametrize(
    ("text", "code", "details"),
    [
        ("/balanse", "unknown_command", {"nearest": ["balance"]}),
        ("/rocket jion", "unknown_command", {"nearest": ["rocket join"]}),
        ("/join", "unknown_command", {"nearest": ["rocket join"]}),
        ("/xyzzy", "unknown_command", {"nearest": []}),
        ("/rocket join fuel:1 fuel:2", "bad_option", {"option": "fuel"}),
        ("/rocket join fuel: payload:2", "bad_option", {"option": "fuel"}),
        ("/shootout new 1 500", "bad_option", {"given": "1 500", "option": "fee"}),
        ("/shootout duel ben stake:10 120", "bad_option", {"given": "10 120", "option": "timeout"}),
        ("/tournament new Cup rocket swiss 50 100", "bad_option", {"given": "50 100", "option": "prizes"}),
        ("/tournament new Cup rocket swiss fee:5 100", "bad_option", {"given": "5 100", "option": "prizes"}),
        ("/balance now", "bad_option", {"given": "now"}),
        ("/give " + "x" * 3000, "too_long", {"most": 2000}),
    ],
)
def test_bad_commands_are_refused_with_a_pointer(text, code, details):
    with pytest.raises(Refusal) as caught:
        parse(text)
    assert (caught.value.code, caught.value.details) == (code, details)


def test_commands_that_only_buttons_reach_cannot_be_typed():
    with pytest.raises(Refusal, match="unknown_command"):
        parse("/rocket pick 1 2")


@pytest.mark.parametrize(
    ("text", "amount"),
    [("1000", 1000), ("1,000", 1000), ("1k", 1000), ("1.5K", 1500), ("2m", 2_000_000), ("-5", -5), ("0", 0)]
    + [
        (each, 1000)
        for each in ("1 000", "1\u00a0000", "1\u202f000", "1’000", "1000.", "1 k", "1к", "１０００")
    ]
    + [("1.000.000", 10**6), ("1,5k", 1500), ("1.250k", 1250), ("−5", -5)]
    + [
        (bad, None)
        for bad in (
            "1.000",
            "1,00",
            "1,250k",
            "0,500",
            "050",
            "000k",
            "1,000 000",
            "1.5",
            "1.0005k",
            "k",
            "",
            "1e",
            "1_000",
            "٣",
            "NaN",
            "1." + "0" * 40 + "1k",
        )
    ],
)
def test_amounts(text, amount):
    assert parse_amount(text) == amount


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("5m", 300), ("2H", 7200), ("1d12h", 129600), ("1d 12h", 129600), ("2ч.", 7200), ("0", 0)]
    + [(bad, None) for bad in ("5", "", "m", "-5m", "1h1d", "1.5s")],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@given(
    st.sampled_from(list(COMMANDS)),
    st.lists(st.sampled_from(["fuel:", "match=", '"', "'", " ", "1"]) | st.text()),
)
def test_any_typed_text_gives_known_options_or_a_refusal(command, parts):
    with suppress(Refusal):
        options = parse_options("".join(parts), command.typed_options)
        assert set(options) <= {option.name for option in command.typed_options}


@given(st.text(min_size=1, max_size=8), st.booleans())
def test_a_button_gives_back_what_was_put_in_it(luck, replaces):
    button = Button("", "rocket weigh", {"luck": luck}, ["fuel", "payload"], replaces, once="abc")
    with suppress(ButtonTooLong):
        read = parse_button(button_id(button, COMMANDS), COMMANDS)
        assert (read.command.name, read.options, read.replaces, read.once) == (
            "rocket weigh",
            {"luck": luck},
            replaces,
            "abc",
        )
        assert [option.name for option in read.asks] == ["fuel", "payload"]


@pytest.mark.parametrize(
    "typed", ["/Give Ben 1 000", "/give\u00a0“Ben”\u00a01\u202f000", "\u200e/GIVE Amount: 1,000. ben\u200b"]
)
async def test_what_a_phone_makes_of_a_command_does_the_same(console, typed):
    ana, ben = console.members("Ana", "Ben")
    await console.manager().says("/admin set give_wait 0s")
    await ben.balance()
    await ana.says(typed)
    assert (await ana.balance(), await ben.balance()) == (0, 2000)


async def test_a_dot_marks_thousands_only_in_a_language_that_writes_them_so(console):
    ana = console.member("Ana")
    assert "could mark thousands or decimals" in (await ana.says("/rocket new 1.000")).text
    await console.manager().says("/admin set language es")
    assert (await console.view(await ana.opens("/rocket new 1.000")))["stake"] == 1000
    assert (await ana.says("/rocket new 1.250k")).refusal == "bad_option"


async def test_the_tail_of_a_spaced_amount_is_never_a_stake_of_its_own(console):
    """The first number goes to the seats, and the rest would open a free table."""
    assert "000 is not an amount" in (await console.member("Ana").says("/showdown new 2 000")).text
    assert console.matches() == []


def test_an_option_given_by_name_only_takes_no_unnamed_word():
    options = [Phrase("title", msg("Title")), Number("size", msg("Size"), by_name=True)]
    assert parse_options("Friday Night 8", options) == {"title": "Friday Night 8"}
    assert parse_options("Friday Night size:8", options) == {"title": "Friday Night", "size": "8"}
