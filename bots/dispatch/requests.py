"""What adapters hand to the dispatcher, and what they get back."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import field
from enum import Enum, auto
from typing import TypeAlias

from bots.dispatch.platform import Platform
from bots.presentation.locales import ENGLISH
from bots.presentation.messages import Message
from bots.presentation.text import contained
from core.frozen import frozen
from core.store.directory import Connection, Person, Place, Visit

MAX_NAME_LENGTH = 32
ISOLATES = "\u2068\u2069"


class Role(Enum):
    OUTSIDER = auto()
    MEMBER = auto()
    MANAGER = auto()


class Audience(Enum):
    PRIVATE = "private"
    # Nothing secret, but of use only to the caller: private where that is free, else in the chat.
    ASIDE = "aside"
    PUBLIC = "public"


def person(platform: str, account: int | str, name: str, handle: str | None = None) -> Person:
    """A chat account, with its name cut to one short line."""
    line = " ".join(contained(name).strip(ISOLATES).split())
    return Person(platform, str(account), line[:MAX_NAME_LENGTH] or "?", handle or "")


@frozen
class Upload:
    """A file that someone has sent. It is fetched only by `read`, which may raise `PlatformError`."""

    size: int
    read: Callable[[], Awaitable[bytes]]


@frozen
class Request:
    """Who asks, and where. A private chat has no `place`, though a button there may name a `channel`.

    `people` maps the words that stand for mentioned accounts to them, or to None for other bots.
    """

    key: str
    platform: Platform
    person: Person
    place: Place | None
    role_in: Callable[[Place], Awaitable[Role]]
    connection: Connection | None = None
    channel: str | None = None
    people: Mapping[str, Person | None] = field(default_factory=dict)
    replying_to: str | None = None
    in_public: bool = False  # Everyone in the chat saw what was typed.
    on_shared_message: bool = False  # The pressed message is the whole chat's, even if it is an aside.
    language: str = ""  # The player's own, as the platform tells it.
    roles: Collection[str] = ()
    attached: Upload | None = None
    open_path: Callable[[str], Upload] | None = None  # Only where the operator is the one who types.
    # Called when it starts a wait that the chat's later requests should not share.
    on_long_wait: Callable[[], object] = lambda: None
    signed_in: Visit | None = None  # From a browser's session, which says nothing of who is still in a chat.
    wants_picture: bool = True  # False from a board, which draws its own.

    @property
    def is_limited(self) -> bool:
        """Whether rate limits apply. The console is its operator's own, and its clock may stand still."""
        return self.connection is not None or self.signed_in is not None


@frozen
class Typed:
    text: str


@frozen
class Slash:
    """A command that the platform has parsed already."""

    name: str
    options: Mapping[str, str]


@frozen
class Pressed:
    """A press of a button.

    `answer` is what a button's form was filled in with: its fields, or one line for all of them.
    """

    button: str
    answer: Mapping[str, str] | str | None = None


Said: TypeAlias = Typed | Slash | Pressed


@frozen
class Field:
    name: str
    label: str
    hint: str
    takes_file: bool = False


@frozen
class Form:
    """What a button asks for: as fields for a dialog, and as a `prompt` for one typed line."""

    button: str
    title: str
    fields: Sequence[Field]
    prompt: Message

    @property
    def takes_file(self) -> bool:
        return any(each.takes_file for each in self.fields)


@frozen
class Reply:
    message: Message
    audience: Audience = Audience.PRIVATE
    channel: str = ""
    replaces: bool = False
    quiet: bool = False
    live: bool = False
    exposed_secret: bool = False  # What was typed should be deleted.
    storage_down: bool = False  # The request may not have been recorded, and can safely be made again.
    language: str = ENGLISH
    in_own_chat: bool = False

    @property
    def is_typo(self) -> bool:
        """Whether a form that got this answer should be left open for another try."""
        return self.message.refusal in ("bad_option", "out_of_range")
