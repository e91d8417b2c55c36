"""Does what a role's notice asks, and reports to its machine."""

from contextlib import suppress

from bots.dispatch.call import Call
from bots.dispatch.feature import Membership
from bots.dispatch.notices import Destination
from bots.dispatch.sending import Unavailable
from bots.dispatch.services import Services
from core.machines.machine import Due, Move, Ref, typed
from core.machines.refusals import Refusal
from core.roles.holdings import ROLES, Fault, HoldingView, Report, RolesView, Turn
from core.store.reads import AccountsOf, Notes, Places, PlayersNow, QueuedNotice
from core.store.writes import PutNotes


async def holdings(services: Services, hall: str, player: str) -> dict[str, HoldingView]:
    view = await services.engine.view(hall, ROLES.ref(hall, player))
    return typed(RolesView, view)["roles"] if view else {}


async def carry_out(to: Destination, notice: QueuedNotice) -> None:
    assert notice.event is not None
    services, turn = to.services, notice.event.read(Turn)
    stored = await services.store.load(notice.ref)
    assert stored is not None
    hall, player = stored.hall, ROLES.owner(notice.ref)  # After a pairing, the channel is the old hall's.
    holding = (await holdings(services, hall, player)).get(turn["key"])
    if holding and holding["task"] and holding["turn"] == turn["turn"]:
        account = await _account(to, hall, notice.ref)
        fault = await _do(to, hall, holding, account) if account else "absent"
        with suppress(Refusal):  # Another task has taken this one's place.
            await services.engine.submit(hall, notice.ref, Move("report", args=Report(**turn, fault=fault)))
    if not await holdings(services, hall, player):
        await services.store.run(PutNotes({_note(notice.ref, to.channel.place.platform): None}))


async def _do(to: Destination, hall: str, holding: HoldingView, account: str) -> Fault:
    place, offer = to.channel.place, holding["offer"]
    keeper, role = to.services.role_keepers.get(place.platform), offer["role"]
    if keeper is None:
        raise Unavailable("its roles cannot be reached yet")
    held = await keeper.held_by(place, account)
    if held is not None and holding["task"] == "take" and role not in held:
        return ""
    if held is None or (chat := await keeper.roles(place)) is None:
        return "absent"
    if holding["task"] == "take":
        obstacle = chat.roles[role].obstacle if role in chat.roles else "deleted"
        return obstacle or await keeper.change(place, account, role, give=False)
    settings = await to.services.settings_of(hall, offer["chat"])
    if holding["task"] == "check" and role in held:
        return "held"
    if fault := chat.fault(role, offer["ceiling"], settings.organiser_role):
        return fault
    return await keeper.change(place, account, role, give=True) if holding["task"] == "give" else ""


async def _account(to: Destination, hall: str, ref: Ref) -> str | None:
    services, platform = to.services, to.channel.place.platform
    for player in (await services.store.read(PlayersNow(hall, [ROLES.owner(ref)]))).values():
        for person in await services.store.read(AccountsOf(player)):
            if person.platform == platform:
                return person.id
    key = _note(ref, platform)
    kept = (await services.store.read(Notes(key))).get(key)
    return services.vault.unpack(kept, key).decode() if kept else None


async def keep_accounts(call: Call, member: Membership) -> list[Due]:
    """Erasure removes a person's chat ids at once, but one is needed until their roles are taken back."""
    held = await holdings(call.services, member.hall, member.player)
    if held:
        places = await call.read(Places([each["offer"]["channel"] for each in held.values()]))
        ref, platforms = ROLES.ref(member.hall, member.player), {each.platform for each in places.values()}
        accounts = await call.read(AccountsOf(member.player))
        ids = {_note(ref, each.platform): each.id for each in accounts if each.platform in platforms}
        sealed = {key: call.services.vault.pack(account.encode(), key) for key, account in ids.items()}
        await call.services.store.run(PutNotes(sealed))
    return []


def _note(ref: Ref, platform: str) -> str:
    return f"erased_account.{ref}.{platform}"
