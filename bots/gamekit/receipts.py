"""What a player is told of their own move at a table."""

from bots.dispatch.call import Call
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import Code, Joined, Text, msg
from core.engine.journal import Outcome
from core.frozen import replace


async def table_receipt(call: Call, outcome: Outcome) -> Card:
    """Confirms one of the table's own moves.

    If that began the match, it has the buttons for the first turn.
    """
    assert outcome.ref is not None
    view = await call.table_view(outcome.ref.id)
    match = Code(view["id"])
    cancelled = any(event.name == "cancelled" for event in outcome.events)
    lines = {
        "open": msg("Table {match} is open. Play with the buttons on its card.", match=match),
        "join": msg("You joined {match}.", match=match),
        "bot": msg("A house bot sat down at {match}.", match=match),
        "claim": msg("You claimed the deadline of {match}.", match=match),
        "remove": msg("They are no longer at {match}.", match=match),
        "leave": msg("You cancelled {match}.", match=match)
        if cancelled
        else msg("You left {match}.", match=match),
        "cancel": msg("You cancelled {match}.", match=match),
    }
    said: list[Text] = [lines.get(outcome.move, msg("Done."))]
    if view["stake"] and outcome.move in ("leave", "cancel"):
        said.append(msg("Your stake went back."))
    card = Card(said, quiet=outcome.move != "leave" or cancelled).about(view)
    if not (view["channel"] and view["status"] == "playing" and call.player in view["awaited"]):
        return card
    said.append(msg("It is your move."))
    moves = call.services[Games][view["game"]].card(view).call_buttons
    return replace(card, lines=[Joined(said, " ")], buttons=[moves], alert=Joined(said, " "))
