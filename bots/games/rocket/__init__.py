"""Rocket's plug-in."""

from bots.api import Code, Plugin, msg
from bots.games.rocket import cards, commands, menu, replays, spectating
from bots.games.rocket.board import BOARD
from bots.games.rocket.names import TITLE
from bots.games.rocket.picture import WARM_UPS
from core.games.rocket.rules import LAUNCH_ROUND, Rocket

plugin = Plugin(
    rules=[Rocket()],
    title=TITLE,
    points_name=msg("Mission points"),
    pitch=msg("Load a rocket in secret and launch together. The best score takes the pot."),
    how_to_play=menu.HOW_TO_PLAY,
    commands=commands.COMMANDS,
    menu=menu.MENU,
    quick_start=menu.QUICK_START,
    cup_modes=menu.CUP_MODES,
    card=cards.race_card,
    board=BOARD,
    warm_ups=WARM_UPS,
    news={"ready": cards.ready_call},
    rematch_join=commands.join,
    replay_steps=replays.stage_by_stage,
    spectating=spectating.SPECTATING,
    round_record=replays.launch_record,
    plan=replays.seat_choice,
    round_name=lambda number: (
        msg("Round 1, the launch") if number == LAUNCH_ROUND else msg("Round 0, the mission")
    ),
    refusals={
        "not_enough_players": lambda d: msg(
            "A race needs a second pilot. Wait for one, or at a free table, add a bot."
        ),
        "bad_option.daring": lambda d: msg(
            "A daring race has five loads and no others. Press one on its card, or type {least} to {most}.",
            least=Code("risk:1"),
            most=Code("risk:5"),
        ),
        "bad_option.not_daring": lambda d: msg("This is not a daring race. Give fuel and payload instead."),
        "too_early.bot_loading": lambda d: msg("A house bot is still loading. Try again in a second."),
    },
)
