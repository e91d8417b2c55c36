"""Finds the matches and tournaments that hold chips which a reset must wait for."""

from bots.dispatch.call import Call
from core.frozen import frozen
from core.machines.machine import VOID, Due, Move, Ref, typed
from core.players.state import HOSTING
from core.store.resets import Escrows
from core.tournaments.moves import ByOrganiser, Drop
from core.tournaments.view import CupView

OUT = ("dropped", "no_show")


@frozen
class Hold:
    """A match or tournament with chips in it, and the move that frees them."""

    ref: Ref
    amount: int
    release: Due


async def holds_on(call: Call, player: str | None) -> list[Hold]:
    """What holds one player's chips, or anyone's."""
    held = {Ref.parse(ref): amount for ref, amount in (await call.read(Escrows(call.hall))).items()}
    member = await call.services.member_view(call.hall, player, own=True) if player else None
    tables = {seat.removesuffix(HOSTING) for seat in member["seats"]} if member else set()
    holds, rights = [], ByOrganiser(manager=True)
    for ref, amount in held.items():
        if ref.kind == "match" and (player is None or ref.id in tables):
            move = Move(VOID, call.player)
        elif ref.kind == "tournament" and player is None:
            move = Move("cancel", call.player, rights)
        elif ref.kind == "tournament" and player and await _can_win(call, ref, player):
            move = Move("drop", call.player, {**rights, **Drop(player=player)})
        else:
            continue
        holds.append(Hold(ref, amount, Due(move, to=ref)))
    return holds


async def _can_win(call: Call, cup: Ref, player: str) -> bool:
    entrants = typed(CupView, await call.view(cup) or {"entrants": []})["entrants"]
    return any(each["addr"] == player and each["status"] not in OUT for each in entrants)
