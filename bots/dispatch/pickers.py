"""Asking for what a command still lacks: pickers, forms, and pages of a list."""

from collections.abc import Sequence

from bots.dispatch.buttons import fits
from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands, Invocation
from bots.dispatch.options import Choice, Number, Option
from bots.dispatch.platform import EVERYWHERE
from bots.dispatch.requests import Field, Form
from bots.presentation.cards import Button, Card, rows
from bots.presentation.locales import ENGLISH, spoken
from bots.presentation.messages import Message
from bots.presentation.text import Bold, Text, Words, msg
from core.machines.machine import Data
from core.machines.refusals import Refusal

PAGE_SIZE = 10
PAGE = Number("page", msg("The page to show"), 1, 100_000, default=1)


def picker(call: Call, asking: Command, option: Option, choices: Sequence[tuple[Text, str]]) -> Card:
    """Asks for a missing option. Each button is the command again, with one more option filled in."""
    command, given = asking.name, call.carried()
    buttons = [
        Button(label, command, {**given, option.name: value}, replaces=True, once=call.token)
        for label, value in choices
    ]
    if not isinstance(option, Choice):
        label = msg("Other…") if choices else msg("Type it…")
        buttons.append(Button(label, command, given, asks=[option.name], replaces=True))
    if not all(fits(button, call.services[Commands]) for button in buttons):
        raise Refusal("bad_option", "empty", option=option.name)
    return Card(
        [msg("{what}:", what=option.description)],
        title=asking.description,
        buttons=rows(buttons),
        private=True,
    )


def form(button: str, invocation: Invocation, words: Words) -> Form:
    asked = invocation.asks
    fields = [_field(option, words) for option in asked]
    lead = (
        msg("Type these in one line, with a space between:") if len(asked) > 1 else msg("Type your answer:")
    )
    if any(option.takes_file for option in asked):
        lead = msg("Send me the file:")
    lines: list[Text] = [lead, *(Bold(option.description) for option in asked)]
    prompt = Message([words.spans(line) for line in lines])
    return Form(button, words.plain(invocation.command.description), fields, prompt)


def _field(option: Option, words: Words) -> Field:
    """A form's box for an option.

    Its name is English, so other languages get its meaning as the label, where that fits.
    """
    meaning = words.plain(option.description)
    is_named = spoken(words.language) == ENGLISH or len(meaning) > EVERYWHERE.form_label
    return Field(option.name, option.name.capitalize() if is_named else meaning, meaning, option.takes_file)


def page_window(call: Call) -> Data:
    """The offset and limit of the page asked for: one more than a page, to learn whether another follows."""
    return {"offset": (call["page"] - 1) * PAGE_SIZE, "limit": PAGE_SIZE + 1}


def page_buttons(call: Call, found: int) -> list[Button]:
    assert call.command is not None
    turns = [(msg("Newer"), -1, call["page"] > 1), (msg("Older"), 1, found > PAGE_SIZE)]
    return [
        Button(label, call.command.name, {**call.carried(), "page": call["page"] + step}, replaces=True)
        for label, step, possible in turns
        if possible
    ]
