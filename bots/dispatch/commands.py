"""Commands are declared once. Menus, help, the reference and every adapter are made from them."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from bots.dispatch.call import Call
from bots.dispatch.options import Option
from bots.dispatch.requests import Audience
from bots.dispatch.vocabulary import Vocabulary
from bots.presentation.cards import Card
from bots.presentation.text import Code, Sentence, Text, cmsg, msg
from core.engine.journal import Outcome

ALIASES = Vocabulary(
    cmsg("words to type", "give: pay, transfer; top: leaderboard, lb; balance: bal, wallet; help: commands")
)


class Access(Enum):
    EVERYONE = "everyone"
    MANAGER = "managers"
    ORGANISER = "managers and organisers"
    TREASURER = "the treasurer"
    MANAGER_OR_TREASURER = "managers and the treasurer"


@dataclass(frozen=True)
class Command:
    """Something that people can ask for, by typing it or by a button.

    `run` returns a card, or the outcome of a move for `receipt` to describe.
    A repeated request reaches `receipt` with the first outcome, so that is all it may rely on.
    Posted buttons hold options by position: add new ones at the end, and `by_name`.
    """

    name: str
    description: Sentence
    run: Callable[[Call], Awaitable[Card | Outcome]]
    options: Sequence[Option] = ()
    _: KW_ONLY
    receipt: Callable[[Call, Outcome], Awaitable[Card]] | None = None
    access: Access = Access.EVERYONE
    audience: Audience = Audience.PRIVATE
    hidden: bool = False  # Reached only by buttons.
    in_menu: bool = True  # False for one that few people type, where a platform's menu is short.
    when_barred: bool = False  # Whether a barred player may still use it.
    needs_hall: bool = True
    personal: bool = False  # About the caller in every hall, so using it enrols them in none.
    only_for: Sentence | None = None  # For the help: who may use it, where its own rules decide that.
    sometimes_secret: bool = False  # Whether `run` refuses its options in public in some matches.
    chat_only: bool = False  # Refused in a browser, as are all that are `personal` or not for everyone.

    @property
    def works_in_browser(self) -> bool:
        return self.access is Access.EVERYONE and not (self.personal or self.chat_only)

    @property
    def group(self) -> str:
        return self.name.rpartition(" ")[0]

    @property
    def typed_options(self) -> list[Option]:
        return [option for option in self.options if not option.hidden]

    @property
    def usage(self) -> str:
        words = [f"/{self.name}"]
        for option in self.typed_options:
            name = f"{option.name}:…" if option.by_name else option.name
            words.append(name if option.required else f"[{name}]")
        return " ".join(words)

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)


class Commands:
    """Every command, by name.

    It iterates over those that can be typed. `groups` describes each first word of two.
    """

    def __init__(self, commands: Iterable[Command], groups: dict[str, Sentence]) -> None:
        self.groups = groups
        self._commands: dict[str, Command] = {}
        for command in commands:
            if command.name in self._commands or command.name in groups:
                raise ValueError(f"/{command.name} is declared twice")
            self._commands[command.name] = command

    def __iter__(self) -> Iterator[Command]:
        return (command for command in self._commands.values() if not command.hidden)

    def __getitem__(self, name: str) -> Command:
        return self._commands[name]

    def get(self, name: str) -> Command | None:
        return self._commands.get(name)

    def typed(self, name: str) -> Command | None:
        """The command that people mean by this name, which may be another word for it."""
        if (named := self.get(name)) and not named.hidden:
            return named
        found = map(self.get, ALIASES.meanings(name))
        return next((command for command in found if command and not command.hidden), None)

    def in_group(self, group: str) -> list[Command]:
        return [command for command in self if command.group == group]

    def with_hidden(self) -> list[Command]:
        return list(self._commands.values())


@dataclass(frozen=True)
class Invocation:
    """A command with its options still as text. A typed `line` gives those that it `asks` for."""

    command: Command
    options: dict[str, str]
    replaces: bool = False
    once: str = ""
    asks: Sequence[Option] = ()
    line: str = ""
    held: str = ""  # The name under which more options were kept, being too long for a button.


def declared(call: Call) -> Command | None:
    """The whole of a call's command, once it has one."""
    return call.services[Commands][call.command.name] if call.command else None


def usage_lines(commands: Sequence[Command]) -> list[Text]:
    return [
        msg("{usage}: {meaning}", usage=Code(command.usage), meaning=_meaning(command))
        for command in commands
    ]


def _meaning(command: Command) -> Text:
    if command.only_for is None:
        return command.description
    return msg("{meaning} (for {who})", meaning=command.description, who=command.only_for)
