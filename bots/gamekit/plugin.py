"""A game as one plug-in: its rules by version, commands, cards and wording."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from bots.dispatch.commands import Command
from bots.gamekit import rematches
from bots.presentation.cards import Button, Card
from bots.presentation.text import Sentence, Text, msg
from bots.settings.model import BadSettings, Settings
from core.engine.journal import Outcome
from core.halls.hall import HallMachine
from core.halls.pairing import PairingMachine
from core.machines.machine import Data, Event, Machine, Move, Registry, View
from core.matches.game import Game
from core.matches.largest_pots import LeadersMachine
from core.matches.rematches import REMATCH, RematchableMachine
from core.players.erasure import ErasureMachine
from core.players.linking import LinkMachine
from core.players.member import MemberMachine
from core.tournaments.machine import TournamentMachine

if TYPE_CHECKING:
    from bots.dispatch.call import Call

PACKAGE, ENTRY_POINT = "playhall", "playhall.games"


@dataclass(frozen=True)
class Plugin:
    """`rules` holds every version ever released; new matches take the newest.

    `card` draws a match from a spectator's view, and needs a `brief`. `news` words the game's own
    announcements and `refusals` its own codes (`code` or `code.why`); the shared wording covers the rest.
    `remedies` gives a refusal a button: its label, and a command that takes the same match.
    `replay` draws a past round from the events of the move that ended it. `errands` work out the moves of
    timers that need the outside world, and `tools` are subcommands of `playhall`, as Typer functions.
    `points_name` and `tally_lines` word, for profiles and leaderboards, what the rules pass to `Table.score`.

    On the web, `replay_steps` splits a past round into its kicks or stages, and `round_record` gives it as
    JSON; both fall back to `replay`. `plan` is what anyone may know of a seat's choice in the current round,
    and `is_pot` shelves a table that waits for one challenger after another.

    Every game has the hidden command `<game> rematch`, for a button on its result to call with `match`. It
    opens a table with the old one's options, which `rematch_options` may change, given the rivals to be
    called: drop any that were the old host's own choice. It may instead return a card that asks first, whose
    button repeats the command with `agreed`. Later presses go to `rematch_join`.
    """

    rules: Sequence[Game[Any]]
    title: Sentence
    pitch: Sentence
    how_to_play: Sequence[Text]
    commands: Sequence[Command]
    menu: Sequence[Button]
    card: Callable[[View], Card]
    news: Mapping[str, Callable[[Event, View], Card | None]] = field(default_factory=dict)
    refusals: Mapping[str, Callable[[Data], Text]] = field(default_factory=dict)
    remedies: Mapping[str, tuple[Text, str]] = field(default_factory=dict)
    round_name: Callable[[int], Text] = lambda number: msg("Round {number}", number=number)
    replay: Callable[[Sequence[Event], View, int], Card] | None = None
    rounds_played: Callable[[View], int] = lambda view: (view["round"] or 0) - (view["roundSecret"] is None)
    summary: Callable[[View], View] = dict
    replay_steps: Callable[[Sequence[Event], View, int], Sequence[Card]] | None = None
    round_record: Callable[[Sequence[Event], View, int], View] | None = None
    plan: Callable[[View, View], View] = lambda view, seat: {"committed": bool(seat["commit"])}
    is_pot: Callable[[View], bool] = lambda view: False
    errands: Mapping[str, Callable[[View, Settings], Awaitable[Move]]] = field(default_factory=dict)
    tools: Mapping[str, Callable[..., None]] = field(default_factory=dict)
    points_name: Sentence = field(default_factory=lambda: msg("Points"))
    tally_lines: Callable[[Data], Sequence[Text]] = lambda tallies: ()
    rematch_options: Callable[["Call", Data, Sequence[str]], Data | Card] = lambda call, old, rivals: old
    rematch_join: Callable[["Call"], Awaitable[Card | Outcome]] = lambda call: call.play("join")
    rematch_receipt: Callable[["Call", Outcome], Awaitable[Card]] | None = None

    def __post_init__(self) -> None:
        """A game need not word its rematches, but may."""
        object.__setattr__(self, "news", {REMATCH: partial(rematches.rematch_call, self.title), **self.news})
        object.__setattr__(self, "refusals", {**rematches.WORDING, **self.refusals})

    @property
    def name(self) -> str:
        return self.rules[0].name


class BadPlugin(BadSettings):
    def __init__(self, point: EntryPoint, fault: str) -> None:
        super().__init__(
            f"Cannot load the game {point.value} from the package {_package(point)}: {fault}. "
            "Mend or uninstall that package."
        )


def installed_plugins() -> list[Plugin]:
    """Playhall's own come first, so that a clash is blamed on the newcomer."""
    points = sorted(entry_points(group=ENTRY_POINT), key=lambda each: (_package(each) != PACKAGE, each.name))
    plugins: list[Plugin] = []
    packages: dict[str, str] = {}
    for point in points:
        plugin = _load(point)
        if plugin.name in packages:
            raise BadPlugin(point, f"{packages[plugin.name]} already has a game named {plugin.name!r}")
        packages[plugin.name] = _package(point)
        plugins.append(plugin)
    return plugins


def _load(point: EntryPoint) -> Plugin:
    from bots.gamekit.checks import first_fault  # It needs every command, and they need this module.

    try:
        plugin: Plugin = point.load()
        fault = first_fault(plugin) if isinstance(plugin, Plugin) else "it is not a bots.api.Plugin"
    except Exception as error:  # Another package's code can fail in any way.
        raise BadPlugin(point, f"{type(error).__name__}: {error}") from error
    if fault:
        raise BadPlugin(point, fault)
    return plugin


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def hall_machines() -> list[Machine[Any]]:
    halls: list[Machine[Any]] = [HallMachine(), MemberMachine(), LeadersMachine(), TournamentMachine()]
    return [*halls, PairingMachine(), LinkMachine(), ErasureMachine()]


def registry_of(plugins: Sequence[Plugin]) -> Registry:
    games = [RematchableMachine(rules) for plugin in plugins for rules in plugin.rules]
    return Registry([*hall_machines(), *games])
