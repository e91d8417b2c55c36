"""No input crashes or hangs a parser. Plans, config strings and dates also have tests of their own."""

import json
import random
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.dispatch.buttons import parse_button
from bots.dispatch.parser import MAX_COMMAND_LENGTH, find_command, parse_options
from bots.dispatch.requests import Pressed, Slash, Typed
from bots.dispatch.values import parse_amount, parse_duration, parse_whole
from bots.features.tournaments.times import parse_start
from bots.presentation.messages import split_channel
from bots.settings.model import host_and_port
from bots.wiring import features_with, installed_plugins
from core.games.shootout.config import Config
from core.games.showdown import plans
from core.machines.refusals import Refusal
from core.matches import record
from tests.clubs.club import START
from tests.paths import RELEASED

COMMANDS, REGISTRY = features_with(installed_plugins()).commands, features_with(installed_plugins()).registry
RECORDS = [json.loads(path.read_bytes()) for path in sorted(RELEASED.glob("*/*.record.json"))]
PIECES = [
    *"019,.-+kmdhs:=|?!~%@#/ \"'“\x00\n²٣İß\u202e😀",
    *(
        "9" * 30,
        "%ff",
        "%00",
        "rocket.pick",
        "/rocket",
        "/admin set",
        "match:",
        "winBy=",
        "1f:",
        "friday",
        "in ",
        "2027-",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)
PARSERS = {
    "amount": parse_amount,
    "whole": parse_whole,
    "duration": parse_duration,
    "date": lambda text: parse_start(text, START, "Europe/Berlin"),
    "plan": plans.parse,
    "config": Config.parse,
    "button": lambda text: parse_button(split_channel(text)[1], COMMANDS),
    "command": lambda text: find_command(text, COMMANDS),
    "options": lambda text: parse_options(text, COMMANDS["tournament new"].typed_options),
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.parametrize("parse", PARSERS.values(), ids=PARSERS)
@given(text=TEXTS, stretched=st.booleans())
def test_any_text_gives_the_same_value_twice_or_a_refusal(parse, text, stretched):
    """A short pattern repeated to the longest command is what makes a regular expression hang."""
    text = (text[:3] * MAX_COMMAND_LENGTH)[: MAX_COMMAND_LENGTH - 1] + text[-1:] if stretched else text
    with suppress(Refusal):
        assert parse(text) == parse(text)


@given(st.integers(0, 10**12))
def test_a_written_amount_or_duration_reads_back(number):
    assert parse_amount(f"{number:,}") == parse_amount(str(number)) == number
    assert parse_duration(f"{number // 86400}d {number % 86400}s") == number


@given(TEXTS)
def test_any_address_is_a_port_or_an_error(text):
    with suppress(ValueError):
        assert 0 <= host_and_port(f"host:{text}")[1] <= 65535


@settings(max_examples=200)
@given(st.sampled_from(RECORDS), st.lists(st.integers(0, 999), min_size=1, max_size=6), JSON)
def test_any_change_to_a_record_is_caught_and_named(original, path, value):
    changed = holder = deepcopy(original)
    del changed["names"]
    for step in path:
        parent, key = (
            holder,
            list(holder)[step % len(holder)] if isinstance(holder, dict) else step % len(holder),
        )
        holder = parent[key]
        if not (isinstance(holder, dict | list) and holder):
            break
    if json.dumps(parent[key]) != json.dumps(value):
        parent[key] = value
        with pytest.raises((record.Mismatch, record.NotARecord)):
            record.verify(changed | {"names": {}}, REGISTRY)


async def test_every_option_of_every_command_takes_any_text_without_an_error(direct):
    chance, caller = random.Random(1), direct.manager()
    for line in ("/rocket new", "/showdown practice", "/shootout practice", "/tournament new game:rocket"):
        await caller.says(line)
    for command in COMMANDS.with_hidden():
        for place, option in enumerate(command.options):
            odd = "".join(chance.choices(PIECES, k=chance.randint(1, 3)))
            button = command.name.replace(" ", ".") + "|" * (place + 1)
            for said in (
                Slash(command.name, {option.name: odd}),
                Typed(f"/{command.name} {odd}"),
                Pressed(button + "9" * 40),
            ):
                assert (await caller.asks(said)).message.refusal not in ("internal_error", "try_again"), said
