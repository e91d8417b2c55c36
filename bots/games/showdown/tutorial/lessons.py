"""What the lessons of both modes are made of."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.api import Text, msg
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import fighter
from bots.games.showdown.offers import likeliest
from core.games.showdown import plans
from core.games.showdown.views import FightView

DUMMY = 1


@dataclass(frozen=True, slots=True)
class Lesson:
    title: Text
    teaching: Sequence[Text]
    task: Text
    has_presets: bool = False  # Whether the builder offers the ready-made plans.


def heading(number: int, topics: Sequence[Text]) -> Text:
    return msg(
        "🎓 Lesson {number} of {count}: {topic}", number=number + 1, count=len(topics), topic=topics[number]
    )


def tried_in(plan: plans.Plan) -> set[str]:
    return {name for action in plan for name in (action.code, action.option)}


def move_task(button: Text, menu: str | None) -> Text:
    """Asks for a button of the Move menu."""
    if menu == "move":
        return press(button)
    return press(button, menu) if menu else msg("Press Move…, then {button}.", button=button)


def gun_task(view: FightView, draft: Draft, menu: str | None, good_aim: int) -> Text:
    """The next step towards a steady shot, or Seal if this turn has no room for it."""
    sheet, target = draft.preview().sheet, fighter(view, DUMMY)
    gun = sheet.ready_gun
    if "shoot" in tried_in(draft.actions):
        return press(msg("Seal"), menu)
    if gun is None:
        wanted, label = "9f", msg("Draw gun")
    elif gun.jammed or not gun.shells:
        wanted, label = "8f", msg("Load a shell")
    elif not gun.cocked:
        wanted, label = "5f:cock", msg("Cock")
    elif sheet.aim < good_aim:
        wanted, label = "5f:aim", msg("Aim at {target}", target=target)
    else:
        wanted, label = "5f:shoot", msg("Shoot {target}", target=target)
    if any(offer.step.startswith(wanted) for offer in likeliest(draft)):
        return press(label, menu)
    if draft.steps:
        return press(msg("Seal"), menu)
    return msg(
        "You have no clear shot. Use Move…, Turn… or Gun… to face {target} with a gun in hand.", target=target
    )


def press(button: Text, menu: str | None = None) -> Text:
    """Asks for a button that is not in the `menu` that is open, if one is."""
    return msg("Press Back, then {button}.", button=button) if menu else msg("Press {button}.", button=button)
