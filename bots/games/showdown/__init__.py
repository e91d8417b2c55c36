"""Showdown's plug-in."""

from bots.api import Plugin, SeatView, View, msg
from bots.games.showdown import cards, commands, news, planning, refusals, replays, self_sealed, timelock
from bots.games.showdown.names import TITLE
from bots.games.showdown.seal_tool import seal
from core.games.showdown import views
from core.games.showdown.rules import Showdown, ShowdownV1
from core.games.showdown.views import FightView


def _seat_choice(view: FightView, seat: SeatView) -> View:
    return dict(views.plan(view, seat["seat"]))


plugin = Plugin(
    rules=[ShowdownV1(), Showdown()],
    title=TITLE,
    points_name=msg("Victory points"),
    pitch=msg("A gunfight on a hex map. Everyone plans in secret, then the plans play out together."),
    how_to_play=cards.HOW_TO_PLAY,
    commands=[*commands.COMMANDS, *planning.COMMANDS, *self_sealed.COMMANDS, *replays.COMMANDS],
    menu=cards.MENU,
    card=cards.fight_card,
    news=news.NEWS,
    telling=lambda event, view: news.TELLING.get(event),
    recap=lambda events, view, card: cards.with_story(view, card),
    refusals=refusals.WORDING,
    round_name=lambda number: msg("Turn {number}", number=number),
    replay=replays.turn_card,
    rounds_played=replays.turns_played,
    rematch_options=commands.rematch_options,
    plan=_seat_choice,
    summary=views.summary,
    errands={"unlock": timelock.open_copies},
    tools={"seal": seal},
)
