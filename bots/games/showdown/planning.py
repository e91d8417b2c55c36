"""Sealing a plan by the bot: typed, from a preset, or from the builder."""

import asyncio
from dataclasses import replace

from bots.api import (
    PAGE,
    RUNNING,
    Bold,
    Button,
    Call,
    Card,
    Choice,
    Command,
    Joined,
    Number,
    Option,
    Outcome,
    Refusal,
    Text,
    msg,
    own_card,
    typed,
)
from bots.games.showdown import builder, cards, offers
from bots.games.showdown.drafts import Draft, fitting_presets, load_steps, save_steps, steps_of
from bots.games.showdown.names import PRESETS
from bots.games.showdown.options import BUTTON_TURN, FIGHT_TO_PLAY, Hex, PlanText, tidy, turn_given
from bots.games.showdown.refusals import WORDING
from bots.games.showdown.tutorial import Lesson, farewell, lesson
from bots.games.showdown.views import fight_view, find_fights, resolved_turn
from core.games.showdown.events import Sealed
from core.games.showdown.moves import SealPlan
from core.games.showdown.rule_data import PLAN
from core.games.showdown.sheets import Street
from core.games.showdown.views import FightView, OwnFields

MOST_STEPS = 20
OUTDATED = msg("That button was for an earlier turn, so nothing changed. This is the current one.")
LOST = msg("Your draft had changed or was lost, so nothing was sealed. This is how it stands now.")


async def plan(call: Call) -> Card | Outcome:
    if call["plan"] is not None:
        return await call.play("plan", **SealPlan(plan=tidy(call["plan"]), **turn_given(call)))
    return await _current_card(call, await _own_view(call))


async def build(call: Call) -> Card:
    """Answer a press in the builder.

    Each button says how many steps it follows, so pressing it twice does no more than once.
    """
    view = await _own_view(call)
    if not must_plan(view) or call["turn"] != view["turn"]:
        return await _current_card(call, view, OUTDATED)
    steps, at = await load_steps(call, view), call["at"]
    draft, note = _draft(view, steps[:at]), LOST if len(steps) < at else None
    step = (call["step"] or "") + (call["hex"] or "")
    if step and not note:
        draft = await asyncio.to_thread(_extended, view, draft, step)
    await save_steps(call, view, draft.steps)
    return await _builder_card(call, view, draft, note, call["menu"], call["page"])


async def seal_draft(call: Call) -> Card | Outcome:
    view = await _own_view(call)
    if not must_plan(view) or call["turn"] != view["turn"]:
        return await _current_card(call, view, OUTDATED)
    drafts = (_draft(view, steps) for steps in (await load_steps(call, view), ()))
    shown = next((draft.plan for draft in drafts if draft.fingerprint == call["draft"]), None)
    if shown is None:
        return await _current_card(call, view, LOST)
    return await call.play("plan", **SealPlan(plan=shown, turn=view["turn"]))


async def seal_preset(call: Call) -> Card | Outcome:
    """Seal a ready-made plan.

    A shared card offers those that fit anyone, so a player whom this one does not fit gets their builder.
    """
    view = await _own_view(call)
    own, is_current = view["players"][view["ownSeat"]], call["turn"] == view["turn"]
    if is_current and own["status"] == "alive" and own["delay"] >= PLAN["time_points"]:
        return await _current_card(call, view)
    fitting = await asyncio.to_thread(fitting_presets, view, view["ownSeat"])
    if call["preset"] not in fitting and must_plan(view) and is_current:
        note = Bold(WORDING["no_preset"]({"fitting": list(fitting)}))
        return replace(await _current_card(call, view, note), refusal="no_preset")
    return await call.play("plan", **SealPlan(plan=fitting.get(call["preset"], ""), turn=call["turn"]))


async def builder_receipt(call: Call, outcome: Outcome) -> Card:
    """The card that takes the builder's place: the next turn if it has begun, or else what was sealed."""
    assert outcome.ref is not None
    return await _current_card(call, await fight_view(call, outcome.ref.id, as_player=True))


async def quick_receipt(call: Call, outcome: Outcome) -> Card:
    """The answer to a typed or ready-made plan: the next turn's card if that has begun, or else what was
    sealed.
    """
    assert outcome.ref is not None
    view = await fight_view(call, outcome.ref.id, as_player=True)
    public = typed(
        FightView, {name: value for name, value in view.items() if name not in OwnFields.__optional_keys__}
    )
    sealed = next(event.read(Sealed) for event in outcome.events if event.name == "sealed")
    draft = None
    if view["turn"] == sealed["turn"] and view["status"] == "playing":
        draft = _draft(view, steps_of(view["ownPlan"]))
        plan = builder.labels(view, draft) or [PRESETS["pass"]]
        alert = msg("🔒 Sealed: {plan}.", plan=Joined(plan))
    else:
        alert = msg("🔒 Sealed. That was the last plan, so turn {turn} has been played.", turn=sealed["turn"])
    if must_plan(view):
        card = await own_card(call, public, cards.turn_card(public, view["ownSeat"]))
        card = await _with_next_fight(call, card, view)
    else:
        card = await _current_card(call, view, sealed=draft)
    return replace(card, alert=alert, quiet=bool(view["channel"])).about(public)


