"""Asks a manager to confirm what a card says will happen."""

from bots.dispatch.call import Call
from bots.dispatch.options import Option
from bots.presentation.cards import Button
from bots.presentation.text import msg
from core.machines.chance import digest

CONFIRM = Option("confirm", msg("What a Confirm button is for"), hidden=True)
TOKEN_LENGTH = 6


def is_confirmed(call: Call, *facts: object) -> bool:
    """Whether this call is a press of Confirm on a card that was made from the same facts."""
    return bool(call[CONFIRM.name] == _token(facts))


def confirm_buttons(call: Call, *facts: object) -> list[Button]:
    assert call.command is not None
    name, given = call.command.name, call.carried() | {CONFIRM.name: ""}
    confirm = Button(
        msg("Confirm"), name, given | {CONFIRM.name: _token(facts)}, replaces=True, style="danger"
    )
    reason = Button(msg("Give a reason…"), name, given, asks=["reason"], replaces=True)
    return [confirm] if call["reason"] else [confirm, reason]


def _token(facts: tuple[object, ...]) -> str:
    return digest(*map(str, facts))[:TOKEN_LENGTH]
