"""A player's standing in one hall: their wallet's history, the seats they hold and their points."""

from dataclasses import dataclass, field, replace

from core import ledger
from core.halls import DAY
from core.machine import Context, Event, Listing, Machine, Move, Notice, Ref, Step, View
from core.refusals import Refusal, whole_number


def member_ref(hall: str, player: str) -> Ref:
    return Ref("member", f"{hall}.{player}")


@dataclass(frozen=True, slots=True)
class Member:
    """`seats` maps each running match to its game, or to "" where it does not bar another table."""

    player: str
    since: int
    daily_at: int = 0
    seats: dict[str, str] = field(default_factory=dict)
    points: dict[str, int] = field(default_factory=dict)


class MemberMachine(Machine[Member]):
    name = "member"
    state_type = Member

    def apply(self, state: Member | None, move: Move, context: Context) -> Step[Member]:
        if state is None:
            return _open(move, context)
        match move.name:
            case "open":
                raise Refusal("already_member")
            case "daily":
                return _daily(state, move.args["amount"], context)
            case "give":
                return _give(state, move, context)
            case "sit":
                return _sit(state, move.args["match"], move.args["only"], move.args["limit"])
            case "stand":
                return _stand(state, move.args["match"], move.args["game"], move.args["points"])
        raise Refusal("unknown_command")

    def view(self, state: Member, viewer: str | None) -> View:
        return {"addr": state.player, "since": state.since, "dailyAt": state.daily_at, "points": state.points}

    def listings(self, state: Member) -> list[Listing]:
        return [Listing("points", game, points) for game, points in state.points.items()]


def _open(move: Move, context: Context) -> Step[Member]:
    player = move.args["player"]
    start = _minted(player, move.args["amount"], "start", context)
    return Step(Member(player, since=context.now), [Event("opened")], start)


def _daily(member: Member, amount: int, context: Context) -> Step[Member]:
    if amount == 0:
        raise Refusal("not_allowed", "daily_off")
    if context.now < member.daily_at:
        raise Refusal("too_early", "daily", at=member.daily_at)
    paid = _minted(member.player, amount, "daily", context)
    return Step(replace(member, daily_at=context.now + DAY), [Event("daily", {"amount": amount})], paid)


def _minted(player: str, amount: int, reason: str, context: Context) -> list[ledger.Transfer]:
    return ledger.transfer(ledger.mint(context.hall), ledger.wallet(context.hall, player), amount, reason)


def _give(member: Member, move: Move, context: Context) -> Step[Member]:
    amount = whole_number("amount", move.args["amount"], 1, ledger.MAX_AMOUNT)
    receiver, allowed_at = move.args["player"], member.since + move.args["wait"]
    if receiver == member.player:
        raise Refusal("bad_option", "self_gift")
    if context.now < allowed_at:
        raise Refusal("too_early", "new_wallet", at=allowed_at)
    source, target = ledger.wallet(context.hall, member.player), ledger.wallet(context.hall, receiver)
    event = Event("gave", {"by": member.player, "player": receiver, "amount": amount})
    gift = ledger.Transfer(source, target, amount, "gift")
    return Step(member, [event], [gift], notices=[Notice(move.args["channel"], event)])


def _sit(member: Member, match: str, only: str, limit: int | None) -> Step[Member]:
    for other, game in member.seats.items():
        if only and game == only:
            raise Refusal("already_seated", "elsewhere", match=other)
    if limit is not None and len(member.seats) >= limit:
        raise Refusal("not_allowed", "too_many_matches", most=limit)
    return Step(replace(member, seats={**member.seats, match: only}))


def _stand(member: Member, match: str, game: str, points: int) -> Step[Member]:
    seats = {other: only for other, only in member.seats.items() if other != match}
    totals = {**member.points, game: member.points.get(game, 0) + points} if points else member.points
    return Step(replace(member, seats=seats, points=totals))
