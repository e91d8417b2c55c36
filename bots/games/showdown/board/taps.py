"""What a tap on a hex, a rival or a button adds to a draft. Each is a step of `showdown build`."""

from collections.abc import Iterator
from dataclasses import replace

from bots.api import Fields, Joined, Percent, Text, msg, nmsg
from bots.games.showdown import builder, offers
from bots.games.showdown.drafts import Draft, fitting_presets, steps_of
from bots.games.showdown.names import PRESETS, SETBACKS, fighter
from bots.games.showdown.offers import Offer
from bots.games.showdown.pictures import captions
from core.games.showdown import board, footwork
from core.games.showdown.presets import PATIENCE_PERCENT, TIMED_SHOTS
from core.games.showdown.preview import PreviewedAction
from core.games.showdown.rule_data import CHARACTER, PLAN
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.views import FightView, is_hearts

TURNS = ("3b:ahead_left", "3b:ahead_right", "2b:back_left", "2b:back_right", "2b:back")


def choices(view: FightView, draft: Draft) -> Fields:
    end, naming = draft.preview().sheet, offers.by_name(view, builder.LABEL_NAME)
    rivals = draft.street.enemies_of(draft.seat)
    gun_work = [offer for offer in offers.likeliest(draft) if "@" not in offer.step]
    attacks = [
        offers.offer_of(draft, step, end)
        for rival in rivals
        for step in (f"{start}@{rival}" for start in offers.AIMED["fire"])
        if _tried(draft, step)
    ]
    return {
        "at": len(draft.steps),
        "fingerprint": draft.fingerprint,
        "canSeal": bool(draft.steps) and draft.plan is not None,
        "moves": list(_moves(draft, end)) if end.is_alive else [],
        "rivals": [_rival(view, draft, end, rival, gun_work) for rival in rivals],
        "quick": [
            {**_button(offer, offers.BY_SHAPE), "spoken": offer.worded(naming)}
            for offer in (*gun_work, *attacks)
        ],
        "menus": [menu for menu in _menus(view, draft, naming) if menu["offers"]],
    }


def _moves(draft: Draft, end: CharacterSheet) -> Iterator[Fields]:
    """The quickest way to each hex within reach, keeping the same facing if that costs no more."""
    entries = [action.entry for action in draft.actions]
    time, can_sprint = PLAN["time_points"] - draft.slots_free, draft.street.sheets[draft.seat].ran_last_turn
    routes = sorted(
        footwork.routes_after(entries, time, end, can_sprint),
        key=lambda route: (route.done + route.cards, route.facing != end.facing, len(route.entries)),
    )
    reached = {end.hex}
    for route in routes:
        step = ",".join(route.entries[len(entries) :])
        if route.hex not in reached and route.down == end.down and _tried(draft, step):
            reached.add(route.hex)
            slots = route.done - time
            label = nmsg("Move to {hex}: {n} slot", "Move to {hex}: {n} slots", slots, hex=route.hex)
            yield {"hex": route.hex, "step": step, "slots": slots, "label": label}


def _rival(view: FightView, draft: Draft, end: CharacterSheet, rival: int, gun_work: list[Offer]) -> Fields:
    """What a tap on a rival adds, with a `badge` that says so. If it can add nothing, `label` says why."""
    who = fighter(view, rival)
    step = _towards_a_shot(draft, end, rival, gun_work)
    if step is None or (previewed := _tried(draft, step)) is None:
        why = msg("{who}: {facts}", who=who, facts=_hindrance(draft, rival))
        return {"seat": rival, "step": None, "badge": "", "label": why}
    badge = captions.action_word(previewed.action, ends_down=False)
    if previewed.percent is not None:
        badge = Joined([badge, Percent(previewed.percent / 100)], " ")
    return {"seat": rival, "step": step, "badge": badge, "label": msg("{who}: {facts}", who=who, facts=badge)}


def _towards_a_shot(draft: Draft, end: CharacterSheet, rival: int, gun_work: list[Offer]) -> str | None:
    """The next step: face the rival, ready the gun, aim while that leaves time to fire, and fire.

    A shot that would be a poor one gives way to more aim, as in the ready-made plans.
    """
    there = draft.street.sheets[rival].hex
    if not board.in_aim_zone(end.hex, end.facing, there):
        return next(
            (
                step
                for step in TURNS
                if (turn := _tried(draft, step)) and board.in_aim_zone(end.hex, turn.event["facing"], there)
            ),
            None,
        )
    if gun_work:
        return gun_work[0].step
    aim, steady, snap = (f"{start}@{rival}" for start in offers.AIMED["fire"])
    step, shot = next(
        ((each, shot) for each in (steady, snap) if (shot := _tried(draft, each))), (None, None)
    )
    is_poor = shot is None or (shot.percent or 0) < PATIENCE_PERCENT
    has_best_aim = end.aim_at == rival and end.aim >= CHARACTER["max_aim"]
    if not has_best_aim and _tried(draft, aim) and (is_poor or _tried(draft.adding(aim), snap)):
        return aim
    return step


def _hindrance(draft: Draft, rival: int) -> Text:
    """Why a rival cannot be shot at next."""
    longer = draft.adding(f"7f:shoot:@{rival}")
    fails = longer.preview().actions[-1].fails if longer.plan is not None else ""
    return SETBACKS.get(fails, SETBACKS["time"])


def _tried(draft: Draft, step: str) -> PreviewedAction | None:
    """The last action of a step, if the step is legal and would work."""
    longer = draft.adding(step)
    if not longer.can_be_finished:
        return None
    played = longer.preview()
    return played.actions[-1] if played.sheet.is_alive and not played.actions[-1].fails else None


def _menus(view: FightView, draft: Draft, naming: offers.Naming) -> Iterator[Fields]:
    """All else that the chat's builder offers."""
    if not draft.steps:
        fitting = fitting_presets(view, draft.seat)
        ready = [_preset(name, PRESETS[name]) for name in fitting if name not in (*TIMED_SHOTS, "pass")]
        yield {"name": "ready", "label": msg("Ready-made…"), "hint": "", "offers": ready}
        timed = [
            _preset(name, builder.timed_label(replace(draft, steps=steps_of(plan)), name))
            for name, plan in fitting.items()
            if name in TIMED_SHOTS
        ]
        yield {"name": "timed", "label": offers.TIMED_LABEL, "hint": builder.TIMED_HINT, "offers": timed}
    hints = builder.HEARTS_HINTS if is_hearts(view) else builder.HINTS
    for name, label in offers.MENUS.items():
        found = [_button(offer, naming) for offer in offers.menu(draft, name)]
        yield {"name": name, "label": label, "hint": hints[name], "offers": found}
    if not draft.steps:
        seal = {"step": None, "label": msg("Seal"), "asksHex": False}
        yield {"name": "pass", "label": PRESETS["pass"], "hint": builder.PASS_HINT, "offers": [seal]}


def _button(offer: Offer, naming: offers.Naming) -> Fields:
    return {"step": offer.step, "label": offer.worded(naming), "asksHex": offer.asks_hex}


def _preset(name: str, label: Text) -> Fields:
    return {"step": builder.PRESET_STEP + name, "label": label, "asksHex": False}
