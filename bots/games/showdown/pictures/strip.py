"""A plan's five time slots."""

from bots.api import Joined, Text, cmsg, msg
from bots.api.drawing import INK, WHITE, Colour, seat_colour
from bots.games.showdown.pictures import captions
from bots.games.showdown.pictures.camera import WIDTH
from bots.games.showdown.pictures.colours import DIM, GOLD, NIGHT, PALE, PANEL, RED, SALMON
from bots.games.showdown.pictures.icons import icon, plate
from bots.games.showdown.pictures.page import EDGE, PANEL_TOP, Page
from core.games.showdown.preview import Preview, PreviewedAction
from core.games.showdown.turn import SEGMENTS

HEIGHT = 172
SLOT, SLOT_HEIGHT, GAP = 140, 84, 8
SLOT_Y, FOOTNOTE_Y = PANEL_TOP + 80, PANEL_TOP + 147


def slots_of(previewed: PreviewedAction) -> range:
    """The time slots that an action takes. Empty for one that there is no time for."""
    last = previewed.event["seg"]
    return range(last - previewed.action.cost + 1, last + 1) if last <= SEGMENTS else range(0)


def lost_slots(preview: Preview) -> list[int]:
    """The slots that delay takes, whether it was carried over or comes from crawling in this plan."""
    used = {slot for previewed in preview.actions for slot in slots_of(previewed)}
    return [slot for slot in range(1, SEGMENTS + 1) if slot not in used][: preview.sheet.delay]


def draw_strip(page: Page, seat: int, preview: Preview, *, starts_down: bool, is_caught: bool) -> None:
    """The slots, with a footnote. `is_caught` says that the plan ends outside the ring."""
    lost = lost_slots(preview)
    for slot in range(1, SEGMENTS + 1):
        x = _middle(slot)
        page.write(slot, x, PANEL_TOP + 20, SLOT, 22, PALE)
        if slot in lost:
            page.sheet.stamp(plate(SLOT - GAP, SLOT_HEIGHT, PANEL), x, SLOT_Y)
            page.sheet.stamp(icon("hourglass", 30), x, SLOT_Y - 16)
            page.write(msg("Delay"), x, SLOT_Y + 20, SLOT - 20, 24, GOLD)
        elif not any(slot in slots_of(previewed) for previewed in preview.actions):
            page.sheet.stamp(plate(SLOT - GAP, SLOT_HEIGHT, NIGHT, DIM), x, SLOT_Y)
            page.write(cmsg("a slot of time", "Free"), x, SLOT_Y, SLOT - 20, 24, DIM)

    late: list[Text] = []
    down = starts_down
    for previewed in preview.actions:
        down ^= previewed.action.code in ("leap_drop", "get_up_down")
        word = captions.action_word(previewed.action, ends_down=down)
        if slots_of(previewed):
            _draw_action(page, previewed, word, seat_colour(seat))
        else:
            late.append(word)
    if late:
        _warn(page, msg("Does not fit in this turn: {actions}", actions=Joined(late)))
    elif not preview.sheet.is_alive:
        _warn(page, msg("This plan leaves the map, and the fight"))
    elif is_caught:
        _warn(page, msg("This plan ends outside the ring, and costs a heart"))
    else:
        note = msg("Shaded hexes: where you can aim once your plan is done")
        page.write(note, WIDTH / 2, FOOTNOTE_Y, WIDTH - 2 * EDGE, 22, PALE)


def _middle(slot: float) -> float:
    return WIDTH / 2 + (slot - (SEGMENTS + 1) / 2) * SLOT


def _warn(page: Page, warning: Text) -> None:
    page.sheet.stamp(icon("cross", 30), EDGE + 15, FOOTNOTE_Y)
    page.write(warning, EDGE + 40, FOOTNOTE_Y, WIDTH - 2 * EDGE - 40, 25, SALMON, align=-1)


def _draw_action(page: Page, previewed: PreviewedAction, word: Text, colour: Colour) -> None:
    slots = slots_of(previewed)
    x, width = _middle((slots[0] + slots[-1]) / 2), SLOT * len(slots) - GAP
    fill, ink = (RED, WHITE) if previewed.fails else (colour, INK)
    page.sheet.stamp(plate(width, SLOT_HEIGHT, fill), x, SLOT_Y)
    detail = captions.action_detail(previewed)
    page.write(word, x, SLOT_Y - (16 if detail else 0), width - 14, 30, ink)
    if detail:
        page.write(detail, x, SLOT_Y + 20, width - 10, 23, ink)
    if previewed.fails:
        page.sheet.blend(icon("cross", 30), x + width / 2 - 10, SLOT_Y - SLOT_HEIGHT / 2 + 2)
