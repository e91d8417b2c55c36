"""Platform-neutral messages, before they are worded for a reader."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field
from typing import Literal, TypeAlias, TypeVar

from bots.presentation.text import Text, Words
from core.frozen import frozen, replace
from core.halls.settings import HallSettings
from core.machines.machine import Fields

T = TypeVar("T")
Style: TypeAlias = Literal["plain", "primary", "danger"]
ROW_LENGTH = 4  # Both platforms allow more, but labels get cut short on a phone.


@frozen
class Button:
    """A command with its options filled in.

    It first `asks` for the options named, in a form. Its answer `replaces` the menu or picker that it
    is on. Buttons that share a `once` token act one time between them for each player. Take it from
    `Call.token`: such buttons last four to five weeks, while a token of your own making is stored for good.

    Console scripts press buttons by label, so one that is relabelled lists what it was `formerly` called.
    `offered_if` leaves out a button that would be refused. It is asked as the card is sent: in a thread,
    if the button `is_slow_to_offer`.
    """

    label: Text
    command: str
    options: Mapping[str, str | int] = field(default_factory=dict)
    asks: Sequence[str] = ()
    replaces: bool = False
    once: str = ""
    style: Style = "plain"
    channel: str = ""  # In a private chat, a channel of the hall that it acts in, if not the card's own.
    formerly: Sequence[Text] = ()
    offered_if: Callable[[HallSettings], bool] | None = field(default=None, repr=False, compare=False)
    held: str = ""  # Set by the dispatcher, for options that it keeps because they do not fit.
    url: str = ""  # Set by the dispatcher, for a platform that can open the site in the command's place.
    is_slow_to_offer: bool = False


@frozen
class Card:
    """A message for any platform: lines, a title, buttons and a picture.

    `data` is the view it was drawn from, and `brief` the line that stands for it in a list or digest.
    """

    lines: Sequence[Text]
    title: Text | None = None
    buttons: Sequence[Sequence[Button]] = ()
    picture: Callable[[Words], bytes] | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    data: Fields = field(default_factory=dict)
    brief: Text | None = None
    alert: Text | None = (
        None  # A quiet card in a few words, for a platform that answers a press with a pop-up.
    )
    call_buttons: Sequence[Button] = ()  # What a reminder or other call to act on this match carries.
    call_hint: Text | None = None  # And what it adds, where no button will do.
    match: str | None = None
    page: str = ""  # The path of its page on the web.
    refusal: str | None = None
    names: Collection[str] = ()  # Players whom the picture names, beside those in the text and data.
    halls: Collection[str] = ()  # Other halls whose players it names.
    muted: Collection[str] = ()  # Players whose mentions are shown as plain names.
    # A call to act is removed once its match's card has another `stage`, or `awaits` none whom it mentions.
    stage: str = ""
    awaits: Collection[str] | None = None  # None, while it is open to anyone.
    live: bool = False  # It shows a match in progress, and is kept up to date where it is posted.
    stays: bool = False  # An ended match's card that is left whole, since no message tells its result.
    private: bool = False  # For the caller's eyes only, however its command usually answers.
    in_own_chat: bool = False  # Where a bot cannot start a private chat, this answer leads them to open it.
    quiet: bool = False  # It says only what the channel is told anyway.
    offers_board: bool = False  # In a chat it gets the button that leads to the browser, if there is a site.

    @property
    def summary(self) -> Text:
        return self.lines[0] if self.brief is None else self.brief

    def about(self, match: Fields) -> "Card":
        return replace(self, data=match, match=match["id"])


def rows(items: Sequence[T], length: int = ROW_LENGTH) -> list[Sequence[T]]:
    return [items[start : start + length] for start in range(0, len(items), length)]
