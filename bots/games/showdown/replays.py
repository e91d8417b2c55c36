"""Looking back: one turn at a time, or the whole fight as an animation."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    RECENT,
    Audience,
    Button,
    Call,
    Card,
    Code,
    Command,
    Event,
    Refusal,
    Text,
    View,
    msg,
)
from bots.games.showdown import cards, story
from bots.games.showdown.names import PRESETS, fighter
from bots.games.showdown.options import FIGHT
from bots.games.showdown.pictures import animate, draw_turn
from core.games.showdown import views
from core.games.showdown.tables import GAME


def turn_card(events: Sequence[Event], view: View, number: int) -> Card:
    played = next(each for each in _stories(events) if each["record"]["turn"] == number)
    record, match = played["record"], {"match": view["id"]}
    written: list[Text] = [
        msg("{who}: {plan}", who=fighter(view, seat), plan=Code(plan) if plan else PRESETS["pass"])
        for seat, plan in enumerate(record["plans"])
        if record["start"][seat]["status"] == "alive"
    ]
    return Card(
        [story.paragraph(record, view), *written],
        msg(
            "🤠 Showdown {match}: turn {turn} of {turns}",
            match=view["id"],
            turn=number,
            turns=turns_played(view),
        ),
        [[Button(msg("Post the animation"), "showdown film", match)]],
        partial(draw_turn, played, view),
        data=record,
        names=[player["addr"] for player in view["players"]],
    )


def turns_played(view: View) -> int:
    return int(view["lastTurn"]["turn"]) if view["lastTurn"] else 0


async def film(call: Call) -> Card:
    view = await call.match_view(call["match"])
    stories = _stories(await call.past_events(view["id"], since=1, moves=GAME["max_max_turns"]))
    if not stories:
        raise Refusal("turn_not_resolved", "none")
    players = {player["addr"] for player in view["players"]}
    words = await call.words(players, Audience.PUBLIC)
    return Card(
        [cards.fight_card(view).summary],
        files={f"showdown-{view['id']}.gif": await asyncio.to_thread(animate, stories, view, words)},
        data=views.history(view, [each["record"] for each in stories]),
        match=view["id"],
    )


def _stories(events: Sequence[Event]) -> list[View]:
    return [
        event.data | {"record": views.turn(event.data["record"])}
        for event in events
        if event.name == "resolved"
    ]


COMMANDS = [
    Command(
        "showdown film",
        msg("Post a whole fight as an animation"),
        film,
        [replace(FIGHT, scopes=RECENT)],
        audience=Audience.PUBLIC,
        in_menu=False,
    )
]
