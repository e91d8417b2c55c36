"""A game as one plug-in: its rules by version, commands, cards and wording."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any

from bots.cards import Button, Card
from bots.commands.table import Command
from bots.settings import Settings
from bots.text import Sentence, Text, msg
from core.games.game import Game
from core.games.match import MatchMachine
from core.halls import HallMachine
from core.leaders import LeadersMachine
from core.machine import Data, Event, Move, Registry, View
from core.members import MemberMachine
from core.tournaments.machine import TournamentMachine

ENTRY_POINT = "playhall.games"


@dataclass(frozen=True)
class Plugin:
    """`rules` holds every version ever released; new matches take the newest.

    `card` draws a match from a spectator's view, and needs a `brief`. `news` words the game's own
    announcements and `refusals` its own codes (`code` or `code.why`); the shared wording covers the rest.
    `remedies` gives a refusal a button: its label, and a command that takes the same match.
    `replay` draws a past round from the events of the move that ended it. `errands` work out the moves of
    timers that need the outside world, and `tools` are subcommands of `playhall`, as Typer functions.
    `points_name` and `tally_lines` word, for profiles and leaderboards, what the rules pass to `Table.score`.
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
    errands: Mapping[str, Callable[[View, Settings], Awaitable[Move]]] = field(default_factory=dict)
    tools: Mapping[str, Callable[..., None]] = field(default_factory=dict)
    points_name: Sentence = field(default_factory=lambda: msg("Points"))
    tally_lines: Callable[[Data], Sequence[Text]] = lambda tallies: ()

    @property
    def name(self) -> str:
        return self.rules[0].name


def installed_plugins() -> list[Plugin]:
    return [point.load() for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name)]


def registry_of(plugins: Sequence[Plugin]) -> Registry:
    games = [MatchMachine(rules) for plugin in plugins for rules in plugin.rules]
    return Registry([HallMachine(), MemberMachine(), LeadersMachine(), TournamentMachine(), *games])
