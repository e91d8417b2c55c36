"""What a showdown announces."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    Bold,
    Card,
    Code,
    Event,
    Joined,
    Telling,
    Text,
    When,
    Who,
    commitment_line,
    deadline_line,
    match_line,
    msg,
    nmsg,
    pinged,
    to_move,
)
from bots.games.showdown import cards, story
from bots.games.showdown.names import title_of
from bots.games.showdown.pictures import draw_turn
from bots.games.showdown.views import resolved_turn
from core.games.showdown.events import Called, Missed, OnTurn, Surrendered, Unlocked
from core.games.showdown.sealing import NO_COPY, round_time
from core.games.showdown.views import FightView


def _still_awaited(event: Event, view: FightView, turn: int) -> list[str]:
    return [
        player
        for player in event.read(Called)["players"]
        if player in view["awaited"] and view["turn"] == turn
    ]


def _turn_call(happened: Text, players: Sequence[str], view: FightView, told: Sequence[Text] = ()) -> Card:
    """What has `happened`, with a call to these players, if any, to plan the turn."""
    call = [cards.plan_call(pinged(players), view)] if players else []
    lead = Joined([happened, *call], " ")
    rest = (
        [*cards.state_lines(view), deadline_line(view), cards.details(view), commitment_line(view)]
        if players
        else [match_line(view, title_of(view))]
    )
    return Card(
        [Bold(Joined(["🤠", lead], " ")), *told, *rest],
        buttons=cards.turn_buttons(view, [seat["seat"] for seat in to_move(view)] if players else []),
        brief=msg("🤠 {match}: {headline}", match=Code(view["id"]), headline=lead),
    )


def began(event: Event, view: FightView) -> Card | None:
    players = _still_awaited(event, view, event.read(OnTurn)["turn"])
    if not players or view["phase"] != "planning":
        return None
    return _turn_call(msg("The fight begins."), players, view)


def resolved(event: Event, view: FightView) -> Card:
    """The turn's story and the call to the next, in one message."""
    played = resolved_turn(event)
    record = played["record"]
    players = _still_awaited(event, view, record["turn"] + 1) if view["phase"] == "planning" else []
    card = _turn_call(story.highlight(record, view), players, view, [*story.tell(record, view), ""])
    return replace(card, picture=partial(draw_turn, played, view))


def missed(event: Event, view: FightView) -> Card:
    miss = event.read(Missed)
    lines: list[Text] = [
        msg("⌛ Time ran out on turn {turn} of {match}.", turn=miss["turn"], match=Code(view["id"]))
    ]
    for seat in miss["seats"]:
        who = Who(seat["player"])
        what = (
            msg("{who} sealed no plan.", who=who)
            if miss["phase"] == "planning"
            else msg("{who} never revealed their plan.", who=who)
        )
        left = nmsg(
            "{n} more miss in a row and they are out.",
            "{n} more misses in a row and they are out.",
            seat["left"],
        )
        lines.append(
            Joined(
                [what, left if seat["left"] else msg("That is their third miss in a row, so they are out.")],
                " ",
            )
        )
    return Card(lines, brief=Joined(lines, " "))


def surrendered(event: Event, view: FightView) -> Card:
    return Card(
        [
            msg(
                "🏳️ {who} surrenders in {match}.",
                who=Who(event.read(Surrendered)["player"]),
                match=Code(view["id"]),
            )
        ]
    )


def _ask_to_reveal(lead: Callable[[FightView], Text], event: Event, view: FightView) -> Card | None:
    players = _still_awaited(event, view, event.read(OnTurn)["turn"])
    if not players:
        return None
    ask = msg(
        "{players}: reveal your plan with {command}, or miss the turn. The deadline: {when}.",
        players=pinged(players),
        command=Code("/showdown reveal"),
        when=When(view["revealUntil"]),
    )
    return Card([Joined([lead(view), ask], " ")])


def _all_sealed(view: FightView) -> Text:
    if all(player["locked"] in ("", NO_COPY) for player in view["players"]):
        return msg("Every plan in {match} is sealed.", match=Code(view["id"]))
    return msg(
        "Every plan in {match} is sealed. Timelocked copies open: {when}.",
        match=Code(view["id"]),
        when=When(round_time(view["lockRound"])),
    )


def _beacon_down(view: FightView) -> Text:
    return msg(
        "⚠️ I can't use the beacon to open the timelocked plans of {match}, but will keep trying.",
        match=Code(view["id"]),
    )


def unlocked(event: Event, view: FightView) -> Card | None:
    stuck = _ask_to_reveal(
        lambda _: msg("⚠️ A timelocked copy in {match} would not open.", match=Code(view["id"])), event, view
    )
    lines = list(stuck.lines) if stuck else []
    if opened := event.read(Unlocked)["opened"]:
        names = Joined([Who(player) for player in opened])
        lines.insert(
            0,
            msg(
                "🔓 The beacon opened the timelocked plan of {players} in {match}.",
                players=names,
                match=Code(view["id"]),
            ),
        )
    return Card(lines, brief=Joined(lines, " ")) if lines else None


def seal_again(event: Event, view: FightView) -> Card | None:
    players = _still_awaited(event, view, event.read(OnTurn)["turn"])
    line = msg(
        "{players}: the deadline of {match} moved past your timelock, so I dropped your commit, "
        "with no miss. Seal again, to round {round}.",
        players=pinged(players),
        match=Code(view["id"]),
        round=Code(str(view["lockRound"])),
    )
    return Card([line], buttons=[[cards.plan_button(view)]]) if players else None


NEWS: Mapping[str, Callable[[Event, FightView], Card | None]] = {
    "began": began,
    "resolved": resolved,
    "missed": missed,
    "surrendered": surrendered,
    "revealing": partial(_ask_to_reveal, _all_sealed),
    "beacon_down": partial(_ask_to_reveal, _beacon_down),
    "unlocked": unlocked,
    "seal_again": seal_again,
}
TELLING: Mapping[str, Telling] = {
    "began": "card",
    "resolved": "card",
    "surrendered": "card",
    "revealing": "call",
    **dict.fromkeys(("missed", "beacon_down", "unlocked", "seal_again"), "always"),
}
