"""What happens to a member when their hall joins another, or they are linked or erased.

Their wallet is *closed*: it names an heir, another account, to which every chip that reaches it is passed on.
Their record goes to the heir's member, once.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NotRequired, TypedDict

from pydantic import TypeAdapter

from core.frozen import replace
from core.halls.bars import Succession
from core.halls.house import PassOn
from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import Context, Data, Due, Move, Ref, Step
from core.machines.refusals import Refusal
from core.players.careers import added
from core.players.heirs import Heir, MemberClosed
from core.players.state import HOSTING, Member, member_ref
from core.store.directory_changes import HandedOver
from core.store.reads import ClosedAccount

_adapter: Callable[[Any], TypeAdapter[Member]] = cache(TypeAdapter)
_CALLED_IN_CHANNEL = {"notify": "channel", "private_channel": ""}  # A private channel is one hall's.


class Leaving(TypedDict):
    """What a hall must know of a player who is linked away or erased."""

    hall: str
    named: bool  # As barred, or as its treasurer.
    entries: int
    marks: NotRequired[list[str]]  # For a bar to wait on.


class HandOver(PassOn):
    player: str
    idle_after: NotRequired[int]  # It is refused if they have a seat, or have since entered a tournament.
    private_channel: NotRequired[str]  # In the heir's hall.


class Inherit(TypedDict):
    standing: Data  # The other member's state.


def retirement(player: str, heir: str | None, halls: Sequence[Leaving]) -> list[Due]:
    """The moves that pass a player's standing to `heir`, or to nobody, in each of `halls`."""
    sends = []
    for each in halls:
        hall = each["hall"]
        args = HandOver(
            heir=ledger.wallet(hall, heir) if heir else ledger.mint(hall), amount=0, player=player
        )
        if heir:  # One person must never hold two seats.
            args["idle_after"] = each["entries"]
        sends.append(
            Due(Move("bequeath", args=args, creates="member"), to=member_ref(hall, player), hall=hall)
        )
        if each["named"]:
            succession = Succession(player=player, heir=heir, marks=each.get("marks", []))
            sends.append(Due(Move("succeed", args=succession), to=hall_ref(hall), hall=hall))
    return sends


def handover(closed: ClosedAccount, private_channel: str | None = None) -> tuple[Ref, Move]:
    """The move that passes on what a closed account now holds, and the machine to make it on."""
    hall, owner = ledger.hall_of(closed.account), ledger.owner_of(closed.account)
    if ledger.kind_of(closed.account) == "house":
        return hall_ref(hall), Move("bequeath", args=PassOn(heir=closed.heir, amount=closed.balance))
    args = HandOver(heir=closed.heir, amount=closed.balance, player=owner)
    if private_channel:
        args["private_channel"] = private_channel
    return member_ref(hall, owner), Move("bequeath", args=args, creates="member")


def hand_over(state: Member | None, move: Move, context: Context) -> Step[Member]:
    """Pass a closed wallet's chips on to its heir and, the first time, its member's record too."""
    args = move.read(HandOver)
    member, heir = state or Member(args["player"], context.now), args["heir"]
    if "idle_after" in args and (
        args["idle_after"] != member.entries or any(not seat.endswith(HOSTING) for seat in member.seats)
    ):
        raise Refusal("already_seated", "both_playing")
    kept = replace(
        member, private_channel=args.get("private_channel", member.private_channel), seats={}, turns={}
    )
    wallet = ledger.wallet(context.hall, member.player)
    return Step(
        replace(member, heir=heir, notify="off", private_channel=""),
        transfers=ledger.passed_on(wallet, heir, args["amount"]),
        sends=[] if member.heir else _left_to(heir, _adapter(type(kept)).dump_python(kept, mode="json")),
        directory_changes=[HandedOver(wallet)],
        facts=[] if member.heir else [MemberClosed(context.hall, member.player, _member_behind(heir))],
    )


def take_over(member: Member | None, move: Move, kind: type[Member]) -> Step[Member]:
    """Merge a closed wallet's member into this one.

    Counts add up. Of two ratings in one game the surer stays, and of two waits for /daily the longer.
    `kind` is this version's state; a version that adds fields merges those itself.
    """
    record = move.read(Inherit)["standing"]
    other = _adapter(kind).validate_python(record)
    if member is None:
        return Step(other)
    if member.heir:
        return Step(member, sends=_left_to(member.heir, record | _CALLED_IN_CHANNEL))
    surer = [game for game, own in member.ratings.items() if own.sigma <= other.ratings.get(game, own).sigma]
    called = other if member.notify == "channel" else member
    merged = replace(
        member,
        since=min(member.since, other.since),
        daily_at=max(member.daily_at, other.daily_at),
        streak=member.streak.merged(other.streak),
        points=added(member.points, other.points),
        played=added(member.played, other.played),
        ratings=other.ratings | {game: member.ratings[game] for game in surer},
        career=member.career.merged(other.career, surer),
        absences=(*member.absences, *other.absences),
        notify=called.notify,
        private_channel=called.private_channel,
    )
    return Step(merged)


def _member_behind(account: str) -> Heir | None:
    is_wallet = ledger.kind_of(account) == "wallet"
    return Heir(hall=ledger.hall_of(account), player=ledger.owner_of(account)) if is_wallet else None


def _left_to(heir: str, record: Data) -> list[Due]:
    if ledger.kind_of(heir) != "wallet":
        return []
    hall, player = ledger.hall_of(heir), ledger.owner_of(heir)
    move = Move("inherit", args=Inherit(standing=record | {"player": player}), creates="member")
    return [Due(move, to=member_ref(hall, player), hall=hall)]
