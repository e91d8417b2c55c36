"""A member's own chips: the starting balance, daily chips and gifts."""

from typing import NotRequired, TypedDict

from core.frozen import replace
from core.halls.house import Paid
from core.halls.settings import DAY
from core.machines import ledger
from core.machines.machine import Context, Event, Move, Notice, Step
from core.machines.refusals import Refusal, whole_number
from core.players.state import Member, require_active
from core.players.streaks import BONUS_DAYS, Collected


class OpenWallet(TypedDict):
    player: str
    amount: int
    daily_at: NotRequired[int]  # For someone who is back after erasure.


class Daily(TypedDict):
    """Journals from before there were streaks have only the amount."""

    amount: int
    day: NotRequired[int]  # The date in the hall's zone, as an ordinal.
    midnight: NotRequired[int]  # When that ends.
    bonus: NotRequired[int]  # For each day of a streak.


class DailyPaid(TypedDict):
    amount: int  # With the bonus.
    bonus: NotRequired[int]
    streak: NotRequired[int]
    day: NotRequired[int]


class Give(TypedDict):
    player: str
    amount: int
    wait: int  # How old a wallet must be.
    channel: str


def open_wallet(move: Move, context: Context) -> Step[Member]:
    args = move.read(OpenWallet)
    member = Member(args["player"], since=context.now, daily_at=args.get("daily_at", 0))
    return Step(member, [Event("opened")], _minted(member, args["amount"], "start", context))


def daily(member: Member, move: Move, context: Context) -> Step[Member]:
    require_active(member)
    args = move.read(Daily)
    amount = args["amount"]
    if amount == 0:
        raise Refusal("not_allowed", "daily_off")
    if context.now < member.daily_at:
        raise Refusal("too_early", "daily", at=member.daily_at)
    if "day" not in args:
        paid = _minted(member, amount, "daily", context)
        member = replace(member, daily_at=context.now + DAY)
        return Step(member, [Event("daily", DailyPaid(amount=amount))], paid)
    streak = member.streak.after(args["day"])
    bonus = args["bonus"] * min(streak.days, BONUS_DAYS)
    return Step(
        replace(member, daily_at=min(args["midnight"], context.now + DAY), streak=streak),
        [Event("daily", DailyPaid(amount=amount + bonus, bonus=bonus, streak=streak.days, day=args["day"]))],
        _minted(member, amount + bonus, "daily", context),
        facts=[Collected(context.hall, member.player, streak)],
    )


def give(member: Member, move: Move, context: Context) -> Step[Member]:
    require_active(member)
    args = move.read(Give)
    amount = whole_number("amount", args["amount"], 1, ledger.MAX_AMOUNT)
    receiver, allowed_at = args["player"], member.since + args["wait"]
    if receiver == member.player:
        raise Refusal("bad_option", "self_gift")
    if context.now < allowed_at:
        raise Refusal("too_early", "new_wallet", at=allowed_at)
    source, target = ledger.wallet(context.hall, member.player), ledger.wallet(context.hall, receiver)
    event = Event("gave", Paid(by=member.player, player=receiver, amount=amount))
    gift = ledger.Transfer(source, target, amount, "gift")
    return Step(member, [event], [gift], notices=[Notice(args["channel"], event, reach="table")])


def _minted(member: Member, amount: int, reason: str, context: Context) -> list[ledger.Transfer]:
    return ledger.transfer(
        ledger.mint(context.hall), ledger.wallet(context.hall, member.player), amount, reason
    )
