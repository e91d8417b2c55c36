"""Showdown's board in the browser. `data.d.ts` has the shape of what it is told."""

import asyncio
from pathlib import Path

from bots.api import Board, Call, Fields, Joined, Text, known_as, msg, to_move
from bots.games.showdown import builder, cards
from bots.games.showdown.board import scenes, taps, timeline
from bots.games.showdown.drafts import Draft, load_steps, steps_of
from bots.games.showdown.pictures import captions
from bots.games.showdown.planning import LOST, current_lesson, must_plan
from bots.games.showdown.tutorial import Lesson
from core.games.showdown.sheets import Street
from core.games.showdown.views import FightView

NOBODY = -1
WORDS: dict[str, Text] = {
    "map": msg("The map. The arrow keys choose among the hexes that you can reach."),
    "timeline": msg("Your plan"),
    "undo": msg("Undo"),
    "seal": msg("Seal"),
    "back": msg("Back"),
    "skip": msg("Skip"),
    "watch": msg("Watch the last turn"),
    "pickHex": msg("Tap the hex."),
    "changed": LOST,
}


async def describe(call: Call, view: FightView) -> Fields:
    draft = Draft(Street.from_view(view), view.get("ownSeat", NOBODY))
    is_planning = draft.seat != NOBODY and must_plan(view)
    lesson = None
    if is_planning:
        draft = draft.adding(*await load_steps(call, view))
        lesson = await current_lesson(call, view, draft, None)
    elif view["status"] == "playing":
        draft = draft.adding(*steps_of(view.get("ownPlan", "")))
    return await asyncio.to_thread(_described, view, draft, is_planning, lesson)


def _described(view: FightView, draft: Draft, is_planning: bool, lesson: Lesson | None) -> Fields:
    """It previews many plans, so call it off the event loop."""
    has_plan = is_planning or bool(draft.steps)
    return {
        "turn": view["turn"],
        "heading": captions.turn_count(view["turn"], view["maxTurns"]),
        "hasBegun": view["status"] in ("playing", "finished"),
        "status": _status(view, draft, is_planning),
        "lesson": [lesson.title, *lesson.teaching, lesson.task] if lesson else [],
        "own": draft.seat,
        "map": scenes.MAP,
        "seats": [scenes.seat_card(view, draft, player) for player in view["players"] if player["addr"]],
        "stage": scenes.stage(view, draft),
        "scene": scenes.scene(view, draft.street),
        "played": scenes.played(view) if view["lastTurn"] else None,
        "plan": timeline.plan(view, draft) if has_plan else None,
        "choices": taps.choices(view, draft) if is_planning else None,
        "words": WORDS,
    }


def _status(view: FightView, draft: Draft, is_planning: bool) -> Text:
    """One line on what the player should do, or is waiting for."""
    if view["status"] == "waiting":
        return msg("Waiting for players")
    if view["status"] != "playing":
        return cards.headline(view) if view["status"] == "finished" else ""
    if is_planning and draft.steps:
        return builder.time_left(draft, prompts=False)
    if is_planning:
        return msg("Tap a hex to move, and a rival to aim or fire.")
    if draft.seat != NOBODY and view["players"][draft.seat]["addr"] in view["awaited"]:
        return cards.REVEAL_NOW
    if not (awaited := to_move(view)):
        return msg("The house bots are planning turn {turn}.", turn=view["turn"])
    waiting = msg("Waiting for {players}.", players=Joined([known_as(player) for player in awaited]))
    is_sealed = draft.seat != NOBODY and view["players"][draft.seat]["committed"]
    return Joined([msg("🔒 Your plan is sealed."), waiting], " ") if is_sealed else waiting


BOARD = Board(Path(__file__).parent / "static", describe)
