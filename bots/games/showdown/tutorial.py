"""The tutorial's lessons.

The lesson follows from all that the pupil has tried, so it never goes back. Its task follows from the state
of the fight, so straying from one loses nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.api import Text, msg
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import fighter
from bots.games.showdown.offers import likeliest
from core.games.showdown import plans
from core.games.showdown.records import TurnRecord
from core.games.showdown.views import FightView

GOOD_AIM = 6
DUMMY = 1
MOVING, DELAY, DRAWING, AIMING, SHOOTING = range(5)
TOPICS = (msg("moving"), msg("delay"), msg("your gun"), msg("aiming"), msg("shooting"))
FAREWELL = msg(
    "That is the whole game. Real opponents shoot back, so use cover, and try the ready-made plans."
)


@dataclass(frozen=True, slots=True)
class Lesson:
    title: Text
    teaching: Sequence[Text]
    task: Text


def lesson(view: FightView, draft: Draft, played: Sequence[TurnRecord], menu: str | None) -> Lesson:
    """What to tell a pupil who has `played` these turns, and has this `menu` open."""
    number = _reached(draft, played)
    title = msg(
        "🎓 Lesson {number} of {count}: {topic}", number=number + 1, count=len(TOPICS), topic=TOPICS[number]
    )
    teaching = [*_delay_suffered(draft, played), _teaching(number, view, draft)]
    if number > DELAY:
        return Lesson(title, teaching, _gun_task(view, draft, menu))
    if "leap_drop" in _tried(draft.actions) or not draft.slots_free:
        return Lesson(title, teaching, _press(msg("Seal"), menu))
    label = msg("Walk {arrow}", arrow="↘") if number == MOVING else msg("Dive down")
    task = _press(label) if menu == "move" else msg("Press Move…, then {button}.", button=label)
    return Lesson(title, teaching, task if menu in (None, "move") else _press(label, menu))


def _reached(draft: Draft, played: Sequence[TurnRecord]) -> int:
    tried = _tried(draft.actions).union(*(_tried(plans.parse(each["plans"][draft.seat])) for each in played))
    aims = [draft.street.sheets[draft.seat].aim, *(each["start"][draft.seat]["aim"] for each in played)]
    if "shoot" in tried or max(aims) >= GOOD_AIM:
        return SHOOTING
    if "draw_and_cock" in tried:
        return AIMING
    return DRAWING if played else DELAY if tried else MOVING


def _tried(plan: plans.Plan) -> set[str]:
    return {name for action in plan for name in (action.code, action.option)}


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
    if draft.steps or not played or "leap_drop" not in _tried(plans.parse(played[-1]["plans"][draft.seat])):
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


def _gun_task(view: FightView, draft: Draft, menu: str | None) -> Text:
    """The next step towards a steady shot, or Seal if this turn has no room for it."""
    sheet, target = draft.preview().sheet, fighter(view, DUMMY)
    gun = sheet.ready_gun
    if "shoot" in _tried(draft.actions):
        return _press(msg("Seal"), menu)
    if gun is None:
        wanted, label = "9f", msg("Draw gun")
    elif gun.jammed or not gun.shells:
        wanted, label = "8f", msg("Load a shell")
    elif not gun.cocked:
        wanted, label = "5f:cock", msg("Cock")
    elif sheet.aim < GOOD_AIM:
        wanted, label = "5f:aim", msg("Aim at {target}", target=target)
    else:
        wanted, label = "5f:shoot", msg("Shoot {target}", target=target)
    if any(offer.step.startswith(wanted) for offer in likeliest(draft)):
        return _press(label, menu)
    if draft.steps:
        return _press(msg("Seal"), menu)
    return msg(
        "You have no clear shot. Use Move…, Turn… or Gun… to face {target} with a gun in hand.", target=target
    )


def _press(button: Text, menu: str | None = None) -> Text:
    """Asks for a button that is not in the `menu` that is open, if one is."""
    return msg("Press Back, then {button}.", button=button) if menu else msg("Press {button}.", button=button)
