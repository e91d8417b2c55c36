"""Announcements that read the same for every game, and those about a hall."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bots.features.halls.welcome import welcome_card
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Lasting, Text, When, Who, chips, msg
from core.halls.hall import WELCOMED
from core.machines.machine import Event, View

MOST_BUTTONS = 20


def platform_name(platform: str) -> str:
    return platform.capitalize()


def hall_news(event: Event, *, ping: bool = True) -> Card:
    if event.name == WELCOMED:
        return welcome_card(event)
    facts, platform = event.data, platform_name(event.data.get("platform", ""))
    pairings = {
        "paired": msg(
            "🤝 A {platform} chat has joined this hall. You now share tables and cups.", platform=platform
        ),
        "joined_hall": msg(
            "🤝 This chat has joined another's hall, with all its chips. You now share tables and cups."
        ),
        "parted": msg("👋 A {platform} chat has left this hall. Every wallet stays here.", platform=platform),
        "left_hall": msg("👋 This chat has left the hall that it had joined, and starts afresh in its own."),
    }
    if event.name in pairings:
        return Card([pairings[event.name]], buttons=[[Button(msg("Play"), "play")]])
    values: dict[str, Text] = {
        "by": Who(facts["by"]),
        "player": Who(facts["player"], ping),
        "chips": chips(facts["amount"]),
    }
    lines = {
        "gave": msg("🎁 {by} gave {player} {chips}.", **values),
        "granted": msg("{by} granted {player} {chips}.", **values),
        "taken": msg("{by} took {chips} from {player}.", **values),
        "withdrawn": msg("{by} paid {player} {chips} from the house.", **values),
        "treasurer_named": msg("{by} made {player} the hall's treasurer.", **values),
    }
    return Card([lines[event.name]])


def match_news(event: Event, view: View, game: Plugin) -> Card | None:
    """None for news that is no longer worth telling."""
    card = game.news[event.name](event, view) if event.name in game.news else _shared(event, view, game)
    if card is None:
        return None
    return replace(card, page="" if is_running(view) else match_page(view)).about(view)


def call_to_act(text: Text, view: View, game_card: Card) -> Card:
    """A new message, because edits notify nobody, with the buttons that its players need."""
    return Card([text], buttons=[game_card.call_buttons]).about(view)


def pinged(players: Sequence[str]) -> Text:
    return Joined([Who(player, ping=True) for player in players])


def is_running(view: View) -> bool:
    return view["status"] in ("waiting", "playing")


def is_seated(view: View, player: str) -> bool:
    return any(seat["addr"] == player for seat in view["players"])


def cancellation(view: View, title: Text) -> Text:
    """Why a table ended without a result, and what became of the stakes."""
    match = Joined([title, Code(view["id"])], " ")
    reasons = {
        "expired": msg("⌛ {match} expired before it could start.", match=match),
        "no_show": msg("⌛ {match} ended, because not everyone turned up.", match=match),
        "called_off": msg("🚫 {match} was closed by its tournament.", match=match),
        "voided": msg("🚫 {match} was voided by a manager.", match=match),
    }
    reason = reasons.get(view["endReason"], msg("🚫 {match} was cancelled.", match=match))
    return Joined([reason, msg("Every stake went back.")], " ") if view["pot"] else reason


def _shared(event: Event, view: View, game: Plugin) -> Card | None:
    match = Joined([game.title, Code(view["id"])], " ")
    if event.name == "finished":
        return game.card(view)
    if event.name == "cancelled":
        return Card([cancellation(view, game.title)], buttons=[[Button(msg("Play"), "play")]])
    if event.name == "removed":
        player = Who(event.data["player"], ping=True)
        line = msg("{player}, the host removed you from {match}.", player=player, match=match)
        return Card([Joined([line, msg("Your stake went back.")], " ") if view["stake"] else line])
    if not is_running(view):
        return None
    if event.name == "restored":
        return _restored(event.data["players"], match, view, game)
    when = When(view["deadline"])
    if event.name == "extended":
        line = msg(
            "🔌 After an outage (it ended: {back}), {match} gets {time} back. The new deadline: {when}.",
            back=When(event.data["back"]),
            match=match,
            time=Lasting(event.data["seconds"]),
            when=when,
        )
        return Card([line])
    players = pinged(event.data["players"])
    line = msg(
        "⏰ {players}: {match} has not started yet. It closes: {when}.",
        players=players,
        match=match,
        when=when,
    )
    return call_to_act(line, view, game.card(view)) if view["status"] == "waiting" else None


def _restored(players: Sequence[str], match: Text, view: View, game: Plugin) -> Card:
    lines: list[Text] = [
        msg(
            "♻️ My records were put back from a backup, so any later moves in {match} are undone.", match=match
        ),
        msg("It has a new secret. If you had sealed a choice, choose again: others may have seen it."),
    ]
    lines += [msg("Commitment: {hash}", hash=Code(view["commitment"]))] if view["commitment"] else []
    lines += [msg("{players}: it is your move.", players=pinged(players))] if players else []
    return Card(lines, buttons=[game.card(view).call_buttons])


def nudge_card(
    nudges: Sequence[Event], views: Mapping[str, View], games: Mapping[str, Plugin]
) -> Card | None:
    """Calls and reminders for single players, as one message about the matches that still wait for them."""
    waiting: dict[str, list[str]] = {}
    for nudge in nudges:
        for match, number in nudge.data["rounds"].items():
            view, player = views[match], nudge.data["player"]
            if view["round"] == number and (player in view["awaited"] or view["status"] == "waiting"):
                waiting.setdefault(match, []).append(player)
    lines: list[Text] = []
    buttons: list[Button] = []
    for match, players in waiting.items():
        view, game = views[match], games[views[match]["game"]]
        named = Joined([game.title, Code(match)], " ")
        values: dict[str, Text] = {"players": pinged(players), "match": named, "when": When(view["deadline"])}
        if not view["deadline"]:
            lines.append(msg("{players}: {match} is free for you.", **values))
        elif view["status"] == "waiting":
            lines.append(msg("{players}: {match} has not started yet. It closes: {when}.", **values))
        elif nudges[0].name == "reminded":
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
    if not waiting:
        return None
    title = msg("Waiting for you") if len(waiting) > 1 else None  # On Discord, a title also makes more room.
    card = Card(lines, title, buttons=rows(buttons[:MOST_BUTTONS]), brief=Joined(lines, " "))
    return card.about(views[next(iter(waiting))]) if len(waiting) == 1 else card


def match_card(view: View, game: Plugin) -> Card:
    return replace(game.card(view), live=is_running(view), page=match_page(view)).about(view)


def match_page(view: View) -> str:
    """A private table has none."""
    return f"/game/{view['id']}" if view["channel"] else ""
