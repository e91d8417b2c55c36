"""A `Feature` declares all that it adds to Playhall, and `Features` is all of them put together."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands
from bots.dispatch.notices import LiveCardMaker, News
from bots.dispatch.options import Option
from bots.dispatch.services import Services
from bots.presentation.cards import Card
from bots.presentation.locales import add_catalogues
from bots.presentation.text import Sentence, Text
from core.engine.journal import Entry
from core.frozen import frozen
from core.machines.machine import Data, Due, Fields, Machine, Move, Ref, Registry, Subscription
from core.players.state import MemberView
from core.store.reads import Posting

LogLines: TypeAlias = Mapping[str, Callable[[Entry], Text]]
Errand: TypeAlias = Callable[[Services, str, Ref], Awaitable[Move]]  # Given its machine's hall and address.
RefusalWording: TypeAlias = Mapping[str, Callable[[Data], Text]]  # By `code.why`, or by `code` alone.


@frozen
class HelpTopic:
    title: Text
    card: Callable[[Commands], Card]


@frozen
class Membership:
    """One player in one hall, who is being exported, linked or erased."""

    hall: str
    player: str
    member: MemberView | None  # Their own view.


@frozen
class Arrival:
    """A player who is new to a hall, or has not been heard from there for a while."""

    player: str
    marks: Sequence[str]  # Keyed hashes of their chat accounts.
    starting_chips: int | None  # What their wallet is about to be opened with, if they have none.


@frozen
class Belongings:
    """What a player has going in a feature, which linking and erasing must warn of or keep."""

    places: int = 0  # What erasure would forfeit.
    is_busy: bool = False  # Their id cannot be given up now, as while they are seated.
    would_close: int = 0  # What would end if it were.


@dataclass(frozen=True, kw_only=True, eq=False)
class Feature:
    """One part of Playhall, such as the wallet, tournaments or a game.

    Every field but `name` may be left out.
    """

    name: str

    # What it decides.
    machines: Sequence[Machine[Any]] = ()
    subscriptions: Sequence[Subscription[Any]] = ()
    # By kind of machine, what holds the place of rules that are missing, given their name and version.
    stand_ins: Mapping[str, Callable[[str, int], Machine[Any]]] = field(default_factory=dict)
    on_start: Callable[[Services], Awaitable[None]] | None = None  # Before any request is served.
    errands: Mapping[str, Errand] = field(default_factory=dict)  # By kind of machine.
    # Does one batch of work that it finds in the store, between deadlines, and says how much that was.
    pending_work: Callable[[Services], Awaitable[int]] | None = None

    # What people can ask of it. `commands_for` makes those that depend on which features there are.
    commands: Sequence[Command] = ()
    commands_for: Callable[[Sequence["Feature"]], Sequence[Command]] = lambda features: ()
    groups: Mapping[str, Sentence] = field(default_factory=dict)  # Describes each first word of two.
    settings: Sequence[Option] = ()  # Hall settings, each with its `default`.
    # Given any setting's name and new value, the moves to make with that change. It may refuse it.
    on_setting: Callable[[Call, str, Any], Awaitable[Sequence[Due]]] | None = None

    # What it says.
    refusals: RefusalWording = field(default_factory=dict)
    shares_refusals: bool = True  # Whether that wording also serves other features' commands.
    remedies: Mapping[str, tuple[Text, str]] = field(default_factory=dict)  # A refusal's button and command.
    news: Sequence[News] = ()
    live_cards: Mapping[str, LiveCardMaker] = field(default_factory=dict)  # By kind of machine.
    log_lines: LogLines = field(default_factory=dict)  # By a hall's event.
    log_lines_for: Callable[[Sequence["Feature"]], LogLines] = lambda features: {}
    ledger_lines: Mapping[str, Callable[[Posting], Text]] = field(default_factory=dict)  # By reason.
    help: Mapping[str, HelpTopic] = field(default_factory=dict)
    # What it adds to a profile, given the hall and player, and to a result, given the hall, id and players.
    profile_lines: Callable[[Services, str, str], Awaitable[Sequence[Text]]] | None = None
    result_lines: Callable[[Services, str, str, Sequence[str]], Awaitable[Sequence[Text]]] | None = None
    catalogues: Path | None = None  # Another package's folder of translations.

    # How it follows a person. The moves that it returns are made with the erasure, bar, link or pairing.
    on_arrival: Callable[[Call, Arrival], Awaitable[bool]] | None = None  # True replaces the starting chips.
    export: Callable[[Call, Membership], Awaitable[Fields]] | None = None
    belongings: Callable[[Call, Membership], Awaitable[Belongings]] | None = None
    on_erasure: Callable[[Call, Membership], Awaitable[Sequence[Due]]] | None = None
    on_bar: Callable[[Call, Membership], Awaitable[Sequence[Due]]] | None = None
    on_linking: Callable[[Call, Membership, str], Awaitable[Sequence[Due]]] | None = None  # And their heir.
    on_pairing: Callable[[Call, str], Awaitable[Sequence[Due]]] | None = None  # The hall that it joins.
    # What it holds under the keyed hashes of chat accounts, which may be those of no player.
    export_by_mark: Callable[[Call, Sequence[str]], Awaitable[Fields]] | None = None
    erase_by_mark: Callable[[Call, Sequence[str]], Awaitable[None]] | None = None


class Features:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._features = features
        owned = [
            (each, command) for each in features for command in (*each.commands, *each.commands_for(features))
        ]
        self._owners = {command.name: feature for feature, command in owned}
        groups = {name: about for each in features for name, about in each.groups.items()}
        self.commands = Commands([command for _, command in owned], groups)
        self.registry = Registry(
            [machine for each in features for machine in each.machines],
            [subscription for each in features for subscription in each.subscriptions],
            {kind: make for each in features for kind, make in each.stand_ins.items()},
        )
        self.errands = {kind: errand for each in features for kind, errand in each.errands.items()}
        self.live_cards = {kind: maker for each in features for kind, maker in each.live_cards.items()}
        self.log_lines = {
            event: words
            for each in features
            for event, words in {**each.log_lines, **each.log_lines_for(features)}.items()
        }
        self._news = {
            (news.kind, event): news
            for each in features
            for news in each.news
            for event in news.events or [""]
        }
        self._refusals = {
            code: words for each in features if each.shares_refusals for code, words in each.refusals.items()
        }
        for each in features:
            if each.catalogues:
                add_catalogues(each.catalogues)

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    def owner(self, command: str) -> Feature | None:
        return self._owners.get(command)

    def news_for(self, kind: str, event: str) -> News:
        return self._news.get((kind, event)) or self._news[kind, ""]

    def refusals_for(self, command: str) -> RefusalWording:
        """The features' wording, with that of the command's own feature on top."""
        owner = self.owner(command)
        return {**self._refusals, **(owner.refusals if owner else {})}
