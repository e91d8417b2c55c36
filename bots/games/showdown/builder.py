"""The plan builder's one private card, and the card that shows a sealed plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    Bold,
    Button,
    Card,
    Joined,
    Text,
    When,
    commitment_line,
    deadline_line,
    known_as,
    msg,
    nmsg,
    rows,
    seal_line,
    shape,
)
from bots.games.showdown import cards, hearts, offers
from bots.games.showdown.drafts import Draft, fitting_presets, steps_of
from bots.games.showdown.names import ARROWS, PRESETS, SETBACKS, fighter, heart_row
from bots.games.showdown.offers import MENUS, Offer
from bots.games.showdown.pictures import draw_plan
from bots.games.showdown.tutorial import Lesson
from core.games.showdown import sundown, views
from core.games.showdown.presets import TIMED_SHOTS
from core.games.showdown.rule_data import PLAN
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.views import FightView

ROW = 3
MOST_ROWS = 5
MENU_ROWS = MOST_ROWS - 1
MENU_PAGE = MENU_ROWS * ROW
LABEL_NAME = 8  # The letters of a name that fit beside an action and its chance, in half a phone's width.
PRESET_STEP = "="
PASS_MENU = "pass"
HINTS = {
    "move": msg(
        "Walking takes 2 slots, backing up 3. "
        "A run takes 1 but needs a walk too; a sprint needs a run last turn."
    ),
    "turn": msg("Facing a little aside takes 1 slot and keeps your aim. Spinning takes 2."),
    "fire": msg(
        "Aiming and shooting take 2 slots, a snap shot 1. Chances are for a target that stands still."
    ),
    "gun": msg("Drawing a gun takes 3 slots and cocks it. Cocking takes 2. Loading takes 3, and both hands."),
    "throw": msg("A thrown gun only stuns. It takes 2 slots, or 4 to throw hard or far."),
}
HEARTS_HINTS = HINTS | {
    "throw": msg("A thrown gun takes hearts like a shot. It takes 2 slots, or 4 to throw far.")
}
TIMED_HINT = msg(
    "A shot in an earlier slot lands first, and whoever it kills never fires. A later one is better aimed."
)
PASS_HINT = msg("You will do nothing this turn. Any aim is kept.")
UNFINISHED = {
    "run_needs_advance": msg("Add a walk: a run needs one."),
    "sprint_needs_run": msg("Add a run: a sprint needs one."),
    "bad_syntax": msg("That takes no time, so add an action for it to go with."),
}


def builder_card(
    view: FightView, draft: Draft, menu: str | None, page: int, note: Text | None, lesson: Lesson | None
) -> Card:
    """The builder, showing a draft and one menu. It previews many plans, so call it off the event loop."""
    here: dict[str, str | int] = {"match": view["id"], "turn": view["turn"], "at": len(draft.steps)}
    lines: list[Text] = []
    if lesson:
        lines += [*lesson.teaching, Bold(lesson.task), ""]
    elif menu in (None, *offers.AIMED):  # Its buttons may know a target only by shape.
        lines += [situation(view, draft, seat) for seat in draft.street.alive]
        lines += [hearts.sundown_line(view), ""] if views.is_hearts(view) and not draft.steps else [""]
    lines += [*plan_lines(view, draft), time_left(draft, prompts=lesson is None)]
    buttons: list[Sequence[Button]]
    if menu == PASS_MENU:
        # Seal is never where the last turn's was, so a double tap cannot pass a turn.
        lines.append(PASS_HINT)
        lines += sundown_warning(draft, draft.street.sheets[draft.seat])
        buttons = [[_build(msg("Back"), here), _seal(draft, here)]]
    elif menu == offers.TIMED_MENU:
        lines.append(TIMED_HINT)
        buttons = _timed_buttons(view, draft, here)
    elif menu:
        found = offers.menu(draft, menu)
        lines.append((HEARTS_HINTS if views.is_hearts(view) else HINTS)[menu])
        if any(offer.fails for offer in found):
            lines.append(msg("⚠ marks what would come to nothing as things stand."))
        buttons = _menu_buttons(view, found, here, menu, page)
    else:
        buttons = _main_buttons(view, draft, here, with_presets=lesson is None or lesson.has_presets)
    if not view["tutorial"]:
        lines += [deadline_line(view), cards.details(view), commitment_line(view)]
    is_untouched = not (draft.steps or menu)
    title = [cards.happened(view)] if is_untouched else []
    title.append(msg("Make your plan for turn {turn}.", turn=view["turn"]))
    card = _card(view, draft, lesson.title if lesson else Joined(["🤠", *title], " "), lines, buttons)
    card = cards.with_story(view, card) if is_untouched else card
    return replace(card, lines=[note, *card.lines]) if note else card


def sealed_card(view: FightView, draft: Draft, buttons: Sequence[Button]) -> Card:
    """The private card of a player who has nothing more to plan this turn."""
    own, lines = view["players"][draft.seat], list[Text]()
    if own["locked"]:
        done = msg("🔒 You sealed this turn's plan yourself, so only you know it.")
    elif own["commit"] or draft.steps:
        done, lines = msg("🔒 Your plan is sealed."), plan_lines(view, draft) or [msg("You pass.")]
    elif own["delay"] >= PLAN["time_points"]:
        done = msg("💫 You are too dazed to act, so you pass this turn.")
    else:
        done = msg("You pass this turn.")
    awaited = Joined([known_as(player) for player in view["players"] if player["addr"] in view["awaited"]])
    then = msg("Waiting for {players}.", players=awaited)
    if own["addr"] in view["awaited"]:
        then, lines = msg("Reveal it now."), [*lines, cards.REVEAL_NOW]
    when = When(view["revealUntil" if own["locked"] else "timeoutAt"])
    lines += [
        msg("The turn is played when everyone is ready. At the latest: {when}", when=when),
        cards.details(view),
        *([seal_line(own)] if own["commit"] else []),
    ]
    card = _card(view, draft, Joined([done, then], " "), lines, [buttons])
    return card if own["commit"] or draft.steps else cards.with_story(view, card)


def plan_lines(view: FightView, draft: Draft) -> list[Text]:
    """Each action with the slot that it lands in, and where it all leads."""
    played = draft.preview()
    lines: list[Text] = []
    for previewed, label in zip(played.actions, labels(view, draft), strict=True):
        lines += [offers.describe_gun_move(move) for move in previewed.action.gun_moves]
        if previewed.fails:
            lines.append(msg("⚠ {action}: {why}", action=label, why=SETBACKS[previewed.fails]))
        else:
            lines.append(msg("Slot {slot}: {action}", slot=previewed.event["seg"], action=label))
    lines += [offers.describe_gun_move(move) for move in draft.loose_moves]
    return [*lines, *outcome_lines(draft)]


def outcome_lines(draft: Draft) -> list[Text]:
    """Where a draft ends, and what it risks."""
    played, lines = draft.preview(), list[Text]()
    if any(event["kind"] == "wild_shot" for event in played.events):
        lines.append(msg("A cocked gun goes off when it is dropped."))
    end, start = played.sheet, draft.street.sheets[draft.seat]
    if not end.is_alive:
        lines.append(Bold(msg("⚠ You leave the map, and are out of the fight.")))
    elif (end.hex, end.facing, end.down) != (start.hex, start.facing, start.down):
        where = {"hex": end.hex, "arrow": ARROWS[end.facing]}
        lines.append(
            msg("You end up lying in {hex}, facing {arrow}.", **where)
            if end.down
            else msg("You end up in {hex}, facing {arrow}.", **where)
        )
    lines += sundown_warning(draft, end) if draft.steps else []
    if any(event["kind"] == "delay" and event["card"] for event in played.events):
        lines.append(
            msg("Rough ground, haste or wounds may delay you, and push the last action out of the turn.")
        )
    return lines


def sundown_warning(draft: Draft, end: CharacterSheet) -> list[Text]:
    if end.is_alive and sundown.steps_outside(end.hex, draft.street.safe_range):
        return [Bold(msg("⚠ Ending the turn in {hex}, outside the ring, costs a heart.", hex=end.hex))]
    return []


def labels(view: FightView, draft: Draft) -> list[Text]:
    """Each of a draft's actions in plain words."""
    ends = [index + 1 for index, action in enumerate(draft.actions) if action.code != "strength"]
    naming = offers.by_name(view, LABEL_NAME)
    return [
        offers.describe(previewed, draft.preview(start).sheet, naming)
        for previewed, start in zip(draft.preview().actions, (0, *ends), strict=False)
    ]


