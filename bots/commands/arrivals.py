"""Turns a chat account in a chat into a player in a hall, with a wallet."""

from contextlib import suppress

from bots.commands.call import Call
from bots.commands.requests import Request, Role
from bots.services import Services
from core.chores import Enrol
from core.directory import Person, Place, Visit
from core.halls import HallSettings, hall_ref
from core.ids import CHANNEL_ID_LENGTH
from core.machine import Move
from core.members import member_ref
from core.queries import HomeChannel, Recognise
from core.refusals import Refusal

NOWHERE = Visit(player="", hall="", channel="")


async def arrive(services: Services, request: Request) -> Call:
    """A call in the requester's hall; from a private chat of someone who is in none, a call `NOWHERE`."""
    call = Call(services, request, NOWHERE, request.place, HallSettings())
    if call.place is None:
        home = await services.store.read(HomeChannel(request.person, request.channel))
        call.place = home.place if home else None
        if call.place is None or await call.role() is Role.OUTSIDER:
            return call
    known = await services.store.read(Recognise(request.person, call.place, int(services.clock.now())))
    call.visit = known or await _enrol(services, request.person, call.place, acting=True)
    hall = await services.engine.view(call.hall, hall_ref(call.hall))
    if hall:
        call.settings, call.treasurer, call.barred = HallSettings.of(hall), hall["treasurer"], hall["barred"]
    await _open_wallet(call, call.player)
    return call


async def introduce(call: Call, person: Person) -> str:
    """The player behind a mentioned account, who need not have played yet."""
    assert call.place is not None
    visit = await _enrol(call.services, person, call.place, acting=False)
    await _open_wallet(call, visit.player)
    return visit.player


async def _enrol(services: Services, person: Person, place: Place, *, acting: bool) -> Visit:
    ids = services.entropy
    fresh = Visit(ids.id(), ids.id(), ids.id(CHANNEL_ID_LENGTH))
    return await services.store.run(Enrol(person, place, int(services.clock.now()), fresh, acting))


async def _open_wallet(call: Call, player: str) -> None:
    ref = member_ref(call.hall, player)
    if await call.services.store.load(ref) is None:
        move = Move(
            "open", player, {"player": player, "amount": call.settings.starting_chips}, creates="member"
        )
        with suppress(Refusal):  # Another of their requests got there first.
            await call.services.engine.submit(call.hall, ref, move)
