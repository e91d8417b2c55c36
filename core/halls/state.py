"""A hall's state, and what may be seen of it."""

from dataclasses import field

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines.machine import Data, Ref, View, typed


def hall_ref(hall: str) -> Ref:
    return Ref("hall", hall)


class Guest(TypedDict):
    platform: str
    since: int


@frozen
class Hall:
    """One community's own record.

    `settings` holds only what a manager has set, so the rest follow the defaults. `chats` has each chat's own
    settings, and `guests` the chats that have joined the one that founded it. `barred_marks` are the keyed
    hashes of chat accounts that were erased while barred. `bar_ends` has the end of each timed bar, by
    player or by mark.
    """

    settings: Data = field(default_factory=dict)
    treasurer: str | None = None
    barred: tuple[str, ...] = ()
    chats: dict[str, Data] = field(default_factory=dict)
    guests: dict[str, Guest] = field(default_factory=dict)
    has_joined: bool = False  # Another hall has taken its place.
    barred_marks: tuple[str, ...] = ()
    bar_ends: dict[str, int] = field(default_factory=dict)
    is_resetting: bool = False  # Every wallet is being reset, and play waits for that.


class HallView(TypedDict):
    settings: Data
    treasurer: str | None
    barred: list[str]
    barredMarks: list[str]
    barEnds: dict[str, int]
    resetting: bool
    chats: dict[str, Data]
    guests: dict[str, Guest]


def hall_view(hall: Hall) -> HallView:
    return HallView(
        settings=hall.settings,
        treasurer=hall.treasurer,
        barred=list(hall.barred),
        barredMarks=list(hall.barred_marks),
        barEnds=hall.bar_ends,
        resetting=hall.is_resetting,
        chats=hall.chats,
        guests=hall.guests,
    )


def viewed(view: View | None) -> HallView:
    """A hall's view as the engine gives it.

    A hall has no machine until its welcome or a manager's first act.
    """
    return typed(HallView, view) if view else hall_view(Hall())


class ManagersAct(TypedDict):
    """What every manager's or treasurer's move also carries: where it was made, and whether they manage
    that chat.
    """

    channel: str
    chat: str
    manager: bool


class AboutPlayer(TypedDict):
    player: str
