"""Shootout's plug-in."""

from collections.abc import Sequence

from bots.api import NOW_LARGEST, Card, Event, Plugin, Telling, msg
from bots.games.shootout import challenge, commands, duels, kicking, pots, replays, spectating, words
from bots.games.shootout.board import BOARD
from bots.games.shootout.pictures.warm_up import WARM_UPS
from core.games.shootout.duel import TOSS_ROUND
from core.games.shootout.rules import Shootout
from core.games.shootout.views import ShootoutView


def _card(view: ShootoutView) -> Card:
    return duels.duel_card(view) if view["mode"] == "duel" else pots.pot_card(view)


def _finished(event: Event, view: ShootoutView) -> Card | None:
    """News of a duel's end. A pot's win is told with its last kick, when the attempt is settled."""
    return duels.duel_card(view) if view["mode"] == "duel" else None


def _recap(events: Sequence[Event], view: ShootoutView, card: Card) -> Card:
    return duels.recap(view, card) if view["mode"] == "duel" else pots.recap(events, view, card)


def _telling(event: str, view: ShootoutView) -> Telling | None:
    """A pot's win is a result. Its lost attempts are shown on its card."""
    return "always" if event == "settled" and view["status"] == "finished" else None


def _is_pot(view: ShootoutView) -> bool:
    return view["mode"] == "pot"


plugin = Plugin(
    rules=[Shootout()],
    title=words.TITLE,
    points_name=msg("Wins"),
    tally_lines=words.tally_lines,
    pitch=msg("Penalties against the house for a pot that grows, or against each other."),
    how_to_play=words.HOW_TO_PLAY,
    commands=[*commands.COMMANDS, *kicking.COMMANDS],
    menu=commands.MENU,
    quick_start=challenge.QUICK_START,
    contests=[challenge.CONTEST],
    extras=challenge.FEATURE,
    card=_card,
    board=BOARD,
    warm_ups=WARM_UPS,
    news={
        "finished": _finished,
        "cancelled": lambda event, view: Card([_card(view).summary]),
        "settled": pots.settled_news,
        "free": pots.free_news,
        NOW_LARGEST: pots.largest_news,
        "challenged": duels.challenge_news,
        "kick_off": duels.kick_off_news,
        "round_played": duels.round_news,
    },
    telling=_telling,
    recap=_recap,
    refusals=words.REFUSALS,
    remedies={"table_full.busy": (msg("Tell me when free"), "shootout watch")},
    rematch_options=commands.rematch_options,
    rematch_receipt=commands.rematch_receipt,
    replay=replays.past_round,
    replay_steps=replays.kick_by_kick,
    spectating=spectating.SPECTATING,
    round_name=lambda number: (
        msg("Round 0, the toss") if number == TOSS_ROUND else msg("Round {number}", number=number)
    ),
    is_pot=_is_pot,
    rounds_played=replays.rounds_played,
)