def _extended(view: FightView, draft: Draft, step: str) -> Draft:
    if step.startswith(builder.PRESET_STEP):
        return replace(draft, steps=steps_of(fitting_presets(view, draft.seat).get(step[1:], "")))
    longer = draft.adding("".join(step.split()))
    if len(longer.steps) > MOST_STEPS:
        raise Refusal("bad_syntax", "actions", entry=step, most=MOST_STEPS)
    if not longer.can_be_finished and (fault := longer.refusal()):
        raise fault
    return longer


def _draft(view: FightView, steps: tuple[str, ...]) -> Draft:
    return Draft(Street.from_view(view), view["ownSeat"], steps)


def must_plan(view: FightView) -> bool:
    return view["phase"] == "planning" and view["players"][view["ownSeat"]]["addr"] in view["awaited"]


async def _own_view(call: Call) -> FightView:
    """The caller's view of a fight that has begun, refused unless they are or were in it."""
    view = await fight_view(call, call["match"], as_player=True)
    if view["status"] in ("waiting", "cancelled"):
        raise Refusal("wrong_phase", "waiting" if view["status"] == "waiting" else "finished")
    if "ownSeat" not in view:
        raise Refusal("not_seated")
    return view


async def _current_card(
    call: Call, view: FightView, note: Text | None = None, sealed: Draft | None = None
) -> Card:
    """The private card for wherever the caller now stands: planning, waiting or out."""
    if view["status"] != "playing" or view["players"][view["ownSeat"]]["status"] != "alive":
        return await _card_once_out(call, await fight_view(call, view["id"]))
    if must_plan(view):
        return await _builder_card(call, view, _draft(view, await load_steps(call, view)), note)
    go_on = Button(
        msg("Next turn"),
        "showdown plan",
        {"match": view["id"]},
        replaces=True,
        style="primary",
        formerly=[msg("Check again")],
    )
    buttons = [go_on, *await _next_fight(call, view["id"])]
    return builder.sealed_card(view, sealed or _draft(view, steps_of(view["ownPlan"])), buttons)


async def _builder_card(
    call: Call, view: FightView, draft: Draft, note: Text | None, menu: str | None = None, page: int = 1
) -> Card:
    taught = await current_lesson(call, view, draft, menu)
    return await asyncio.to_thread(builder.builder_card, view, draft, menu, page, note, taught)


async def current_lesson(call: Call, view: FightView, draft: Draft, menu: str | None) -> Lesson | None:
    """What to tell a player who is planning, if the fight is a tutorial."""
    if not view["tutorial"]:
        return None
    events = await call.past_events(view["id"], since=1, moves=view["turn"])
    played = [resolved_turn(event)["record"] for event in events if event.name == "resolved"]
    return await asyncio.to_thread(lesson, view, draft, played[: view["turn"] - 1], menu)


async def _card_once_out(call: Call, view: FightView) -> Card:
    """The private card of a player whose fight is over, or who is out of it."""
    card = await own_card(call, view)
    buttons = card.buttons if view["status"] == "finished" or not view["channel"] else ()
    lines = [*card.lines, Bold(farewell(view))] if view["tutorial"] else card.lines
    return await _with_next_fight(call, replace(card, lines=lines, buttons=buttons), view)


async def _with_next_fight(call: Call, card: Card, view: FightView) -> Card:
    """A card with the button for the next match, in a row of its own if there is room."""
    more = await _next_fight(call, view["id"])
    if len(card.buttons) < builder.MOST_ROWS:
        return replace(card, buttons=[*card.buttons, more])
    return replace(card, buttons=[[*card.buttons[0], *more], *card.buttons[1:]])


async def _next_fight(call: Call, current: str | None) -> list[Button]:
    """A button for the next showdown that waits on this player, if there is one."""
    for view in await find_fights(call, RUNNING, call.player, limit=2):
        if view["id"] != current and view["phase"] == "planning" and call.player in view["awaited"]:
            return [
                replace(
                    cards.plan_button(view), label=msg("Next match: {match}", match=view["id"]), replaces=True
                )
            ]
    return []


_THIS_TURN = [FIGHT_TO_PLAY, BUTTON_TURN]
COMMANDS = [
    Command(
        "showdown plan",
        msg("Open the plan builder, or seal a typed plan"),
        plan,
        [PlanText("plan", msg("Like 1f:ahead,9f:1:0, or pass"), secret=True), *_THIS_TURN],
        receipt=quick_receipt,
    ),
    Command(
        "showdown build",
        msg("Choose a hex"),
        build,
        [
            *_THIS_TURN,
            Number("at", msg("The steps to keep"), default=0),
            Option("step", msg("The step to add")),
            Choice("menu", msg("The menu to show"), [*offers.MENUS, builder.PASS_MENU, offers.TIMED_MENU]),
            PAGE,
            Hex("hex", msg("A hex, like F6")),
        ],
        hidden=True,
    ),
    Command(
        "showdown seal_draft",
        msg("Seal the draft"),
        seal_draft,
        [*_THIS_TURN, Option("draft", msg("The draft that was shown"))],
        receipt=builder_receipt,
        hidden=True,
    ),
    Command(
        "showdown preset",
        msg("Seal a ready-made plan"),
        seal_preset,
        [*_THIS_TURN, Choice("preset", msg("The plan"), list(PRESETS), required=True)],
        receipt=quick_receipt,
        hidden=True,
    ),
]
