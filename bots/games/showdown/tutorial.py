"""The tutorial's lessons. Each follows from the state of the fight, so straying from one loses nothing."""

from bots.api import Text, msg
from bots.games.showdown.drafts import Draft
from core.games.showdown.rules import TUTORIAL_HEXES

GOOD_AIM = 4


def lesson(draft: Draft) -> Text:
    start, end = draft.street.sheets[draft.seat], draft.preview().sheet
    gun, done = end.ready_gun, {action.option or action.code for action in draft.actions}
    if start.ready_gun is None and start.hex == TUTORIAL_HEXES[0] and gun is None:
        if end.hex == start.hex:
            return msg(
                "Lesson 1 of 4, moving. You are ●0, and near shots hit more. Press Move…, then Walk ↘."
            )
        return msg("The picture shows where you end up. Press Seal: everyone's plans then play out together.")
    if gun is None:
        return msg("Lesson 2 of 4, drawing. A turn has five time slots, and drawing takes three. Press Draw.")
    if "shoot" in done:
        return msg("The number is your chance to hit. Press Seal.")
    if start.ready_gun is None:
        return (
            msg("Good. Press Seal.")
            if end.aim
            else msg("Two slots are left, which is enough to aim. Press Aim at ■1.")
        )
    if not gun.cocked:
        return msg("A gun must be cocked again after each shot. Press Cock.")
    if draft.slots_free < 2:
        return msg("Aim lasts from turn to turn while you hold still. Press Seal.")
    if start.aim < GOOD_AIM:
        return msg("Lesson 3 of 4, aiming. Watch the chance on Shoot rise as you aim. Press Aim at ■1.")
    return msg("Lesson 4 of 4, shooting. Your aim is steady. Press Shoot ■1.")


def farewell() -> Text:
    return msg(
        "That is the whole game. Real opponents shoot back, so use cover, and try the ready-made plans."
    )
