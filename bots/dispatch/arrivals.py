"""Turns a chat account in a chat into a player in a hall, with a wallet."""

from contextlib import suppress

from bots.dispatch.call import Call
from bots.dispatch.closed_accounts import pass_on_closed_accounts
from bots.dispatch.feature import Arrival, Features
from bots.dispatch.requests import Request, Role
from bots.dispatch.services import Services
from core.halls.bars import Return
from core.halls.settings import HallSettings
from core.halls.state import HallView, hall_ref
from core.machines import ledger
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.players.state import member_ref
from core.players.wallets import OpenWallet
from core.store.directory import NO_HALL, Person, Place, Visit
from core.store.reads import AccountsOf, HomeChannel, PlayerOf, Recognise, Tombstones
from core.store.writes import Enrol


async def arrive(services: Services, request: Request) -> Call:
    """A call in the requester's hall; from a private chat of someone who is in none, a call in `NO_HALL`."""
    call = Call(services, request, Visit("", NO_HALL, ""), request.place, HallSettings())
    if call.place is None:
        home = await services.store.read(HomeChannel(request.person, request.channel))
        call.place = home.place if home else None
        if call.place is None or await call.role() is Role.OUTSIDER:
            return call
    now = int(services.clock.now())
    known = request.signed_in or await services.store.read(Recognise(request.person, call.place, now))
    call.visit = known or await _enrol(services, request.person, call.place, acting=True)
    if known is None:
        await _open_wallet(call, call.player)
    hall = await _hall_knowing(call, call.player)
    call.settings = HallSettings.of(hall, call.visit.chat)
    call.treasurer, call.barred, call.is_resetting = hall["treasurer"], hall["barred"], hall["resetting"]
    return call


async def arrive_unrecorded(services: Services, request: Request) -> Call:
    """A call in no hall that stores nothing. Its player is "" if the account is not known."""
    player = await services.store.read(PlayerOf(request.person))
    settings = HallSettings(language=await services.language_at(request.place))
    return Call(services, request, Visit(player or "", NO_HALL, ""), None, settings)


async def introduce(call: Call, person: Person) -> str:
    """The player behind a mentioned account, who need not have played yet."""
    assert call.place is not None
    # Someone else's mention must not bring back the name of a person who had it erased.
    erased = await call.read(Tombstones([call.services.vault.mark(person.account)]))
    if erased and await call.read(PlayerOf(person)) is None:
        raise Refusal("bad_option", "must_play_first")
    visit = await _enrol(call.services, person, call.place, acting=False)
    await _open_wallet(call, visit.player)
    await _hall_knowing(call, visit.player)
    return visit.player


async def _enrol(services: Services, person: Person, place: Place, *, acting: bool) -> Visit:
    ids = services.entropy
    fresh = Visit(ids.id(), ids.id(), ids.id(CHANNEL_ID_LENGTH))
    return await services.store.run(Enrol(person, place, int(services.clock.now()), fresh, acting))


async def _marks(call: Call, player: str) -> list[str]:
    return [call.services.vault.mark(each.account) for each in await call.read(AccountsOf(player))]


async def _hall_knowing(call: Call, player: str) -> HallView:
    """The hall, once any bar that has waited for this player since an erasure is back on them."""
    hall = await call.services.hall_view(call.hall)
    if not hall["barredMarks"]:
        return hall
    if marks := [each for each in await _marks(call, player) if each in hall["barredMarks"]]:
        returned = Move("returned", args=Return(player=player, marks=marks))
        await call.services.engine.submit(call.hall, hall_ref(call.hall), returned)
        return await call.services.hall_view(call.hall)
    return hall


async def _open_wallet(call: Call, player: str) -> None:
    """Tell the features of an arrival, and then open a wallet if there is none."""
    services, ref = call.services, member_ref(call.hall, player)
    marks, starting = await _marks(call, player), None
    if not await services.store.load(ref):
        # A wallet that is on its way from a paired hall takes the place of a new one.
        await pass_on_closed_accounts(services, heir=ledger.wallet(call.hall, player))
        if not await services.store.load(ref):
            starting = (await services.settings_of(call.hall)).starting_chips
    arrival = Arrival(player, marks, starting)
    is_replaced = any(
        [await each.on_arrival(call, arrival) for each in services[Features] if each.on_arrival]
    )
    if starting is None:
        return
    args = OpenWallet(player=player, amount=0 if is_replaced else starting)
    if waits := [each.daily_at for each in await call.read(Tombstones(marks)) if each.hall == call.hall]:
        args = OpenWallet(player=player, amount=0, daily_at=max(waits))
    with suppress(Refusal):  # It has been opened in the meantime.
        await services.engine.submit(call.hall, ref, Move("open", player, args, creates="member"))
