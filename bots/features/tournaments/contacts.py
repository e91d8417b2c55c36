"""What a tournament must know of someone who enters: their ratings, their chat and how to reach them."""

from bots.dispatch.call import Call
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal
from core.store.reads import LastSeen
from core.store.writes import OpenPrivateChannel
from core.tournaments.moves import Join


async def own_details(call: Call) -> Join:
    direct, platform = await call.private_channel(), call.request.platform
    return Join(
        private="" if platform.has_threads else direct,
        direct=direct,
        chat=call.visit.chat,
        platform=platform.name,
        ratings=(await call.member())["ratings"],
    )


async def details_of(call: Call, player: str) -> Join:
    """Those of someone whom an organiser enters, by the chat that they last played in."""
    if player in call.barred:
        raise Refusal("not_allowed", "other_barred", player=player)
    member = await call.services.member_view(call.hall, player)
    seen = await call.read(LastSeen(call.hall, player))
    if member is None or seen is None:
        raise Refusal("bad_option", "must_play_first")
    person, chat = seen
    fresh = call.services.entropy.id(CHANNEL_ID_LENGTH)
    direct = await call.services.store.run(OpenPrivateChannel(person, call.hall, fresh))
    # Only this platform's abilities are known here, and a private copy works on any.
    has_room = person.platform == call.request.platform.name and call.request.platform.has_threads
    return Join(
        private="" if has_room else direct,
        direct=direct,
        chat=chat,
        platform=person.platform,
        ratings=member["ratings"],
    )
