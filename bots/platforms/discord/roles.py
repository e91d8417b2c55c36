"""Reads, gives and takes a server's roles. It asks afresh, since the server may be another worker's."""

from collections.abc import Collection, Sequence
from typing import Any

import discord
from discord.http import HTTPClient

from bots.dispatch.chat_roles import ChatRole, ChatRoles
from bots.dispatch.sending import Rejected, Unavailable, Unreachable
from bots.platforms.discord.failures import NotPermitted, translated
from core.roles.holdings import Fault
from core.store.directory import Place

MODERATING = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True,
    manage_events=True,
    mention_everyone=True,
    view_audit_log=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
)
MAY_GIVE = discord.Permissions(manage_roles=True, administrator=True)  # Either will do.


class DiscordRoles:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    async def roles(self, place: Place) -> ChatRoles | None:
        try:
            with translated():
                guild: Any = await self._http.get_guild(place.chat, with_counts=False)
                channels: Any = await self._http.get_all_guild_channels(place.chat)
        except Unreachable:
            return None
        assert self._client.user is not None
        own = await self.held_by(place, str(self._client.user.id))
        if own is None:
            return None
        return ChatRoles(_described(guild["roles"], channels, place.chat, own), str(guild["owner_id"]))

    async def held_by(self, place: Place, account: str) -> Collection[str] | None:
        try:
            with translated():
                member = await self._http.get_member(place.chat, account)
        except Unreachable:
            return None
        return {str(role) for role in member["roles"]}

    async def change(self, place: Place, account: str, role: str, *, give: bool) -> Fault:
        change = self._http.add_role if give else self._http.remove_role
        try:
            with translated():
                await change(place.chat, account, role, reason="Playhall")
        except (NotPermitted, Rejected):
            return "no_permission"
        except Unreachable as error:
            return "absent" if isinstance(error.__cause__, discord.NotFound) else "no_permission"
        return ""

    @property
    def _http(self) -> HTTPClient:
        if self._client.is_closed():
            raise Unavailable("the client is reconnecting")
        return self._client.http


def _described(
    roles: Sequence[Any], channels: Sequence[Any], everyone: str, own: Collection[str]
) -> dict[str, ChatRole]:
    # Of two roles at one position, the older is the higher.
    ordered = sorted(
        roles, key=lambda each: (str(each["id"]) != everyone, each["position"], -int(each["id"]))
    )
    rank = {str(each["id"]): index for index, each in enumerate(ordered)}
    allowed = {str(each["id"]): int(each["permissions"]) for each in roles}
    bots = [role for role in (everyone, *own) if role in rank]
    may_give, top = any(allowed[role] & MAY_GIVE.value for role in bots), max(rank[role] for role in bots)
    # What everyone may do is no privilege, but what a role may do in any one channel is.
    powers = {role: bits & ~allowed[everyone] for role, bits in allowed.items()}
    for overwrite in (each for channel in channels for each in channel.get("permission_overwrites", ())):
        if (role := str(overwrite["id"])) in powers:
            powers[role] |= int(overwrite["allow"])

    def described(role: str, fields: Any) -> ChatRole:
        unfit: Fault = "moderates" if powers[role] & MODERATING.value else ""
        obstacle: Fault = "above_bot" if rank[role] >= top else ""
        return ChatRole(
            fields["name"],
            rank[role],
            "managed" if role == everyone or fields.get("managed") else unfit,
            obstacle if may_give else "no_permission",
        )

    return {str(each["id"]): described(str(each["id"]), each) for each in roles}
