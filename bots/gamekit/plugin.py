"""A game as one plug-in: its rules by version, commands, cards and wording."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeAlias

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import Feature
from bots.gamekit import rematches
from bots.gamekit.boards import Board
from bots.gamekit.spectating import Spectating
from bots.presentation.cards import Button, Card
from bots.presentation.text import Sentence, Text, msg
from bots.settings.model import Settings
from core.engine.journal import Outcome
from core.frozen import replace
from core.halls.settings import HallSettings
from core.machines.machine import Data, Event, Fields, Move, Ref, View
from core.matches.game import Game
from core.matches.rematches import REMATCH
from core.matches.views import MatchView, SeatView


def _rounds_ended(view: MatchView) -> int:
    return (view["round"] or 0) - (view["roundSecret"] is None)


def _whether_sealed(view: MatchView, seat: SeatView) -> View:
    return {"committed": bool(seat["commit"])}


# How a game's news is told in a hall whose `chatter` is not `full`.
Telling: TypeAlias = Literal[
    "always",  # In a message of its own: a missed deadline, or a result.
    "news",  # The same, but not in a quiet hall.
    "call",  # A call to act in the game's own words, if its players have not acted by themselves.
    "turn",  # On the match's card, or in a message if a deadline brought it about.
    "card",  # On the match's card alone.
]


@dataclass(frozen=True)
class QuickStart:
    """The quickest way to enjoy a game, which `/play` offers before the rest of its `menu`.

    One press should put a newcomer in front of their first move. Where the hall's settings leave `button`
    out, `otherwise` takes its place: a table for the hall, say, where house bots are off.
    """

    pitch: Sentence
    button: Button
    otherwise: Button | None = None

    @property
    def buttons(self) -> list[Button]:
        """Its buttons, of which a hall is offered one at most."""
        is_offered = self.button.offered_if
        if self.otherwise is None or is_offered is None:
            return [self.button]
        return [self.button, replace(self.otherwise, offered_if=lambda settings: not is_offered(settings))]


@dataclass(frozen=True)
class CupMode:
    """Another way to play a game, which a tournament may choose by `name`.

    Its tables get `options` over the rules' `event_options`. A `timeout` replaces both the rules' usual time
    for a turn and their least.
    """

    name: str
    title: Sentence
    options: Mapping[str, int | str]
    timeout: int | None = None


@dataclass(frozen=True)
class Contest:
    """Something that a whole hall plays without a table, in editions, such as a daily challenge.

    An edition is one `machine` with `has_record`, whose id is `HALL.EDITION`, and which lists itself under
    the machine's name. `/verify` and the web site call it `NAME-EDITION`. `card` draws a spectator's view.
    """

    name: str
    title: Sentence
    machine: str
    card: Callable[[Any], Card]

    def edition(self, ref: Ref) -> str:
        return ref.id.partition(".")[2]

    def page(self, ref: Ref) -> str:
        hall, _, edition = ref.id.partition(".")
        return f"/hall/{hall}/contest/{self.name}-{edition}"


@dataclass(frozen=True, eq=False)
class Plugin:
    """Everything that Playhall needs to know of a game.

    Its functions are given the game's own view of a match. `rules` holds every version ever released; new
    matches take the newest.

    `card` draws a match from a spectator's view, and needs a `brief`. `news` words the game's own
    announcements and `refusals` its own codes (`code` or `code.why`); the shared wording covers the rest.
    `remedies` gives a refusal a button: its label, and a command that takes the same match.
    `replay` draws a past round from the events of the move that ended it. `errands` work out the moves of
    timers that need the outside world, and `tools` are subcommands of `playhall`, as Typer functions.
    `points_name` and `tally_lines` word, for profiles and leaderboards, what the rules pass to `Table.score`.

    On the web, `replay_steps` splits a past round into its kicks or stages, and `round_record` gives it as
    JSON; both fall back to `replay`. `plan` is what anyone may know of a seat's choice in the current round,
    and `is_pot` lists among the pots a table that waits for one challenger after another. With a
    `board`, players can also tap their moves there.
    `spectating` words a match for those who only watch.

    Every game has the hidden command `<game> rematch`, for a button on its result to call with `match`. It
    opens a table with the old one's options, which `rematch_options` may change, given the rivals to be
    invited: drop any that were the old host's own choice. It may instead return a card that asks first, whose
    button repeats the command with `agreed`. Later presses go to `rematch_join`.

    Most halls see a round's news on the match's card, and not in a message. `recap` adds it to the card, from
    the events of the move that ended the last round; by default, that is the lines of their `news`. `telling`
    says how an event is told, by its name, where the default will not do.

    `warm_ups` fill the caches that its pictures use. They are run at start, in the process that draws.

    `extras` is anything else that the game adds, as any feature can: machines, hall settings, translations.
    """

    rules: Sequence[Game[Any]]
    title: Sentence
    pitch: Sentence
    how_to_play: Sequence[Text]
    commands: Sequence[Command]
    menu: Sequence[Button]
    card: Callable[[Any], Card]
    news: Mapping[str, Callable[[Event, Any], Card | None]] = field(default_factory=dict)
    refusals: Mapping[str, Callable[[Data], Text]] = field(default_factory=dict)
    remedies: Mapping[str, tuple[Text, str]] = field(default_factory=dict)
    round_name: Callable[[int], Text] = lambda number: msg("Round {number}", number=number)
    replay: Callable[[Sequence[Event], Any, int], Card] | None = None
    rounds_played: Callable[[Any], int] = _rounds_ended
    summary: Callable[[Any], Fields] = dict
    replay_steps: Callable[[Sequence[Event], Any, int], Sequence[Card]] | None = None
    round_record: Callable[[Sequence[Event], Any, int], View] | None = None
    plan: Callable[[Any, Any], View] = _whether_sealed
    is_pot: Callable[[Any], bool] = lambda view: False
    errands: Mapping[str, Callable[[Any, Settings], Awaitable[Move]]] = field(default_factory=dict)
    tools: Mapping[str, Callable[..., None]] = field(default_factory=dict)
    points_name: Sentence = field(default_factory=lambda: msg("Points"))
    tally_lines: Callable[[Data], Sequence[Text]] = lambda tallies: ()
    rematch_options: Callable[[Call, Data, Sequence[str]], Data | Card] = lambda call, old, rivals: old
    rematch_join: Callable[[Call], Awaitable[Card | Outcome]] = lambda call: call.play("join")
    rematch_receipt: Callable[[Call, Outcome], Awaitable[Card]] | None = None
    extras: Feature | None = None
    telling: Callable[[str, Any], Telling | None] = lambda event, view: None
    recap: Callable[[Sequence[Event], Any, Card], Card] | None = None
    quick_start: QuickStart | None = None
    contests: Sequence[Contest] = ()
    cup_modes: Sequence[CupMode] = ()
    spectating: Spectating = field(default_factory=Spectating)
    board: Board | None = None
    warm_ups: Sequence[Callable[[], object]] = ()

    def __post_init__(self) -> None:
        """A game need not word its rematches, but may."""
        object.__setattr__(
            self, "news", {REMATCH: partial(rematches.rematch_invitation, self.title), **self.news}
        )
        object.__setattr__(self, "refusals", {**rematches.WORDING, **self.refusals})

    @property
    def name(self) -> str:
        return self.rules[0].name

    def cup_mode(self, options: Data) -> CupMode | None:
        """The mode of a tournament whose tables have these options, if it is not the usual game."""
        return next((mode for mode in self.cup_modes if mode.options.items() <= options.items()), None)

    def cup_title(self, options: Data) -> Sentence:
        return (self.cup_mode(options) or self).title

    @property
    def menu_row(self) -> list[Button]:
        """Its buttons in `/play` and its help: the quick start, alone highlighted, and its `menu`."""
        if self.quick_start is None:
            return list(self.menu)
        first = [replace(each, style="primary") for each in self.quick_start.buttons]
        return [*first, *(replace(each, style="plain") for each in self.menu)]


class Games(dict[str, Plugin]):
    """The installed games, by name. Any other name gives a `stand_in`."""

    def __init__(self, games: Iterable[Plugin], stand_in: Callable[[str], Plugin]) -> None:
        super().__init__({game.name: game for game in games})
        self._stand_in = stand_in

    def __missing__(self, name: str) -> Plugin:
        return self._stand_in(name)

    def switched_on(self, settings: HallSettings) -> list[Plugin]:
        return [game for name, game in self.items() if name not in settings.games_off]
