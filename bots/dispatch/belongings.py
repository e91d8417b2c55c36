"""Goes through a player's halls and every feature, for linking and erasing."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.feature import Belongings, Features, Membership
from core.players.closed_accounts import Leaving
from core.store.reads import PersonalDataOf


async def memberships(call: Call, player: str) -> list[Membership]:
    """Read these before asking any feature, so that a member's count of entries is never the newer."""
    halls = (await call.read(PersonalDataOf(player))).halls
    return [
        Membership(hall, player, await call.services.member_view(hall, player, own=True)) for hall in halls
    ]


async def belongings(call: Call, halls: Sequence[Membership]) -> Belongings:
    """All that the player has going, in every feature."""
    found = [
        await each.belongings(call, hall)
        for hall in halls
        for each in call.services[Features]
        if each.belongings
    ]
    return Belongings(
        sum(each.places for each in found),
        any(each.is_busy for each in found),
        sum(each.would_close for each in found),
    )


async def leaving(call: Call, membership: Membership, marks: Sequence[str] = ()) -> Leaving:
    """What their hall must know as they go. A bar on them will wait on these `marks`."""
    hall, player = await call.services.hall_view(membership.hall), membership.player
    return Leaving(
        hall=membership.hall,
        named=player in (hall["treasurer"], *hall["barred"]),
        entries=membership.member["entries"] if membership.member else 0,
        marks=list(marks) if player in hall["barred"] else [],
    )
