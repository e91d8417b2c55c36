"""Checking with a player before a command runs: which reading they meant, or what a share comes to."""

import json
from collections.abc import Mapping

from bots.dispatch.buttons import fits
from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands
from bots.dispatch.options import Share
from bots.dispatch.unclear import Unclear
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Joined, Text, Who, chips, msg, quoted
from core.frozen import replace

HELD_SECONDS = 3600


async def with_readings(card: Card, call: Call, command: Command, unclear: Unclear) -> Card:
    """A refusal's card, naming each reading and with a button for it."""
    buttons = [
        await _again(call, command, each.label, each.options, number)
        for number, each in enumerate(unclear.readings)
    ]
    labels = [each.label for each in unclear.readings]
    question = (
        msg("Do you mean {these} or {that}?", these=Joined(labels[:-1]), that=labels[-1])
        if len(labels) > 1
        else msg("Do you mean {that}?", that=labels[0])
    )
    return replace(
        card, lines=[card.lines[0], question], buttons=rows(buttons, 1 if len(buttons) <= 4 else 2)
    )


async def share_confirmation(call: Call, command: Command) -> Card | None:
    """If `all` or `half` was given, a card that shows the number. Its button holds that number."""
    shares = {name: value for name, value in call.values.items() if isinstance(value, Share)}
    if not shares:
        return None
    lines: list[Text] = [
        msg(
            "{given} is {chips}, out of {whole}.",
            given=quoted(each.given),
            chips=Bold(chips(int(each))),
            whole=each.whole,
        )
        for each in shares.values()
    ]
    lines += [
        Joined([each.description, Who(call[each.name])], ": ")
        for each in command.options
        if each.names_player and call[each.name]
    ]
    options = call.carried() | {name: str(int(share)) for name, share in shares.items()}
    confirm = replace(await _again(call, command, msg("Confirm"), options), style="primary")
    return Card(lines, command.description, [[confirm]], private=True)


async def _again(
    call: Call, command: Command, label: Text, options: Mapping[str, str], number: int = 0
) -> Button:
    """A button for the command with these options. If they are too long for it, they are held for a while."""
    button = Button(label, command.name, options, replaces=True, once=call.token)
    if fits(button, call.services[Commands]):
        return button
    held = f"{call.token}{number}"
    await call.remember(f"options:{held}", json.dumps(options), HELD_SECONDS)
    return replace(button, options={}, held=held)