def situation(view: FightView, draft: Draft, seat: int) -> Text:
    """A fighter's hearts, gun and aim, as the owner of a draft reads them."""
    sheet = draft.street.sheets[seat]
    gun, facts = sheet.ready_gun, list[Text]()
    if sheet.hearts is not None:
        facts.append(heart_row(sheet.hearts))
    if gun is None:
        facts.append(msg("gun in holster") if sheet.guns else msg("unarmed"))
    elif gun.exploded or gun.jammed:
        facts.append(msg("gun ruined") if gun.exploded else msg("gun jammed"))
    else:
        facts += [
            msg("cocked") if gun.cocked else msg("not cocked"),
            nmsg("{n} shell", "{n} shells", gun.shells),
        ]
    if sheet.aim:
        target = sheet.aim_hex or fighter(view, sheet.aim_at)
        facts.append(msg("aim {points} on {target}", points=sheet.aim, target=target))
    if sheet.serious:
        facts.append(msg("wounded"))
    who = msg("{seat} You", seat=shape(seat)) if seat == draft.seat else fighter(view, seat)
    return msg("{who}: {facts}", who=who, facts=Joined(facts))


def time_left(draft: Draft, *, prompts: bool) -> Text:
    """The time that a draft leaves. It `prompts` to seal unless a lesson says what to press."""
    sheet = draft.street.sheets[draft.seat]
    free = nmsg("{n} time slot is free.", "{n} time slots are free.", draft.slots_free)
    said: list[Text] = [free if draft.slots_free else msg("Your turn is full.")]
    if sheet.delay and not draft.steps:
        said.append(
            msg(
                "Delay has taken {lost} of your {all}.",
                lost=min(sheet.delay, PLAN["time_points"]),
                all=PLAN["time_points"],
            )
        )
    if (fault := draft.refusal()) and fault.code in UNFINISHED:
        said.append(Bold(UNFINISHED[fault.code]))
    elif prompts and draft.steps and not fault:
        said.append(msg("Press Seal to play this plan."))
    return Joined(said, " ")


