"""What the page and the server send each other. `static/shapes.d.ts` has the script's side."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import BaseModel, Field

from bots.app import App
from bots.dispatch.buttons import parse_button
from bots.dispatch.commands import Commands
from bots.presentation.messages import Key, Message, split_channel
from bots.presentation.text import Span
from core.machines.machine import Data

MatchId = Annotated[str, Field(pattern="^[a-z0-9]{0,32}$")]


class SignInBody(BaseModel):
    link: str
    confirmed: bool = False


class LaunchBody(BaseModel):
    data: str


class ScreenBody(BaseModel):
    """With no `match` it is the hall's menu or, at the `first` look, a match that waits for the player."""

    match: MatchId = ""
    first: bool = False
    seen: str = ""  # The `tag` of what the page shows. The answer then waits for a change.


class ActBody(BaseModel):
    """A `button` with its form's `options`, or a board's `command`. A repeat of its `key` acts only once."""

    key: str = Field(pattern="^[A-Za-z0-9-]{16,64}$")
    match: MatchId = ""
    button: str = ""
    command: str = ""
    options: dict[str, str | int] = {}


class SignIn(TypedDict, total=False):
    """A session's `token` and the `match` to open, or the `question` to put before a link is spent."""

    token: str
    match: str
    question: str


class FormJson(TypedDict):
    title: str
    fields: list[Data]


class KeyJson(TypedDict):
    label: str
    id: str
    style: str
    form: NotRequired[FormJson]


class CardJson(TypedDict):
    title: list[Data]
    lines: list[list[Data]]
    footer: list[list[Data]]
    keys: list[list[KeyJson]]
    picture: str | None  # Base64, as are the files.
    files: dict[str, str]


class Row(TypedDict):
    """One of the player's matches, in a list."""

    match: str
    line: list[Data]
    deadline: int


class BoardJson(TypedDict):
    path: str  # Of its folder.
    data: object


class Screen(TypedDict):
    """All that the page shows."""

    tag: str
    now: float
    language: str
    words: dict[str, str]
    player: str
    balance: str
    match: str
    stage: str  # Answers about the match are out of date once this changes.
    card: CardJson
    board: BoardJson | None
    deadline: list[Data]  # Empty unless the match waits for this player.
    waiting: list[Row]
    checkIns: list[CardJson]
    running: list[Row]


class Answer(TypedDict):
    """What came of an act. It is `shown` as a card, as a passing note, or by the screen alone."""

    refusal: str | None
    isTypo: bool
    text: str
    data: Data
    match: str | None
    shown: Literal["card", "note", "screen"]
    card: CardJson
    screen: Screen | None  # None if it cannot be read just now.


def spans_json(spans: Sequence[Span]) -> list[Data]:
    return [asdict(span) for span in spans]


def card_json(app: App, message: Message) -> CardJson:
    """A message for the page, without the buttons that work only in chat."""
    rows = [[each for key in row if (each := _key_json(app, key, message.language))] for row in message.keys]
    return CardJson(
        title=spans_json(message.title),
        lines=list(map(spans_json, message.lines)),
        footer=list(map(spans_json, message.footer)),
        keys=[row for row in rows if row],
        picture=b64encode(message.picture).decode() if message.picture else None,
        files={name: b64encode(content).decode() for name, content in message.files.items()},
    )


def _key_json(app: App, key: Key, language: str) -> KeyJson | None:
    _, button = split_channel(key.id)
    if not parse_button(button, app.services[Commands]).command.works_in_browser:
        return None
    shown = KeyJson(label=key.label, id=button, style=key.style)
    if form := app.dispatcher.form(button, language):
        shown["form"] = FormJson(title=form.title, fields=[asdict(each) for each in form.fields])
    return shown
