"""Button ids. They outlive restarts and releases, so this format never changes.

`rocket.pick!?01~token|70|40||k3f9q2` is the command, `!` if it replaces its message, `?` and the
positions (base 36) of the options to ask for, `~` and a once token, `^` and the name of any held
options, then the options in order.
In a private chat it comes after `@channel `, since the player may be in many halls.
"""

import re
import string
from urllib.parse import unquote

from bots.dispatch.commands import Commands, Invocation
from bots.dispatch.platform import EVERYWHERE
from bots.presentation.cards import Button
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal

MAX_ID_BYTES = EVERYWHERE.button_id_bytes - len("@ ") - CHANNEL_ID_LENGTH  # A private chat adds the channel.
POSITIONS = string.digits + string.ascii_lowercase
HEAD = re.compile(
    r"(?P<command>[a-z][a-z0-9._]*)(?P<replaces>!)?(?:\?(?P<asks>[0-9a-z]+))?(?:~(?P<once>[0-9A-Za-z]+))?"
    r"(?:\^(?P<held>[0-9A-Za-z]+))?"
)


class ButtonTooLong(ValueError):
    pass


def button_id(button: Button, commands: Commands) -> str:
    names = [option.name for option in commands[button.command].options]
    if unknown := set(button.options) - set(names):
        raise ValueError(f"/{button.command} has no option {unknown.pop()}")
    head = button.command.replace(" ", ".") + "!" * button.replaces
    if button.asks:
        head += "?" + "".join(POSITIONS[names.index(name)] for name in button.asks)
    if button.once:
        head += f"~{button.once}"
    if button.held:
        head += f"^{button.held}"
    values = [str(button.options.get(name, "")).replace("%", "%25").replace("|", "%7C") for name in names]
    text = "|".join([head, *values]).rstrip("|")
    if len(text.encode()) > MAX_ID_BYTES:
        raise ButtonTooLong(f"a button for /{button.command} needs more than {MAX_ID_BYTES} bytes")
    return text


def fits(button: Button, commands: Commands) -> bool:
    try:
        return bool(button_id(button, commands))
    except ButtonTooLong:
        return False


def parse_button(text: str, commands: Commands) -> Invocation:
    """The command and options in a button's id.

    Anyone can send any id, so this grants nothing that typing the command would not.
    """
    first, *values = text.split("|")
    head = HEAD.fullmatch(first)
    command = commands.get(head["command"].replace(".", " ")) if head else None
    if head is None or command is None:
        raise Refusal("unknown_command", "button")
    asks = [POSITIONS.index(position) for position in dict.fromkeys(head["asks"] or "")]
    if max([len(values) - 1, *asks]) >= len(command.options):
        raise Refusal("unknown_command", "button")
    options = {
        option.name: unquote(value) for option, value in zip(command.options, values, strict=False) if value
    }
    asked = [command.options[position] for position in asks]
    return Invocation(
        command, options, bool(head["replaces"]), head["once"] or "", asked, held=head["held"] or ""
    )
