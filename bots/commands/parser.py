"""Typed commands, as Telegram and the console get them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile

from bots.commands.options import Option
from bots.commands.table import Command, CommandTable
from core.ids import looks_like_match_id
from core.refusals import Refusal

MAX_COMMAND_LENGTH = 2000
FIRST_WORD = re.compile(r"\s*(\S*)\s*(.*)", re.DOTALL)
# A list of pairs, such as `winBy=1,goalWidth=6800`, is a value even if it starts like an option.
NAME = re.compile(r"([A-Za-z_]+)(?::|=(?![^\s=]*,\w+=))")
# Quotes count only around a whole value, so that an apostrophe is just a letter.
VALUE = re.compile(r"""(?:"([^"]*)"|“([^”]*)”|'([^']*)'|‘([^’]*)’)(?=\s|$)|(\S+)""")
SPACE = re.compile(r"\s*")


@dataclass(frozen=True, slots=True)
class _Word:
    """Either the name that starts an option, or a value."""

    text: str
    is_name: bool = False


def find_command(text: str, commands: CommandTable) -> tuple[Command, str]:
    """The command that `text` starts with, and the rest of it."""
    first, rest = _split(text)
    first = first.lower().removeprefix("/")
    if first in commands.groups and not rest:
        return commands["help"], first
    name = first.replace("_", " ", 1)
    if first in commands.groups:
        second, rest = _split(rest)
        name = f"{first} {second.lower()}"
    command = commands.get(name)
    if command is None or command.hidden:
        names = [each.name for each in commands]
        # Someone who types /join has usually left out the game.
        nearest = [each for each in names if each.endswith(f" {name}")] or get_close_matches(
            name[:40], names, n=1
        )
        raise Refusal("unknown_command", "near" if nearest else "", nearest=nearest[:1])
    return command, rest


def parse_options(text: str, options: Sequence[Option]) -> dict[str, str]:
    """Values by option name. Those given without a name fill the remaining options in order."""
    if len(text) > MAX_COMMAND_LENGTH:
        raise Refusal("too_long", most=MAX_COMMAND_LENGTH)
    by_name = {option.name: option for option in options}
    named: dict[str, list[str]] = {}
    unnamed: list[str] = []
    taking: Option | None = None
    for word in _words(text, by_name):
        if word.is_name:
            if word.text in named:
                raise Refusal("bad_option", "twice", option=word.text)
            taking, named[word.text] = by_name[word.text], []
        elif taking:
            named[taking.name].append(word.text)
            taking = taking if taking.runs_on else None
        else:
            unnamed.append(word.text)
    for name, words in named.items():
        if not words:
            raise Refusal("bad_option", "empty", option=name)
    given = {name: " ".join(words) for name, words in named.items()}
    return given | _in_order(unnamed, [option for option in options if option.name not in given])


def _split(text: str) -> tuple[str, str]:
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
    for option in options:
        if words and not option.fits(words[0]) and looks_like_match_id(words[0]) and has_match:
            given["match"], words, has_match = words[0], words[1:], False
        if words and option.fits(words[0]) and option.name not in given:
            count = 1 + len(list(takewhile(option.continues, words[1:])))
            count = len(words) if option.runs_on and option is options[-1] else count
            given[option.name], words = " ".join(words[:count]), words[count:]
    if words:
        raise Refusal("bad_option", "surplus", given=words[0])
    return given
