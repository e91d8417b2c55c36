"""Looking back: one turn at a time, or the whole fight as an animation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    RECENT,
    Audience,
    Bold,
    Button,
    Call,
    Card,
    Code,
    Command,
    Event,
    Footnote,
    Joined,
    Refusal,
    Text,
    Words,
    msg,
)
from bots.games.showdown import cards, story
from bots.games.showdown.builder import labels
from bots.games.showdown.drafts import Draft, steps_of
from bots.games.showdown.names import PRESETS, fate, fighter, title_of, typed_seat
from bots.games.showdown.offers import describe_gun_move
from bots.games.showdown.options import FIGHT
from bots.games.showdown.pictures import animate, draw_turn
from bots.games.showdown.views import fight_view, resolved_turn
from core.games.showdown import plans, views
from core.games.showdown.events import TurnResolved
from core.games.showdown.rule_data import GAME
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.views import FightView, HistoryView


def turn_card(events: Sequence[Event], view: FightView, number: int) -> Card:
    played = next(each for each in _resolved_turns(events) if each["record"]["turn"] == number)
    record, match = played["record"], {"match": view["id"]}
    written: list[Text] = [
        Footnote(msg("{who}: {plan}", who=typed_seat(seat), plan=Code(plan or "pass")))
        for seat, plan in enumerate(record["plans"])
        if record["start"][seat]["status"] == "alive"
    ]
    return Card(
        [*story.tell(record, view), *written],
        msg(
            "🤠 {game} {match}: turn {turn} of {turns}",
            game=title_of(view),
            match=view["id"],
            turn=number,
            turns=turns_played(view),
        ),
        [[Button(msg("Post the animation"), "showdown film", match)]],
        partial(draw_turn, played, view),
        data=record,
        names=[player["addr"] for player in view["players"]],
    )


def turn_in_words(events: Sequence[Event], view: FightView, number: int) -> list[Card]:
    """A turn for the web site: its story, who had left before it, and each plan as the builder words it."""
    played = next(each for each in _resolved_turns(events) if each["record"]["turn"] == number)
    record = played["record"]
    gone = [
        msg("{who}: {fate}", who=fighter(view, seat), fate=fate(view["players"][seat]))
        for seat, sheet in enumerate(record["start"])
        if sheet["status"] == "out"
    ]
    street = Street.of(map(CharacterSheet.from_view, record["start"]), record["ground"])
    planned = [
        msg(
            "{who}: {plan}",
            who=fighter(view, seat),
            plan=_plan_in_words(view, Draft(street, seat, steps_of(plan))),
        )
        for seat, plan in enumerate(record["plans"])
        if seat in street.alive
    ]
    lines = [Bold(story.highlight(record, view)), *story.tell(record, view), *gone]
    return [Card([*lines, "", Bold(msg("The plans")), *planned], picture=partial(draw_turn, played, view))]


def _plan_in_words(view: FightView, draft: Draft) -> Text:
    told: list[Text] = []
    for action, label in zip(plans.merged(draft.actions), labels(view, draft), strict=False):
        told += [*map(describe_gun_move, action.gun_moves), label]
    return Joined(told, " · ") if told else PRESETS["pass"]


def turns_played(view: FightView) -> int:
    return view["lastTurn"]["turn"] if view["lastTurn"] else 0


async def post_animation(call: Call) -> Card:
    view = await fight_view(call, call["match"])
    if not turns_played(view):
        raise Refusal("turn_not_resolved", "none")
    words = await call.words({player["addr"] for player in view["players"]}, Audience.PUBLIC)

    async def prepare() -> Callable[[], tuple[bytes, HistoryView]]:
        events = await call.past_events(view["id"], since=1, moves=GAME["max_max_turns"])
        return partial(_film, events, view, words)

    film, history = await call.compute(prepare, key=(view["id"], view["rev"], words.key), draws=True)
    return Card(
        [cards.fight_card(view).summary],
        files={f"showdown-{view['id']}.gif": film},
        data=history,
        match=view["id"],
        private=not view["channel"],
    )


def _film(events: Sequence[Event], view: FightView, words: Words) -> tuple[bytes, HistoryView]:
    # The fight may have gone on while this waited.
    turns = [each for each in _resolved_turns(events) if each["record"]["turn"] <= turns_played(view)]
    return animate(turns, view, words), views.history(view, [each["record"] for each in turns])


def _resolved_turns(events: Sequence[Event]) -> list[TurnResolved]:
    return [resolved_turn(event) for event in events if event.name == "resolved"]


COMMANDS = [
    Command(
        "showdown film",
        msg("Post a whole fight as an animation"),
        post_animation,
        [replace(FIGHT, scopes=RECENT)],
        audience=Audience.PUBLIC,
        in_menu=False,
    )
]
