"""Showdown's plug-in."""

from bots.api import CupMode, Plugin, SeatView, View, msg
from bots.api.extras import Feature, HelpTopic
from bots.games.showdown import (
    cards,
    commands,
    menu,
    news,
    planning,
    refusals,
    replays,
    self_sealed,
    spectating,
    timelock,
)
from bots.games.showdown.board import BOARD
from bots.games.showdown.names import HEARTS_TITLE, TITLE
from bots.games.showdown.pictures.warm_up import WARM_UPS
from bots.games.showdown.seal_tool import seal
from core.games.showdown import views
from core.games.showdown.rule_data import HEARTS
from core.games.showdown.rules import Showdown, ShowdownV1
from core.games.showdown.views import FightView


def _seat_choice(view: FightView, seat: SeatView) -> View:
    return dict(views.plan(view, seat["seat"]))


plugin = Plugin(
    rules=[ShowdownV1(), Showdown()],
    title=TITLE,
    points_name=msg("Victory points"),
    pitch=msg("A gunfight on a hex map. Everyone plans in secret, then the plans play out together."),
    how_to_play=menu.HOW_TO_PLAY,
    commands=[*commands.COMMANDS, *planning.COMMANDS, *self_sealed.COMMANDS, *replays.COMMANDS],
    menu=menu.MENU,
    quick_start=menu.QUICK_START,
    cup_modes=[
        CupMode("hearts", HEARTS_TITLE, {"mode": "hearts", "turns": HEARTS["turns"]}, HEARTS["min_timeout"])
    ],
    extras=Feature(
        name="showdown", help={menu.HEARTS_TOPIC: HelpTopic(HEARTS_TITLE, lambda known: menu.hearts_help())}
    ),
    card=cards.fight_card,
    board=BOARD,
    warm_ups=WARM_UPS,
    news=news.NEWS,
    telling=lambda event, view: news.TELLING.get(event),
    recap=lambda events, view, card: cards.with_story(view, card),
    refusals=refusals.WORDING,
    round_name=lambda number: msg("Turn {number}", number=number),
    replay=replays.turn_card,
    replay_steps=replays.turn_in_words,
    spectating=spectating.SPECTATING,
    rounds_played=replays.turns_played,
    rematch_options=commands.rematch_options,
    plan=_seat_choice,
    summary=views.summary,
    errands={"unlock": timelock.open_copies},
    tools={"seal": seal},
)
