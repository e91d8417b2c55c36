"""What the cards of a fight for hearts say of its hearts, its ring and its result."""

from bots.api import Joined, Text, known_as, msg, nmsg
from bots.games.showdown.names import fate, heart_row
from core.games.showdown import sundown
from core.games.showdown.views import FighterView, FightView, sole_winner


def hearts_line(view: FightView) -> Text:
    """The hearts of those who are still in the fight."""
    return Joined([_with_hearts(player) for player in _standing(view)], " · ")


def sundown_line(view: FightView) -> Text:
    """Where this turn must end, and who is not there yet."""
    safe = view["safeRange"]
    rule: Text = msg("🌇 End this turn in {middle}, or lose a heart.", middle=sundown.MIDDLE)
    if safe:
        rule = nmsg(
            "🌇 End this turn inside the ring, within {n} hex of {middle}, or lose a heart.",
            "🌇 End this turn inside the ring, within {n} hexes of {middle}, or lose a heart.",
            safe,
            middle=sundown.MIDDLE,
        )
    outside = [known_as(player) for player in _standing(view) if sundown.steps_outside(player["hex"], safe)]
    return Joined([rule, msg("Outside now: {players}.", players=Joined(outside))], " ") if outside else rule


def result_lines(view: FightView) -> list[Text]:
    """Each fighter's hearts and hits, best placed first, and what decided if outlasting did not."""
    players = {player["addr"]: player for player in view["players"]}
    lines: list[Text] = []
    for player in (players[addr] for place in view["placings"] for addr in place):
        state = heart_row(player["hearts"]) if player["status"] == "alive" else fate(player)
        hits = nmsg("{n} hit dealt", "{n} hits dealt", player["hits"])
        lines.append(msg("{who}: {facts}", who=known_as(player), facts=Joined([state, hits])))
    if view["endReason"] in ("all_down", "max_turns") and sole_winner(view) >= 0:
        lines.append(msg("Of those who lasted longest, most hearts and then most hits win."))
    return lines


def _standing(view: FightView) -> list[FighterView]:
    return [player for player in view["players"] if player["status"] == "alive"]


def _with_hearts(player: FighterView) -> Text:
    return Joined([known_as(player), heart_row(player["hearts"])], " ")
