"""Typed commands, as Telegram and the console get them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import takewhile

from bots.dispatch.any_order import LONGEST_VALUE, by_kind
from bots.dispatch.commands import Command, Commands
from bots.dispatch.options import Amount, Choice, Option, Phrase
from bots.presentation.text import UNRULY
from core.frozen import frozen
from core.machines.ids import looks_like_match_id
from core.machines.refusals import Refusal
from core.plain_text import JOINERS, without_invisible

MAX_COMMAND_LENGTH = 2000
FIRST_WORD = re.compile(r"\s*(\S*)\s*(.*)", re.DOTALL)
# A list of pairs, such as `winBy=1,goalWidth=6800`, is a value even if it starts like an option.
NAME = re.compile(r"([A-Za-z_]+)(?::|=(?![^\s=]*,\w+=))")
# Quotes count only around a whole value, so that an apostrophe is just a letter.
VALUE = re.compile(r"""(?:["“”„«]([^"“”»]*)["“”»]|['‘’‚]([^'‘’]*)['‘’])(?=\s|$)|(\S+)""")
SPACE = re.compile(r"\s*")
LEADING, THOUSANDS = re.compile("[+-]?[1-9][0-9]{0,2}"), re.compile(r"[0-9]{3}\.?")


@frozen
class _Word:
    """Either the name that starts an option, or a value."""

    text: str
    is_name: bool = False


def cleaned(text: str) -> str:
    """Typed text without the invisible marks that phones and pasting add, and with plain spaces."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return re.sub(r"\s", " ", without_invisible(UNRULY.sub(" ", text), keep=JOINERS)).strip()


def find_command(text: str, commands: Commands) -> tuple[Command, str]:
    """The command that `text` starts with, and the rest of it."""
    first, rest = split_word(text)
    first = first.lower().removeprefix("/").removesuffix(".")
    if first in commands.groups and not rest:
        return commands["help"], first
    name = first.replace("_", " ", 1)
    if first in commands.groups:
        second, rest = split_word(rest)
        name = f"{first} {second.lower().removesuffix('.')}"
    command = commands.typed(name)
    if command is None:
        names = [each.name for each in commands]
        # Someone who types /join has usually left out the game.
        nearest = [each for each in names if each.endswith(f" {name}")] or get_close_matches(
            name[:40], names, n=1
        )
        raise Refusal("unknown_command", "near" if nearest else "", nearest=nearest[:1])
    return command, rest


def misspelt_command(text: str, commands: Commands) -> tuple[Command, str] | None:
    """The command that `text` starts with but for a slip, and the rest of it."""
    first, rest = split_word(text)
    first, _, second = first.lower().removeprefix("/").partition("_")
    for group in get_close_matches(first[:40], commands.groups, n=1, cutoff=0.75):
        second, rest = (second, rest) if second else split_word(rest)
        names = [each.name.removeprefix(f"{group} ") for each in commands.in_group(group)]
        nearest = get_close_matches(second[:40].lower(), names, n=1)
        return (commands[f"{group} {nearest[0]}"], rest) if nearest else None
    # One short word is near to many others, such as another bot's /like, so only swapped letters count.
    return next(((each, rest) for each in commands.in_group("") if sorted(each.name) == sorted(first)), None)


def parse_options(text: str, options: Sequence[Option]) -> dict[str, str]:
    """Values by option name. Those given without a name fill the remaining options in order."""
    named, unnamed, free = _named(text, options, _declared_length)
    return named | _in_order(unnamed, free)


def parse_in_any_order(text: str, options: Sequence[Option]) -> list[dict[str, str]]:
    """The likeliest readings of a line whose unnamed values go to the options that recognise them."""
    try:
        named, unnamed, free = _named(text, options, _longest_recognised)
        return [named | each for each in by_kind(unnamed, free) or [_in_order(unnamed, free)]]
    except Refusal:
        return []


def _named(
    text: str, options: Sequence[Option], length: Callable[[Option, Sequence[str], Sequence[Option]], int]
) -> tuple[dict[str, str], list[str], list[Option]]:
    """The values that have names, the other words, and the options left for those."""
    if len(text) > MAX_COMMAND_LENGTH:
        raise Refusal("too_long", most=MAX_COMMAND_LENGTH)
    by_name = {option.name: option for option in options}
    named: dict[str, str] = {}
    unnamed: list[str] = []
    words = list(_words(text, by_name))
    names = {word.text for word in words if word.is_name}
    free = [each for each in options if not each.by_name and each.name not in names]
    while words:
        first = words.pop(0)
        if not first.is_name:
            unnamed.append(first.text)
            continue
        if first.text in named:
            raise Refusal("bad_option", "twice", option=first.text)
        option = by_name[first.text]
        values = [word.text for word in takewhile(lambda word: not word.is_name, words)]
        if not values:
            raise Refusal("bad_option", "empty", option=option.name)
        count = len(values) if option.runs_on else length(option, values, free[len(unnamed) :])
        named[option.name], words = " ".join(values[:count]), words[count:]
    return named, unnamed, free


def _declared_length(option: Option, words: Sequence[str], later: Sequence[Option]) -> int:
    """How many of the words after a name are its value: all, if they are one thing, as `5 minutes` is."""
    is_spaced = isinstance(option, Amount) and words[-1][:1].isdecimal()
    if 1 < len(words) <= LONGEST_VALUE and not is_spaced and option.recognises(" ".join(words)):
        return len(words)
    return _figure(option, words, later)


def _longest_recognised(option: Option, words: Sequence[str], later: Sequence[Option]) -> int:
    counts = range(min(len(words), LONGEST_VALUE), 1, -1)
    whole = (count for count in counts if _declared_length(option, words[:count], later) == count)
    return next(whole, 1)


def _figure(option: Option, words: Sequence[str], later: Sequence[Option]) -> int:
    """How many words make this option's value: more than one for an amount such as `1 000`."""
    groups = list(takewhile(THOUSANDS.fullmatch, words[1:]))
    if not (isinstance(option, Amount) and groups and LEADING.fullmatch(words[0])):
        return 1
    rival = next((each for each in later if each.fits(groups[-1].removesuffix("."))), None)
    # No number of its own starts with a zero, and none is meant for an option that takes words.
    if groups[-1].startswith("0") or rival is None or isinstance(rival, Choice | Phrase):
        return 1 + len(groups)
    if len(groups) == 1 and len(words[0]) == 3:  # A pot and a fee of `500 100`, rather than half a million.
        return 1
    raise Refusal("bad_option", "spaced_amount", given=" ".join([words[0], *groups]), option=rival.name)