def _card(
    view: FightView, draft: Draft, title: Text, lines: Sequence[Text], buttons: Sequence[Sequence[Button]]
) -> Card:
    return Card(
        lines,
        title,
        buttons,
        partial(draw_plan, view, draft.seat, draft.preview()),
        data=views.plan(view, draft.seat),
        match=view["id"],
        private=True,
        names=[player["addr"] for player in view["players"]],
    )


def _build(label: Text, here: Mapping[str, str | int], **options: str | int) -> Button:
    return Button(label, "showdown build", {**here, **options}, replaces=True)


def _offer_rows(
    view: FightView, found: Sequence[Offer], here: Mapping[str, str | int], most_rows: int
) -> list[Sequence[Button]]:
    """Offers two to a row, with their targets' names. If there are too many, three, with only the shapes."""
    length = 2 if len(found) <= 2 * most_rows else ROW
    naming = offers.BY_SHAPE if length == ROW else offers.by_name(view, LABEL_NAME)
    buttons = [
        replace(
            _build(offer.worded(naming), here, step=offer.step),
            asks=["hex"] if offer.asks_hex else [],
            formerly=[offer.worded(offers.FORMER)],
        )
        for offer in found
    ]
    return rows(buttons, length)[:most_rows]


def _main_buttons(
    view: FightView, draft: Draft, here: Mapping[str, str | int], *, with_presets: bool
) -> list[Sequence[Button]]:
    likely = offers.likeliest(draft)
    menus = [_build(label, here, menu=name) for name, label in MENUS.items() if offers.menu(draft, name)]
    if not draft.steps:
        ready = _ready_buttons(fitting_presets(view, draft.seat), here) if with_presets else []
        menus.append(_build(PRESETS["pass"], here, menu=PASS_MENU))
        return [*filter(None, (ready[:2], ready[2:])), *_offer_rows(view, likely, here, 1), *rows(menus, ROW)]
    last = [_build(msg("Undo"), here, at=len(draft.steps) - 1)]
    if draft.plan is not None:
        last.append(_seal(draft, here))
    return [*_offer_rows(view, likely, here, 2), *rows(menus, ROW), last]


def _ready_buttons(fitting: Mapping[str, str], here: Mapping[str, str | int]) -> list[Button]:
    """The ready-made plans, with one button for all the timed shots."""
    buttons: dict[str, Button] = {}
    for name in fitting:
        if name in TIMED_SHOTS:
            buttons[offers.TIMED_MENU] = _build(offers.TIMED_LABEL, here, menu=offers.TIMED_MENU)
        elif name != "pass":
            buttons[name] = _build(PRESETS[name], here, step=PRESET_STEP + name)
    return [replace(button, style="primary") for button in buttons.values()]


def _timed_buttons(view: FightView, draft: Draft, here: Mapping[str, str | int]) -> list[Sequence[Button]]:
    """A button for each slot that has a shot worth taking, with its target and chance."""
    buttons = []
    for name, plan in fitting_presets(view, draft.seat).items():
        if name in TIMED_SHOTS:
            label = timed_label(replace(draft, steps=steps_of(plan)), name)
            buttons.append(_build(label, here, step=PRESET_STEP + name))
    # One to a row, so that a phone shows the chance. Back shares the last row only if it must.
    buttons.append(_build(msg("Back"), here))
    return [*rows(buttons[:MENU_ROWS], 1), *rows(buttons[MENU_ROWS:])]


def timed_label(draft: Draft, name: str) -> Text:
    """The name of a timed shot, which `draft` holds, with its target and chance."""
    shot = next(each for each in draft.preview().actions if each.percent is not None)
    target = Joined([PRESETS[name], shape(shot.event["target"])], " ")
    return msg("{attack} {percent}%", attack=target, percent=shot.percent or 0)


def _seal(draft: Draft, here: Mapping[str, str | int]) -> Button:
    options = {"match": here["match"], "turn": here["turn"], "draft": draft.fingerprint}
    return Button(msg("Seal"), "showdown seal_draft", options, replaces=True, style="primary")


def _menu_buttons(
    view: FightView, found: Sequence[Offer], here: Mapping[str, str | int], menu: str, page: int
) -> list[Sequence[Button]]:
    shown = found[(page - 1) * MENU_PAGE : page * MENU_PAGE]
    last = [_build(msg("Back"), here)]
    if len(found) > page * MENU_PAGE:
        last.append(_build(msg("More"), here, menu=menu, page=page + 1))
    return [*_offer_rows(view, shown, here, MENU_ROWS), last]
