"""The message that tells players that matches wait for them."""

from collections.abc import Mapping, Sequence

from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Text, When, msg, pinged
from core.frozen import replace
from core.matches.telling import stage_of
from core.matches.views import MatchView

MOST_BUTTONS = 20


def as_call(card: Card, view: MatchView) -> Card:
    """Mark a call with its match's stage, so that it is removed once it is answered or overtaken."""
    return replace(card, stage=stage_of(view["status"], view["round"]))


def waiting_card(
    waiting: Sequence[tuple[MatchView, Sequence[str]]],
    games: Mapping[str, Plugin],
    *,
    is_reminder: bool = False,
) -> Card:
    """A line for each match and the players that it waits for, with their buttons."""
    lines: list[Text] = []
    buttons: list[Button] = []
    for view, players in waiting:
        match, game = view["id"], games[view["game"]]
        named = Joined([game.title, Code(match)], " ")
        values: dict[str, Text] = {"players": pinged(players), "match": named, "when": When(view["deadline"])}
        if not view["deadline"]:
            lines.append(msg("{players}: {match} is free for you.", **values))
        elif view["status"] == "waiting":
            lines.append(msg("{players}: {match} has not started yet. It closes: {when}.", **values))
        elif is_reminder:
            lines.append(msg("⏰ {players}: {match} is waiting for you. The deadline: {when}.", **values))
        else:
            lines.append(msg("{players}: it is your move in {match}. The deadline: {when}.", **values))
        shown = game.card(view)
        calls = shown.call_buttons
        lines += [shown.call_hint] if shown.call_hint else []
        buttons += (
            calls
            if len(waiting) == 1
            else [replace(each, label=Joined([each.label, match], " ")) for each in calls[:1]]
        )
    title = msg("Waiting for you") if len(waiting) > 1 else None  # On Discord, a title also makes more room.
    card = Card(
        lines, title, buttons=rows(buttons[:MOST_BUTTONS]), brief=Joined(lines, " "), offers_board=True
    )
    return card.about(waiting[0][0]) if len(waiting) == 1 else card
