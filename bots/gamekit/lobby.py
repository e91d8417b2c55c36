"""The lobby commands that each game offers under its own name."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number
from bots.dispatch.player_option import Player
from bots.gamekit.lookups import JOINABLE, Match
from bots.gamekit.receipts import table_receipt
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Who, msg
from core.engine.journal import Outcome
from core.machines.refusals import Refusal
from core.matches.views import is_running

ROUND = Number("round", msg("The round that a button was made for"), hidden=True)


def join_command(game: str) -> Command:
    return Command(
        f"{game} join",
        msg("Join a table"),
        lambda call: call.play("join"),
        [Match(game=game, scopes=JOINABLE)],
        receipt=table_receipt,
        in_menu=False,
    )


def leave_command(game: str) -> Command:
    description = msg("Leave a table before it starts, with your stake")
    return Command(
        f"{game} leave",
        description,
        lambda call: call.play("leave"),
        [Match(game=game)],
        receipt=table_receipt,
        in_menu=False,
    )


def cancel_command(game: str) -> Command:
    description = msg("Cancel your table and refund everyone")
    return Command(
        f"{game} cancel",
        description,
        lambda call: call.play("cancel"),
        [Match(game=game)],
        receipt=table_receipt,
        in_menu=False,
        only_for=msg("the host"),
    )


def kick_command(game: str) -> Command:
    options = [Player("player", msg("Who to remove"), bots=True), Match(game=game)]
    return Command(
        f"{game} kick",
        msg("Remove someone from your table"),
        _kick,
        options,
        only_for=msg("the host"),
        receipt=table_receipt,
        in_menu=False,
    )


async def _kick(call: Call) -> Card | Outcome:
    """Remove the player who is named, or else ask the host who should go."""
    assert call.command is not None
    view = await call.table_view(call["match"])
    if call["player"] or view["host"] != call.player or not is_running(view):
        return await call.play("remove", player=call["player"])
    others = [seat["addr"] for seat in view["players"] if seat["addr"] not in ("", call.player)]
    if not others:
        raise Refusal("not_seated", "alone")
    buttons = [
        Button(
            Who(player),
            call.command.name,
            {"player": f"#{player}", "match": view["id"]},
            replaces=True,
            once=call.token,
        )
        for player in others
    ]
    return Card([msg("Who should go? They get their stake back.")], buttons=rows(buttons, 2)).about(view)
