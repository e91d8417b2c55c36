"""Classic's lessons.

The lesson follows from all that the pupil has tried, so it never goes back. Its task follows from the state
of the fight, so straying from one loses nothing.
"""

from collections.abc import Sequence

from bots.api import Text, msg
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import fighter
from bots.games.showdown.tutorial.lessons import DUMMY, Lesson, gun_task, heading, move_task, press, tried_in
from core.games.showdown import plans
from core.games.showdown.records import TurnRecord
from core.games.showdown.views import FightView

GOOD_AIM = 6
MOVING, DELAY, DRAWING, AIMING, SHOOTING = range(5)
TOPICS = (msg("moving"), msg("delay"), msg("your gun"), msg("aiming"), msg("shooting"))
FAREWELL = msg(
    "That is the whole game. Real opponents shoot back, so use cover, and try the ready-made plans."
)


def lesson(view: FightView, draft: Draft, played: Sequence[TurnRecord], menu: str | None) -> Lesson:
    """What to tell a pupil who has `played` these turns, and has this `menu` open."""
    number = _reached(draft, played)
    title = heading(number, TOPICS)
    teaching = [*_delay_suffered(draft, played), _teaching(number, view, draft)]
    if number == SHOOTING:
        teaching.append(msg("Classic has no hearts. A hit wounds or kills, and most victory points wins."))
    if number > DELAY:
        return Lesson(title, teaching, gun_task(view, draft, menu, GOOD_AIM))
    if "leap_drop" in tried_in(draft.actions) or not draft.slots_free:
        return Lesson(title, teaching, press(msg("Seal"), menu))
    label = msg("Walk {arrow}", arrow="↘") if number == MOVING else msg("Dive down")
    return Lesson(title, teaching, move_task(label, menu))


def _reached(draft: Draft, played: Sequence[TurnRecord]) -> int:
    tried = tried_in(draft.actions).union(
        *(tried_in(plans.parse(each["plans"][draft.seat])) for each in played)
    )
    aims = [draft.street.sheets[draft.seat].aim, *(each["start"][draft.seat]["aim"] for each in played)]
    if "shoot" in tried or max(aims) >= GOOD_AIM:
        return SHOOTING
    if "draw_and_cock" in tried:
        return AIMING
    return DRAWING if played else DELAY if tried else MOVING


def _teaching(number: int, view: FightView, draft: Draft) -> Text:
    return (
        msg(
            "You are {you}, and {dummy} will stand still. A turn has five time slots. "
            "Walking takes two, and near shots hit more.",
            you=fighter(view, draft.seat),
            dummy=fighter(view, DUMMY),
        ),
        msg(
            "A dive takes one slot and makes you harder to hit. But like a wound, it may bring delay, "
            "which takes slots away. When you seal, everyone's plans play out together."
        ),
        msg("Drawing your gun takes three slots. You can do it lying down."),
        msg("Each aim takes two slots, and makes your next shot surer. It lasts while you hold still."),
        msg("The number on Shoot is your chance to hit. A shot uses up your aim, and uncocks the gun."),
    )[number]


def _delay_suffered(draft: Draft, played: Sequence[TurnRecord]) -> list[Text]:
    """What came of the last turn's dive."""
    if draft.steps or not played or "leap_drop" not in tried_in(plans.parse(played[-1]["plans"][draft.seat])):
        return []
    points = sum(
        each["n"] for each in played[-1]["events"] if (each["kind"], each["p"]) == ("delay", draft.seat)
    )
    if not points:
        return [msg("You were lucky: that dive brought no delay.")]
    return [
        msg(
            "That dive brought {points} delay. Half of it, rounded down, is taken from this turn's slots.",
            points=points,
        )
    ]
