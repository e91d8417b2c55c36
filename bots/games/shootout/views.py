"""Where Shootout's commands get a match's view, with its type."""

from bots.api import Call, typed
from core.games.shootout.views import DuelView, PotView, ShootoutView


async def shootout_view(call: Call, match: str) -> ShootoutView:
    view = await call.match_view(match)
    duel = typed(DuelView, view)
    return duel if duel["mode"] == "duel" else typed(PotView, view)
