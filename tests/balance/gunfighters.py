"""The players that Showdown's balance is measured with. Each is called as `player(fight, seat, draws)`."""

from core.games.showdown.bot import choose_plan
from core.games.showdown.presets import ON_CARD, Situation


def _first_that_fits(fight, seat, names):
    now = Situation(fight.street, seat, is_last=fight.turn == fight.max_turns)
    return next(plan for name in (*names, *ON_CARD) if (plan := now.preset(name)) is not None)


def button_player(fight, seat, draws):
    """Any of the card's ready-made plans that fit, Pass included, each as likely as the next."""
    return _first_that_fits(fight, seat, draws.shuffled(ON_CARD))


def first_button(fight, seat, draws):
    """Always the card's first plan."""
    return _first_that_fits(fight, seat, ())


def house_bot(fight, seat, draws):
    return choose_plan(fight.street, seat, fight.max_turns - fight.turn + 1, fight.points, draws)


def hider(fight, seat, draws):
    """Never draws. It takes cover when there is any, and keeps to safe ground."""
    is_safe = Situation(fight.street, seat).is_safe
    return _first_that_fits(fight, seat, ["take_cover", *([] if is_safe else ["run"]), "pass"])
