"""What a player has going in each of their halls, which linking and erasing must both see to."""

from bots.dispatch.call import Call
from core.machines.machine import Data
from core.players.member import HOSTING, member_ref
from core.store.reads import Listed, PersonalDataOf
from core.tournaments.cup import tournament_ref

MOST_CUPS = 1000


async def belongings(call: Call, player: str) -> list[Data]:
    """As `core.players.closed_accounts.retirement` and the erasure machine take them."""
    return [await _in_hall(call, hall, player) for hall in (await call.read(PersonalDataOf(player))).halls]


async def _in_hall(call: Call, hall: str, player: str) -> Data:
    engine = call.services.engine
    # The member comes first, so that its count of entries is never newer than the tournaments.
    member = await engine.view(hall, member_ref(hall, player), player) or {}
    standing = await call.services.hall_view(hall)
    entered, organised = [], []
    for ref in await call.read(Listed(hall, ["cups"], limit=MOST_CUPS)):
        cup = await engine.view(hall, tournament_ref(ref.id)) or {}
        entered += [ref.id for each in cup["entrants"] if each["addr"] == player]
        organised += [ref.id] if cup["organiser"] == player else []
    seats = member.get("seats", ())
    return {
        "hall": hall,
        "barred": player in standing["barred"],
        "named": player in (standing["treasurer"], *standing["barred"]),
        "entries": member.get("entries", 0),
        "daily_at": member.get("dailyAt", 0),
        "matches": list(dict.fromkeys(seat.removesuffix(HOSTING) for seat in seats)),
        "pots": [seat.removesuffix(HOSTING) for seat in seats if seat.endswith(HOSTING)],
        "tournaments": entered,
        "organised": organised,
        "busy": bool(entered) or any(not seat.endswith(HOSTING) for seat in seats),
    }
