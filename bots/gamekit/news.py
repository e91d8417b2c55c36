"""A match's live card, and the announcements that read the same for every game."""

from collections.abc import Sequence

from bots.gamekit.card_parts import commitment_line
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Joined, Lasting, Text, When, Who, msg, pinged
from core.frozen import replace
from core.halls.state import AboutPlayer
from core.machines.machine import Event
from core.matches.bookings import POSTPONE
from core.matches.missing import MISSING
from core.matches.moves import AwayNews, Called, Extended
from core.matches.views import MatchView, is_running
from core.players.away import AWAY


def match_news(event: Event, view: MatchView, game: Plugin) -> Card | None:
    """The card for a match's event, or None if it is no longer worth telling."""
    is_own = event.name in game.news and MISSING not in view
    card = game.news[event.name](event, view) if is_own else _shared_news(event, view, game)
    if card is None:
        return None
    return replace(card, page="" if is_running(view) else match_page(view)).about(view)


def call_to_act(text: Text, view: MatchView, game_card: Card) -> Card:
    """A message that asks players to move, with the buttons they need. An edit would notify nobody."""
    return Card([text], buttons=[game_card.call_buttons], offers_board=True).about(view)


def cancellation(view: MatchView, title: Text) -> Text:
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


def _shared_news(event: Event, view: MatchView, game: Plugin) -> Card | None:
    """The card for an event that the game does not word itself."""
    match = Joined([game.title, Code(view["id"])], " ")
    if event.name == "finished":
        return game.card(view)
    if event.name == "cancelled":
        return Card([cancellation(view, game.title)], buttons=[[Button(msg("Play"), "play")]])
    if event.name == "removed":
        player = Who(event.read(AboutPlayer)["player"], ping=True)
        line = msg("{player}, the host removed you from {match}.", player=player, match=match)
        return Card([Joined([line, msg("Your stake went back.")], " ") if view["stake"] else line])
    if not is_running(view):
        return None
    if event.name == "restored":
        return _restored(event.read(Called)["players"], match, view, game)
    when = When(view["deadline"])
    if event.name == "extended":
        line = msg(
            "🔌 After an outage (it ended: {back}), {match} gets {time} back. The new deadline: {when}.",
            back=When(event.read(Extended)["back"]),
            match=match,
            time=Lasting(event.read(Extended)["seconds"]),
            when=when,
        )
        return Card([line])
    if event.name == POSTPONE:
        return Card([msg("⏳ {match} has more time. The new deadline: {when}.", match=match, when=when)])
    if event.name == AWAY:
        away = event.read(AwayNews)
        line = msg(
            "🌴 {player} is away until: {when}. Their clock at {match} stops meanwhile.",
            player=Who(away["player"]),
            when=When(away["until"]),
            match=match,
        )
        return Card([line, pinged(away["players"])] if away["players"] else [line])
    if event.name != "reminded":  # One of the game's own, which it does not word.
        return None
    players = pinged(event.read(Called)["players"])
    line = msg(
        "⏰ {players}: {match} has not started yet. It closes: {when}.",
        players=players,
        match=match,
        when=when,
    )
    return call_to_act(line, view, game.card(view)) if view["status"] == "waiting" else None


def _restored(players: Sequence[str], match: Text, view: MatchView, game: Plugin) -> Card:
    lines: list[Text] = [
        msg(
            "♻️ My records were put back from a backup, so any later moves in {match} are undone.", match=match
        ),
        msg("It has a new secret. If you had sealed a choice, choose again: others may have seen it."),
    ]
    lines += [commitment_line(view)] if view["commitment"] else []
    lines += [msg("{players}: it is your move.", players=pinged(players))] if players else []
    return Card(lines, buttons=[game.card(view).call_buttons])


def match_card(view: MatchView, game: Plugin) -> Card:
    """A match's live card: the game's own, with its link to the web."""
    is_live = is_running(view)
    return replace(game.card(view), live=is_live, offers_board=is_live, page=match_page(view)).about(view)


def match_page(view: MatchView) -> str:
    """The path of its page on the web. A private table has none."""
    return f"/game/{view['id']}" if view["channel"] else ""
