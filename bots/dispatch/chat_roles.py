"""What an adapter tells of a chat's roles, and which of them the bot may give."""

from collections.abc import Collection, Mapping
from typing import Protocol

from core.frozen import frozen
from core.roles.holdings import Fault
from core.store.directory import Place


@frozen
class ChatRole:
    name: str
    rank: int  # A higher role's is greater.
    unfit: Fault = ""  # Why nobody should get it from the bot.
    obstacle: Fault = ""  # Why the bot can neither give nor take it.


@frozen
class ChatRoles:
    roles: Mapping[str, ChatRole]
    owner: str  # An account.

    def highest(self, held: Collection[str]) -> str:
        """The highest of these roles, or else the one that everyone has."""
        known = [role for role in held if role in self.roles]
        rank = {role: each.rank for role, each in self.roles.items()}
        return max(known, key=rank.__getitem__) if known else min(rank, key=rank.__getitem__)

    def fault(self, role: str, ceiling: str, organiser_role: str) -> Fault:
        """Why this role cannot be given for a manager whose highest role is `ceiling`, if it cannot."""
        if (found := self.roles.get(role)) is None:
            return "deleted"
        if found.unfit or role == organiser_role:
            return found.unfit or "organiser"
        if ceiling and (ceiling not in self.roles or found.rank >= self.roles[ceiling].rank):
            return "above_manager"
        return found.obstacle


class RoleKeeper(Protocol):
    """An adapter's way with roles. Its methods raise `PlatformError` only for what may pass."""

    async def roles(self, place: Place) -> ChatRoles | None:
        """None if the bot is not in the chat."""

    async def held_by(self, place: Place, account: str) -> Collection[str] | None:
        """None if they are not in the chat."""

    async def change(self, place: Place, account: str, role: str, *, give: bool) -> Fault:
        """Give or take a role. It is harmless when repeated."""
