"""How a manager names a role for the bot to give, and why one may be refused."""

from collections.abc import Mapping
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.chat_roles import ChatRoles
from bots.dispatch.options import RoleId
from bots.dispatch.sending import PlatformError
from bots.presentation.text import Text, msg
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal
from core.roles.holdings import Fault, Offer
from core.store.directory import name_key
from core.store.writes import OpenRolesChannel

NO_ROLE = "none"
FAULTS: Mapping[Fault, Text] = {
    "held": msg("They have that role already."),
    "absent": msg("They are not in this server."),
    "deleted": msg("This server has no such role."),
    "managed": msg("That role is everyone's, or belongs to a bot or to boosters."),
    "moderates": msg("That role can moderate or manage the server."),
    "organiser": msg("That role is the organisers'."),
    "above_manager": msg("That role is not below the highest role of the manager who chose it."),
    "no_permission": msg("I lack Manage Roles. A manager can add it to my role, in the server's settings."),
    "above_bot": msg("That role is not below mine. A manager can move mine up, in the server's settings."),
    "no_answer": msg("The platform did not answer."),
}


@dataclass(frozen=True)
class RoleToGive(RoleId):
    """A role's mention, id or name, or `none`. A form has no way to mention one."""

    runs_on = True

    async def read(self, text: str, call: Call) -> str:
        try:
            return await super().read(text, call)
        except Refusal:
            roles, wanted = (await _roles(call)).roles, name_key(text.removeprefix("@"))
            found = [role for role, each in roles.items() if name_key(each.name) == wanted]
            if len(found) != 1:
                raise
            return found[0]


async def offer_of(call: Call, role: str) -> Offer:
    """The caller's leave for the bot to give this role, unless it may not be given."""
    assert call.place is not None
    chat = await _roles(call)
    ceiling = "" if chat.owner == call.request.person.id else chat.highest(call.request.roles)
    if fault := chat.fault(role, ceiling, call.settings.organiser_role):
        raise Refusal("not_allowed", "role", fault=fault)
    fresh = call.services.entropy.id(CHANNEL_ID_LENGTH)
    channel = await call.services.store.run(OpenRolesChannel(call.place, call.hall, fresh))
    return Offer(chat=call.visit.chat, channel=channel, role=role, ceiling=ceiling)


async def _roles(call: Call) -> ChatRoles:
    assert call.place is not None
    if not call.request.platform.has_roles:
        raise Refusal("not_allowed", "no_roles")
    keeper = call.services.role_keepers.get(call.place.platform)
    try:
        chat = await keeper.roles(call.place) if keeper else None
    except PlatformError:
        chat = None
    if chat is None:
        raise Refusal("not_allowed", "role", fault="no_answer")
    return chat
