"""One role that a member has, or is owed, and the words in which its steps are asked for and reported."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines.machine import Fact
from core.players.heirs import PerMember

ROLES = PerMember("roles")
FOR_GOOD = 2**40  # As the time until which something is paid for.
# Whether they had it already is put on record before it is given, or a crash would make ours look theirs.
Task: TypeAlias = Literal["check", "give", "take"]
# Why a role cannot be given or taken. "" is for a task that went well.
Fault: TypeAlias = Literal[
    "",
    "held",  # They had it before.
    "absent",  # They are not in the chat, or the bot no longer is.
    "deleted",
    "managed",  # It is everyone's, or an integration's.
    "moderates",
    "organiser",
    "above_manager",
    "no_permission",
    "above_bot",
    "no_answer",
]


class Offer(TypedDict):
    """A role that a manager has let the bot give."""

    chat: str
    channel: str  # The chat's queue for changes of roles.
    role: str
    ceiling: str  # The manager's own highest role, or "" for the chat's owner.


def key_of(offer: Offer) -> str:
    return f"{offer['chat']}/{offer['role']}"


class Order(TypedDict):
    """A purchase. Its price is held in escrow until the role is given."""

    item: str
    name: str
    price: int
    lasts: int  # Seconds, or 0 for good.


class Claim(TypedDict):
    """Asks for a role, for an `order` or for the champion of a `season`. Faults are told in `channel`."""

    offer: Offer
    channel: str
    order: Order | None
    season: int


class Uncrown(TypedDict):
    key: str
    season: int


class Turn(TypedDict):
    """Names one asking of a task, so that a late or repeated answer changes nothing."""

    key: str
    turn: int


class Report(Turn):
    fault: Fault


class Failed(TypedDict):
    """The event of a role that could not be given or taken."""

    player: str
    role: str
    task: Task
    fault: Fault
    name: str  # The item's, if they were refunded.
    refund: int


@dataclass(frozen=True)
class OrderRefunded(Fact):
    hall: str
    item: str


@frozen
class Holding:
    """`is_ours` once the bot has found that they did not have the role, and so may take it."""

    offer: Offer
    channel: str
    order: Order | None = None
    until: int = 0  # What has been paid for.
    season: int = 0  # The one whose champion they are.
    is_ours: bool = False
    task: Task | None = None
    turn: int = 0
    tries: int = 0

    @property
    def is_wanted(self) -> bool:
        return bool(self.order or self.until or self.season)


class HoldingView(TypedDict):
    offer: Offer
    until: int
    season: int
    task: Task | None
    turn: int


class RolesView(TypedDict):
    roles: dict[str, HoldingView]  # By `key_of` its offer.


def extended(until: int, lasts: int, now: int) -> int:
    """Until when something is paid for, once more of it has been bought."""
    return min(max(until, now) + lasts, FOR_GOOD) if lasts else FOR_GOOD
