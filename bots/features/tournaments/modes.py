"""A tournament's `mode`: another way to play its game, which the game's plug-in declares."""

from collections.abc import Mapping, Sequence

from bots.dispatch.options import Choice
from bots.gamekit.plugin import CLASSIC, CupMode, Games, Plugin
from bots.presentation.text import Sentence, msg
from core.machines.refusals import Refusal
from core.tournaments.view import CupView


def mode_option(plugins: Sequence[Plugin]) -> Choice:
    names = dict.fromkeys([CLASSIC, *(name for plugin in plugins for name in plugin.cup_modes)])
    return Choice("mode", msg("The way to play that game; classic, if left out"), list(names), by_name=True)


def game_with(mode: str | None, games: Games) -> str | None:
    """The game that has this mode, if only one has."""
    found = [name for name, game in games.items() if mode in game.cup_modes]
    return found[0] if len(found) == 1 else None


def mode_named(name: str | None, game: Plugin) -> CupMode | None:
    """One of a game's modes, or None for its classic rules."""
    if name and name != CLASSIC and name not in game.cup_modes:
        raise Refusal("bad_option", "choice", option="mode", choices=[CLASSIC, *game.cup_modes])
    return game.cup_modes.get(name or CLASSIC)


def mode_of(view: CupView, game: Plugin) -> CupMode | None:
    modes = game.cup_modes.values()
    return next((each for each in modes if each.options.items() <= view["options"].items()), None)


def game_title(view: CupView, games: Mapping[str, Plugin]) -> Sentence:
    """What a tournament plays: its mode, or else its game."""
    game = games[view["game"]]
    return (mode_of(view, game) or game).title