def split_word(text: str) -> tuple[str, str]:
    found = FIRST_WORD.fullmatch(text)
    assert found is not None
    return found[1], found[2]


def _words(text: str, names: Collection[str]) -> Iterator[_Word]:
    position, after_name = 0, False
    while space := SPACE.match(text, position):
        starts_word = not after_name or space.end() > position
        name = NAME.match(text, space.end())
        if starts_word and name and name[1].lower() in names:
            yield _Word(name[1].lower(), is_name=True)
            position, after_name = name.end(), True
        elif value := VALUE.match(text, space.end()):
            yield _Word(next(group for group in value.groups() if group is not None))
            position, after_name = value.end(), False
        else:
            return


def _in_order(words: list[str], options: list[Option]) -> dict[str, str]:
    given, has_match = {}, any(option.name == "match" for option in options)
    for place, option in enumerate(options):
        if words and not option.fits(words[0]) and looks_like_match_id(words[0]) and has_match:
            given["match"], words, has_match = words[0], words[1:], False
        if words and option.fits(words[0]) and option.name not in given:
            count = _figure(option, words, options[place + 1 :])
            count += len(list(takewhile(option.continues, words[count:])))
            count = len(words) if option.runs_on and option is options[-1] else count
            given[option.name], words = " ".join(words[:count]), words[count:]
    if words:
        raise Refusal("bad_option", "surplus", given=words[0])
    return given
