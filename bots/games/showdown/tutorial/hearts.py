"""The lessons of Hearts: one a turn, so that sundown is taught just as it reaches the pupil.

A lesson's task follows from the state of the fight, so straying from one loses nothing.
"""

from bots.api import Text, msg
from bots.games.showdown import offers
from bots.games.showdown.drafts import Draft, fitting_presets
from bots.games.showdown.hearts import hearts_line
from bots.games.showdown.names import PRESETS, fighter
from bots.games.showdown.tutorial.lessons import DUMMY, Lesson, gun_task, heading, move_task, press
from core.games.showdown import sundown
from core.games.showdown.presets import TIMED_SHOTS
from core.games.showdown.views import FightView

GOOD_AIM = 4
AIMING, SHOOTING, SUNDOWN, TIMING = range(4)
TOPICS = (msg("aiming"), msg("shooting"), msg("sundown"), msg("when to fire"))
FAREWELL = msg(
    "That is all of Hearts, but real opponents shoot back. Classic adds drawing, delay and wounds."
)


def lesson(view: FightView, draft: Draft, menu: str | None) -> Lesson:
    number = min(view["turn"] - 1, TIMING)
    teaching = [hearts_line(view), _teaching(number, view, draft)]
    return Lesson(heading(number, TOPICS), teaching, _task(number, view, draft, menu), number == TIMING)


def _teaching(number: int, view: FightView, draft: Draft) -> Text:
    return (
        msg(
            "You are {you}, and {dummy} will stand still. A turn has five time slots. Each aim takes two, "
            "and makes your next shot surer. When you seal, everyone's plans play out together.",
            you=fighter(view, draft.seat),
            dummy=fighter(view, DUMMY),
        ),
        msg(
            "The number on Shoot is your chance to hit. A hit takes one heart, and a bullseye two. "
            "After a shot, cock the gun again."
        ),
        msg(
            "The ring on the map closes in each turn, and whoever ends a turn outside it loses a heart. "
            "A walk takes two slots, and a run after it one."
        ),
        msg(
            "The last one standing wins. Ready-made plans do the work for you, and keep you inside the ring. "
            "An early shot beats a rival to it, and a late one is better aimed."
        ),
    )[number]


def _task(number: int, view: FightView, draft: Draft, menu: str | None) -> Text:
    if number == SUNDOWN and (walk := _step_inwards(draft)):
        return move_task(walk, menu)
    if number == AIMING and draft.preview().sheet.aim >= GOOD_AIM:
        return press(msg("Seal"), menu)
    if number == SHOOTING and any(offer.step == "5f:cock" for offer in offers.likeliest(draft)):
        return press(msg("Cock"), menu)
    if number >= SUNDOWN and draft.steps:
        return press(msg("Seal"), menu)
    if number < TIMING:
        return gun_task(view, draft, menu, GOOD_AIM if number == AIMING else 0)
    fitting = fitting_presets(view, draft.seat)
    timed = [name for name in fitting if name in TIMED_SHOTS]
    if not timed:
        return press(PRESETS[next(iter(fitting))], menu)
    if menu == offers.TIMED_MENU:
        return press(PRESETS[timed[-1]])
    return (
        press(offers.TIMED_LABEL, menu)
        if menu
        else msg("Press {menu}, then choose a slot.", menu=offers.TIMED_LABEL)
    )


def _step_inwards(draft: Draft) -> Text | None:
    """The label of a step towards the ring, if the draft ends outside it and has time for one."""

    def outside(plan: Draft) -> int:
        return sundown.steps_outside(plan.preview().sheet.hex, draft.street.safe_range)

    steps = [
        offer
        for offer in offers.menu(draft, "move")
        if offer.step.startswith(("1f", "2f")) and outside(draft.adding(offer.step)) < outside(draft)
    ]
    return steps[0].worded(offers.BY_SHAPE) if steps else None
