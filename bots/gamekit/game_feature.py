"""Makes a `Feature` of a game's plug-in, so that the rest of Playhall treats it as any other."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from bots.dispatch.commands import Commands, usage_lines
from bots.dispatch.feature import Feature, HelpTopic
from bots.dispatch.options import Switch
from bots.gamekit.broken_games import guarded, guarded_extras, stand_in
from bots.gamekit.own_cards import with_own_card
from bots.gamekit.plugin import Games, Plugin
from bots.gamekit.rematch_command import rematch_command
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.frozen import replace
from core.matches.rematches import RematchableMachine

OPEN_WHEN_BARRED = ("leave", "cancel")  # A bar takes no chips.


@dataclass(frozen=True, kw_only=True, eq=False)
class GameFeature(Feature):
    """The `Feature` that was made of a game's plug-in."""

    plugin: Plugin


@dataclass(frozen=True)
class GameSwitch(Switch):
    """The hall setting that is named after a game, and turns it on or off."""


def game_feature(game: Plugin) -> GameFeature:
    extras = guarded_extras(game.extras or Feature(name=game.name))
    commands = [
        replace(
            with_own_card(each), when_barred=each.when_barred or each.name.split()[-1] in OPEN_WHEN_BARRED
        )
        for each in (*game.commands, *extras.commands, rematch_command(game))
    ]

    def help_card(known: Commands) -> Card:
        lines = [*game.how_to_play, "", *usage_lines(known.in_group(game.name))]
        return Card(lines, game.title, [game.menu_row])

    switch = GameSwitch(game.name, msg("Whether new {game} tables may open", game=game.title))
    return replace(
        GameFeature(plugin=game, **{each.name: getattr(extras, each.name) for each in fields(Feature)}),
        name=game.name,
        machines=[*map(RematchableMachine, game.rules), *extras.machines],
        commands=commands,
        groups={game.name: game.pitch},
        settings=[switch, *extras.settings],
        refusals={**game.refusals, **extras.refusals},
        shares_refusals=False,
        remedies={**game.remedies, **extras.remedies},
        help={game.name: HelpTopic(game.title, help_card), **extras.help},
    )


def games_in(features: Iterable[Feature]) -> Games:
    return Games((guarded(each.plugin) for each in features if isinstance(each, GameFeature)), stand_in)
