"""Lets a feature's own machine for each member follow them when they are linked, paired or erased."""

from collections.abc import Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines.machine import Due, Fact, Fields, Move, Ref, Subscription, View

BEQUEATH, INHERIT = "bequeath", "inherit"


class Heir(TypedDict):
    hall: str
    player: str


class Bequeath(TypedDict):
    heir: Heir | None  # None after an erasure.


@dataclass(frozen=True)
class MemberClosed(Fact):
    """A member has passed on their record. It is told once."""

    hall: str
    player: str
    heir: Heir | None


@frozen
class PerMember:
    """Addresses a `kind` of machine of which each member may have one. Its first move creates it."""

    kind: str

    def ref(self, hall: str, player: str) -> Ref:
        return Ref(self.kind, f"{hall}.{player}")

    def owner(self, ref: Ref) -> str:
        return ref.id.partition(".")[2]

    def send(self, hall: str, player: str, name: str, args: Fields) -> Due:
        return Due(Move(name, args=args, creates=self.kind), to=self.ref(hall, player), hall=hall)

    def to_heir(self, heir: Heir | None, name: str, args: Fields) -> list[Due]:
        """Pass a move on. A second `BEQUEATH` is dropped, or it would close the heir too."""
        return [self.send(heir["hall"], heir["player"], name, args)] if heir and name != BEQUEATH else []

    def following_members(self) -> Subscription[MemberClosed]:
        """Has a closed member's machine, if they have one, take the move `BEQUEATH`."""

        def react(closed: MemberClosed, views: Sequence[View | None]) -> list[Due]:
            args = Bequeath(heir=closed.heir)
            return [self.send(closed.hall, closed.player, BEQUEATH, args)] if views[0] else []

        return Subscription(MemberClosed, react, lambda closed: [self.ref(closed.hall, closed.player)])
