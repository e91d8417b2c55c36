"""The plan builder's one private card, and the card that shows a sealed plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    Bold,
    Button,
    Card,
    Code,
    Joined,
    Text,
    When,
    commitment_line,
    deadline_line,
    msg,
    nmsg,
    rows,
)
from bots.games.showdown import cards, offers, story
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import ARROWS, PRESETS, SETBACKS, fighter, mark
from bots.games.showdown.offers import MENUS, Offer
from bots.games.showdown.pictures import draw_plan
from bots.games.showdown.tutorial import lesson
from core.games.showdown import views
from core.games.showdown.presets import presets
from core.games.showdown.preview import preview_plan
from core.games.showdown.rule_data import PLAN
from core.games.showdown.views import FightView

ROW = 3
MENU_PAGE = 4 * ROW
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
    "gun": msg("Drawing takes 3 slots and cocks the gun. Cocking takes 2. Loading takes 3, and both hands."),
    "throw": msg("A thrown gun only stuns. It takes 2 slots, or 4 to throw hard or far."),
}
UNFINISHED = {
    "run_needs_advance": msg("Add a walk: a run needs one."),
    "sprint_needs_run": msg("Add a run: a sprint needs one."),
    "bad_syntax": msg("That takes no time, so add an action for it to go with."),
}


def builder_card(
    view: FightView, draft: Draft, menu: str | None, page: int, note: Text | None = None
) -> Card:
    """The builder, showing a draft and one menu. It previews many plans, so call it off the event loop."""
    here: dict[str, str | int] = {"match": view["id"], "turn": view["turn"], "at": len(draft.steps)}
    lines = [note] if note else []
    if view["lastTurn"] and not draft.steps and not menu:
        lines.append(story.paragraph(view["lastTurn"], view))
    if view["tutorial"]:
        lines.append(Bold(lesson(draft)))
    elif not menu:
        lines += [_situation(view, draft, seat) for seat in draft.street.alive]
    lines += [*plan_lines(draft), _time_left(draft)]
    buttons: list[Sequence[Button]]
    if menu == PASS_MENU:
        # Seal is never where the last turn's was, so a double tap cannot pass a turn.
        lines.append(msg("You will do nothing this turn. Any aim is kept."))
        buttons = [[_build(msg("Back"), here), _seal(draft, here)]]
    elif menu:
        found = offers.menu(draft, menu)
        lines.append(HINTS[menu])
        if any(offer.fails for offer in found):
            lines.append(msg("⚠ marks what would come to nothing as things stand."))
        buttons = _menu_buttons(found, here, menu, page)
    else:
        buttons = _main_buttons(draft, here, with_presets=not view["tutorial"])
    if not view["tutorial"]:
        lines += [deadline_line(view), commitment_line(view)]
    return _card(view, draft, lines, buttons)


def sealed_card(view: FightView, draft: Draft, buttons: Sequence[Button]) -> Card:
    """The private card of a player who has nothing more to plan this turn."""
    own = view["players"][draft.seat]
    if own["locked"]:
        lines: list[Text] = [msg("🔒 You sealed this turn's plan yourself, so only you know it.")]
    elif own["commit"] or draft.steps:
        lines = [Bold(msg("🔒 Your plan is sealed.")), *(plan_lines(draft) or [msg("You pass.")])]
    else:
        told = [story.paragraph(view["lastTurn"], view)] if view["lastTurn"] else []
        lines = [
            *told,
            msg("You are too dazed to act, so you pass this turn.")
            if own["delay"] >= PLAN["time_points"]
            else msg("You pass this turn."),
        ]
    if own["addr"] in view["awaited"]:
        lines.append(Bold(cards.REVEAL_NOW))
    if own["commit"]:
        lines.append(msg("Its hash: {hash}", hash=Code(own["commit"])))
    lines.append(
        msg(
            "The turn is played when everyone is ready. At the latest: {when}",
            when=When(view["revealUntil" if own["locked"] else "timeoutAt"]),
        )
    )
    return _card(view, draft, lines, [buttons])


def plan_lines(draft: Draft) -> list[Text]:
    """Each action with the slot that it lands in, and where it all leads."""
    played = draft.preview()
    lines: list[Text] = []
    for previewed, label in zip(played.actions, labels(draft), strict=True):
        lines += [offers.describe_gun_move(move) for move in previewed.action.gun_moves]
        if previewed.fails:
            lines.append(msg("⚠ {action}: {why}", action=label, why=SETBACKS[previewed.fails]))
        else:
            lines.append(msg("Slot {slot}: {action}", slot=previewed.event["seg"], action=label))
    lines += [offers.describe_gun_move(move) for move in draft.loose_moves]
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
    if any(event["kind"] == "delay" and event["card"] for event in played.events):
        lines.append(
            msg("Rough ground, haste or wounds may delay you, and push the last action out of the turn.")
        )
    return lines


def labels(draft: Draft) -> list[Text]:
    """Each of a draft's actions in plain words."""
    actions = draft.preview().actions
    entries = draft.actions
    ends = [index for index, action in enumerate(entries) if action.code != "strength"]
    befores = [
        preview_plan(draft.street, draft.seat, entries[:start]).sheet
        for start in (0, *(end + 1 for end in ends))
    ]
    return [offers.describe(previewed, before) for previewed, before in zip(actions, befores, strict=False)]


