"""Ready-made cards for a game that fills its seats and then plays in rounds."""

from collections.abc import Sequence

from bots.gamekit.card_parts import (
    add_bot_button,
    commitment_line,
    deadline_line,
    join_button,
    match_line,
    share_buttons,
    short_name,
    to_move,
    verify_button,
)
from bots.gamekit.news import call_to_act, cancellation
from bots.gamekit.rematches import rematch_buttons
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Text, When, Who, chips, msg, pinged
from core.machines.machine import View, typed
from core.matches.views import MatchView

ROW_LENGTH = 5


def table_card(view: View | MatchView, title: Text, lines: Sequence[Text], moves: Sequence[Button]) -> Card:
    """The lobby, round or result around a game's own `lines`. `moves` are offered while it is played.

    The lobby's buttons need the game to have `join_command` and `leave_command`.
    """
    view = typed(MatchView, view)
    if view["status"] == "cancelled":
        return Card([cancellation(view, title)])
    state = _state(view)
    brief = match_line(view, title, state)
    pot = [msg("pot {chips}", chips=chips(view["pot"]))] if view["pot"] else []
    if view["status"] == "finished":
        after = [*rematch_buttons(view), *share_buttons(view), verify_button(view)]
        return Card([*lines, match_line(view, title)], state, [after], brief=brief)
    if view["status"] == "waiting":
        seated = Joined([Who(seat["addr"]) for seat in view["players"]])
        closes = msg("It starts when every seat is taken. Closes: {when}", when=When(view["deadline"]))
        heading = msg("{game}: waiting for players", game=title)
        return Card(
            [seated, closes, match_line(view, title, *pot)], heading, [_lobby_buttons(view)], brief=brief
        )
    sealed = [short_name(seat["addr"]) for seat in view["players"] if seat["commit"] and not seat["bot"]]
    seals = [msg("🔒 Ready: {players}", players=Joined(sealed))] if sealed else []
    shown = [*lines, *seals, deadline_line(view), match_line(view, title, *pot), commitment_line(view)]
    return Card(
        shown, _whose_move(view), rows(moves, ROW_LENGTH), brief=brief, call_buttons=moves[:ROW_LENGTH]
    )


def turn_call(view: View | MatchView, title: Text, card: Card) -> Card | None:
    """News that pings whoever is awaited, with the buttons of the match's `card`."""
    view = typed(MatchView, view)
    people = [seat["addr"] for seat in view["players"] if seat["addr"] in view["awaited"] and not seat["bot"]]
    if not people:
        return None
    line = msg(
        "{players}: it is your move in {match}. The deadline: {when}.",
        players=pinged(people),
        match=Joined([title, Code(view["id"])], " "),
        when=When(view["deadline"]),
    )
    return call_to_act(line, view, card)


def _state(view: MatchView) -> Text:
    if view["status"] == "waiting":
        return msg("Waiting for players")
    if view["status"] == "playing":
        return msg("Round {number}", number=view["round"] or 0)
    best = view["placings"][0]
    if len(best) > 1:
        return msg("🤝 A tie between {players}.", players=Joined([Who(player) for player in best]))
    paid = dict(zip((seat["addr"] for seat in view["players"]), view["payouts"], strict=False))
    if prize := paid.get(best[0]):
        return msg("🏆 {who} wins {chips}!", who=Who(best[0]), chips=chips(prize))
    return msg("🏆 {who} wins!", who=Who(best[0]))


def _whose_move(view: MatchView) -> Text:
    players = [short_name(seat["addr"]) for seat in to_move(view)]
    if not players:
        return _state(view)
    return msg(
        "Round {number} has begun. {players}: your move.", number=view["round"] or 0, players=Joined(players)
    )


def _lobby_buttons(view: MatchView) -> list[Button]:
    match = {"match": view["id"]}
    bot = [] if view["stake"] else [add_bot_button(view)]
    return [join_button(view), *bot, Button(msg("Leave"), f"{view['game']} leave", match)]
