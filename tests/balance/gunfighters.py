"""The players that Showdown's balance is measured with. Each is called as `player(fight, seat, draws)`."""

from core.games.showdown import board, footwork
from core.games.showdown.bot import choose_plan
from core.games.showdown.presets import ON_CARD, TIMED_SHOTS, Situation
from core.games.showdown.rule_data import CHARACTER
from core.games.showdown.sundown import MIDDLE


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


def hasty(fight, seat, draws):
    """Always fires in the earliest slot that it can."""
    return _first_that_fits(fight, seat, TIMED_SHOTS)


def impatient(fight, seat, draws):
    """The first plan, but it never holds its fire."""
    return _first_that_fits(fight, seat, ["draw_and_aim", "aim_and_fire"])


def camper(fight, seat, draws):
    """Makes for the middle, which sundown never reaches, and then lies there and shoots."""
    sheet = fight.street.sheets[seat]
    if sheet.hex == MIDDLE:
        return first_button(fight, seat, draws) if sheet.down else "5b"
    nearest = sorted(footwork.routes(sheet), key=lambda route: board.distance(route.hex, MIDDLE))
    return Situation(fight.street, seat).first_that_works(route.entries for route in nearest) or ""


def hit_and_hide(fight, seat, draws):
    """Fights until it is ahead on hearts, and then hides."""
    sheets = fight.street.sheets
    is_ahead = all(sheets[seat].hearts > sheets[other].hearts for other in fight.street.enemies_of(seat))
    return (hider if is_ahead else first_button)(fight, seat, draws)


def sniper(fight, seat, draws):
    """Stands and builds all the aim that it can before each shot."""
    now, sheet = Situation(fight.street, seat), fight.street.sheets[seat]
    if now.is_armed and sheet.aim < CHARACTER["max_aim"] // 2:
        best = sorted(now.sights.aims(), key=lambda aim: -aim.chance)
        if plan := now.first_that_works(aim.entries for aim in best):
            return plan
    return impatient(fight, seat, draws)
