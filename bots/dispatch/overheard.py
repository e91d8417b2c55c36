"""Noticing a secret in a command that was typed where everyone can read it."""

from contextlib import suppress

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands
from bots.dispatch.parser import misspelt_command, parse_in_any_order, parse_options, split_word
from core.machines.refusals import Refusal


def shows_secret(command: Command, rest: str) -> bool:
    """Whether any reading of a command's options gives a secret one."""
    secret = {option.name for option in command.options if option.secret}
    if not secret:
        return False
    try:
        readings = [
            parse_options(rest, command.typed_options),
            *parse_in_any_order(rest, command.typed_options),
        ]
    except Refusal:
        return True  # A mistyped secret is as readable as any.
    return any(not secret.isdisjoint(each) for each in readings)


def misspelt_secret(text: str, commands: Commands) -> tuple[Command, str] | None:
    """If an unknown command seems to hold a secret, the command that was meant and the rest of the text."""
    command, rest = _likely_meant(text, commands) or (None, "")
    if command and rest and (command.sometimes_secret or shows_secret(command, rest)):
        return command, rest
    return None


def _likely_meant(text: str, commands: Commands) -> tuple[Command, str] | None:
    """For an unknown command, the one whose secret it may hold, and the rest of the text.

    That is the one that it misspells. Failing that, in `/rocket 70 40` or `/rocket enter 70 40`, it is the
    first of that game's to recognise the words as all its secrets.
    """
    if misspelt := misspelt_command(text, commands):
        return misspelt
    first, rest = split_word(text)
    group = first.lower().removeprefix("/").partition("_")[0]
    for command in commands.in_group(group) if group in commands.groups else ():
        secret = [option for option in command.options if option.secret]
        for line in (rest, split_word(rest)[1]) if secret else ():
            with suppress(Refusal):
                given = parse_options(line, command.typed_options)
                # Those typed by name take the place of the others, as a daring race's `risk` does.
                typed = [each for each in secret if each.by_name and each.name in given]
                typed = typed or [each for each in secret if not each.by_name]
                if typed and all(option.recognises(given.get(option.name, "")) for option in typed):
                    return command, line
    return None


async def refuse_secret(call: Call, command: Command, rest: str, *, is_misspelt: bool = False) -> None:
    """Refuse a secret that was typed in public, and have it deleted.

    Where only some matches make it a secret, the command sees to that, unless it `is_misspelt`.
    """
    if not (call.request.in_public and (is_misspelt or shows_secret(command, rest))):
        return
    call.command, call.values, call.exposed_secret = command, {}, True
    # The button to the private way leads to the match that was named, if that much can be read.
    with suppress(Refusal):
        if named := parse_options(rest, command.typed_options).get("match"):
            call.values["match"] = await command.option("match").read(named, call)
    raise Refusal("not_allowed", "secret")