def _situation(view: FightView, draft: Draft, seat: int) -> Text:
    sheet = draft.street.sheets[seat]
    gun, facts = sheet.ready_gun, list[Text]()
    if gun is None:
        facts.append(msg("gun not drawn") if sheet.guns else msg("unarmed"))
    elif gun.exploded or gun.jammed:
        facts.append(msg("gun ruined") if gun.exploded else msg("gun jammed"))
    else:
        facts += [
            msg("cocked") if gun.cocked else msg("not cocked"),
            nmsg("{n} shell", "{n} shells", gun.shells),
        ]
    if sheet.aim:
        facts.append(
            msg("aim {points} on {target}", points=sheet.aim, target=sheet.aim_hex or mark(sheet.aim_at))
        )
    if sheet.serious:
        facts.append(msg("wounded"))
    who = msg("{seat} You", seat=mark(seat)) if seat == draft.seat else fighter(view, seat)
    return msg("{who}: {facts}", who=who, facts=Joined(facts))


def _time_left(draft: Draft) -> Text:
    sheet = draft.street.sheets[draft.seat]
    said: list[Text] = [nmsg("{n} time slot is free.", "{n} time slots are free.", draft.slots_free)]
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
    return Joined(said, " ")


def _card(view: FightView, draft: Draft, lines: Sequence[Text], buttons: Sequence[Sequence[Button]]) -> Card:
    return Card(
        lines,
        msg("🎓 Showdown tutorial") if view["tutorial"] else cards.title(view),
        buttons,
        partial(draw_plan, view, draft.seat, draft.preview()),
        data=views.plan(view, draft.seat),
        match=view["id"],
        private=True,
        names=[player["addr"] for player in view["players"]],
    )


def _build(label: Text, here: Mapping[str, str | int], **options: str | int) -> Button:
    return Button(label, "showdown build", {**here, **options}, replaces=True)


def _offer_button(offer: Offer, here: Mapping[str, str | int]) -> Button:
    asks = ["hex"] if offer.asks_hex else []
    return Button(offer.label, "showdown build", {**here, "step": offer.step}, asks, replaces=True)


def _main_buttons(
    draft: Draft, here: Mapping[str, str | int], *, with_presets: bool
) -> list[Sequence[Button]]:
    likely = rows([_offer_button(offer, here) for offer in offers.likeliest(draft)], ROW)
    menus = [_build(label, here, menu=name) for name, label in MENUS.items() if offers.menu(draft, name)]
    if not draft.steps:
        fitting = presets(draft.street, draft.seat) if with_presets else {}
        ready = [
            replace(_build(PRESETS[name], here, step=PRESET_STEP + name), style="primary")
            for name in fitting
            if name != "pass"
        ]
        return [
            *rows(ready, 2 if len(ready) == 4 else ROW),
            *likely[:1],
            menus,
            [_build(PRESETS["pass"], here, menu=PASS_MENU)],
        ]
    last = [_build(msg("Undo"), here, at=len(draft.steps) - 1)]
    if draft.plan is not None:
        last.append(_seal(draft, here))
    return [*likely[:2], menus, last]


def _seal(draft: Draft, here: Mapping[str, str | int]) -> Button:
    options = {"match": here["match"], "turn": here["turn"], "draft": draft.fingerprint}
    return Button(msg("Seal"), "showdown seal_draft", options, replaces=True, style="primary")


def _menu_buttons(
    found: Sequence[Offer], here: Mapping[str, str | int], menu: str, page: int
) -> list[Sequence[Button]]:
    shown = found[(page - 1) * MENU_PAGE : page * MENU_PAGE]
    last = [_build(msg("Back"), here)]
    if len(found) > page * MENU_PAGE:
        last.append(_build(msg("More"), here, menu=menu, page=page + 1))
    return [*rows([_offer_button(offer, here) for offer in shown], ROW), last]
