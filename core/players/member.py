"""A player's standing in one hall: their wallet's history, seats and points, and how they are called."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from pydantic import TypeAdapter

from core.halls.hall import DAY
from core.machines import ledger
from core.machines.machine import Context, Data, Due, Event, Listing, Machine, Move, Notice, Ref, Step, View
from core.machines.refusals import Refusal, whole_number
from core.players.careers import Career, added
from core.players.ratings import Rating, rated
from core.store.directory_changes import HandedOver

HOSTING = "/host"  # After a match's id, among a member's seats: a standing table of theirs.
MERIT_PER_POINT = 2**24  # Stored in listings, so a change needs a migration.


def member_ref(hall: str, player: str) -> Ref:
    return Ref("member", f"{hall}.{player}")


@dataclass(frozen=True, slots=True)
class Turn:
    """The last call to a match. From `merge_from` on, a slow one may be part of another's reminder."""

    round: int | None
    channel: str
    merge_from: int | None
    reminded: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    """`seats` maps each running match to its game, or to "" where it does not bar another table.

    `entries` counts the tournaments entered. `heir` is the account that a retired member's chips go to.
    """

    player: str
    since: int
    daily_at: int = 0
    seats: dict[str, str] = field(default_factory=dict)
    points: dict[str, int] = field(default_factory=dict)
    played: dict[str, int] = field(default_factory=dict)
    ratings: dict[str, Rating] = field(default_factory=dict)
    career: Career = field(default_factory=Career)
    notify: str = "channel"
    private_channel: str = ""
    turns: dict[str, Turn] = field(default_factory=dict)
    entries: int = 0
    heir: str | None = None


_STANDING = TypeAdapter(Member)
_CALLED_IN_CHANNEL = {"notify": "channel", "private_channel": ""}  # A private channel is one hall's.


class MemberMachine(Machine[Member]):
    name = "member"
    state_type = Member

    def apply(self, state: Member | None, move: Move, context: Context) -> Step[Member]:
        if move.name == "bequeath":
            return _bequeath(state or Member(move.args["player"], context.now), move.args, context.hall)
        if move.name == "inherit":
            return _inherit(state, move.args)
        if state is None:
            return _open(move, context)
        # A tournament's seat has no limit, and is never refused: that would undo the result that led to it.
        is_own_seat = move.name == "sit" and move.args["limit"] is not None
        if state.heir and (is_own_seat or move.name in ("daily", "give", "enter", "notify")):
            raise Refusal("try_again", "retired")
        match move.name:
            case "enter":
                return Step(replace(state, entries=state.entries + 1))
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
            case "score":
                scored = _scored(state, move.args["game"], move.args["points"], move.args["played"])
                career = state.career.with_tallies(move.args["game"], move.args["tallies"])
                return Step(replace(scored, career=career))
            case "placed":
                return Step(replace(state, career=state.career.after_cup(move.args)))
            case "rate":
                return Step(state, sends=_rate(state, move.args, context.hall))
            case "rated":
                return _rated(state, move.args)
            case "notify":
                changed = replace(
                    state, notify=move.args["mode"], private_channel=move.args["private_channel"]
                )
                return Step(changed, [Event("notify_changed", {"mode": changed.notify})])
            case "call":
                return _call(state, move.args)
            case "remind":
                return _remind(state, move.args, context.now)
        raise Refusal("unknown_command")

    def view(self, state: Member, viewer: str | None) -> View:
        return {
            "addr": state.player,
            "since": state.since,
            "dailyAt": state.daily_at,
            "points": state.points,
            "played": state.played,
            "notify": state.notify,
            **(_own_view(state) if viewer == state.player else {}),
            "ratings": {game: rating.shown for game, rating in state.ratings.items()},
            **state.career.view(),
        }

    def listings(self, state: Member) -> list[Listing]:
        if state.heir:
            return []
        ratings = {game: rating.shown for game, rating in state.ratings.items()}
        merits = {game: _merit(points, state.played.get(game, 0)) for game, points in state.points.items()}
        boards = {"points": merits, "rating": ratings}
        return [Listing(board, *score) for board, scores in boards.items() for score in scores.items()]


def _merit(points: int, played: int) -> int:
    """One number that orders by points, and then by games played."""
    return points * MERIT_PER_POINT + min(played, MERIT_PER_POINT - 1)


def _own_view(member: Member) -> View:
    return {"seats": list(member.seats), "entries": member.entries, "privateChannel": member.private_channel}


def _open(move: Move, context: Context) -> Step[Member]:
    """Someone who is back after erasure may have a `daily_at`."""
    player = move.args["player"]
    start = _minted(player, move.args["amount"], "start", context)
    member = Member(player, since=context.now, daily_at=move.args.get("daily_at", 0))
    return Step(member, [Event("opened")], start)


def _bequeath(member: Member, args: Data, hall: str) -> Step[Member]:
    """Chips go each time there are any; the standing goes once."""
    wallet, heir = ledger.wallet(hall, member.player), args["heir"]
    if "idle_after" in args and (
        args["idle_after"] != member.entries or any(not seat.endswith(HOSTING) for seat in member.seats)
    ):
        raise Refusal("already_seated", "both_playing")
    kept = replace(member, private_channel=args.get("private_channel", member.private_channel))
    standing = _STANDING.dump_python(replace(kept, seats={}, turns={}), mode="json")
    return Step(
        replace(member, heir=heir, notify="off", private_channel=""),
        transfers=ledger.passed_on(wallet, heir, args["amount"]),
        sends=[] if member.heir else _left_to(heir, standing),
        directory_changes=[HandedOver(wallet)],
    )


def _left_to(heir: str, standing: Data) -> list[Due]:
    if ledger.kind_of(heir) != "wallet":
        return []
    hall, player = ledger.hall_of(heir), ledger.owner_of(heir)
    move = Move("inherit", args={"standing": standing | {"player": player}}, creates="member")
    return [Due(move, to=member_ref(hall, player), hall=hall)]


def _inherit(member: Member | None, args: Data) -> Step[Member]:
    """Counts add up. Of two ratings in one game the surer stays, and of two waits for /daily the longer."""
    other = _STANDING.validate_python(args["standing"])
    if member is None:
        return Step(other)
    if member.heir:
        return Step(member, sends=_left_to(member.heir, args["standing"] | _CALLED_IN_CHANNEL))
    surer = [game for game, own in member.ratings.items() if own.sigma <= other.ratings.get(game, own).sigma]
    called = other if member.notify == "channel" else member
    merged = replace(
        member,
        since=min(member.since, other.since),
        daily_at=max(member.daily_at, other.daily_at),
        points=added(member.points, other.points),
        played=added(member.played, other.played),
        ratings=other.ratings | {game: member.ratings[game] for game in surer},
        career=member.career.merged(other.career, surer),
        notify=called.notify,
        private_channel=called.private_channel,
    )
    return Step(merged)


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
    # Hosted pots may never end, so they are counted apart from seats.
    alike = [other for other in member.seats if other.endswith(HOSTING) == match.endswith(HOSTING)]
    if limit is not None and len(alike) >= limit:
        raise Refusal("not_allowed", "too_many_matches", most=limit)
    return Step(replace(member, seats={**member.seats, match: only}))


def _stand(member: Member, match: str, game: str, points: int) -> Step[Member]:
    seats = {other: only for other, only in member.seats.items() if other != match}
    turns = {other: turn for other, turn in member.turns.items() if other != match}
    return Step(_scored(replace(member, seats=seats, turns=turns), game, points, played=0))


def _scored(member: Member, game: str, points: int, played: int) -> Member:
    if points or played:
        member = replace(member, points={**member.points, game: member.points.get(game, 0) + points})
    return (
        replace(member, played={**member.played, game: member.played.get(game, 0) + played})
        if played
        else member
    )


def rate_match(hall: str, game: str, placings: Sequence[Sequence[str]]) -> Due:
    """No machine can read another, so this passes from player to player, gathering their ratings."""
    places = [[player, place] for place, tied in enumerate(placings) for player in tied]
    return Due(
        Move("rate", args={"game": game, "places": places, "found": []}), to=member_ref(hall, placings[0][0])
    )


def _rate(member: Member, args: Data, hall: str) -> list[Due]:
    own = member.ratings.get(args["game"], Rating())
    found, places = [*args["found"], [own.mu, own.sigma]], args["places"]
    if len(found) < len(places):
        return [Due(Move("rate", args=args | {"found": found}), to=member_ref(hall, places[len(found)][0]))]
    after = rated([Rating(*each) for each in found], [place for _, place in places])
    first = "won" if sum(place == 0 for _, place in places) == 1 else "drawn"
    return [
        Due(
            Move(
                "rated", args={"game": args["game"], "result": "lost" if place else first, **asdict(rating)}
            ),
            to=member_ref(hall, player),
        )
        for (player, place), rating in zip(places, after, strict=True)
    ]


def _rated(member: Member, args: Data) -> Step[Member]:
    game, rating = args["game"], Rating(args["mu"], args["sigma"])
    career = member.career.after_match(game, args["result"], rating.shown)
    event = Event("rated", {"game": game, "rating": rating.shown})
    return Step(replace(member, ratings={**member.ratings, game: rating}, career=career), [event])


def _call(member: Member, args: Data) -> Step[Member]:
    """In the channel, the match's own announcement does the calling."""
    turns = {**member.turns, args["match"]: Turn(args["round"], args["channel"], args["merge_from"])}
    notices = (
        _nudge(member, "called", {args["match"]: args["round"]}, args["channel"])
        if member.notify == "dm"
        else []
    )
    return Step(replace(member, turns=turns), notices=notices)


def _remind(member: Member, args: Data, now: int) -> Step[Member]:
    """One reminder stands for every slow match whose own would soon go to the same place."""
    turn = member.turns.get(args["match"])
    if turn is None or turn.round != args["round"]:
        turn = Turn(args["round"], args["channel"], None)
    if turn.reminded:
        return Step(member)
    if turn.merge_from is None:
        return Step(member, notices=_nudge(member, "reminded", {args["match"]: turn.round}, args["channel"]))
    slow = {
        match: each
        for match, each in member.turns.items()
        if each.merge_from
        and each.merge_from <= now
        and (member.notify == "dm" or each.channel == turn.channel)
    }
    covered = {args["match"]: turn} | {match: each for match, each in slow.items() if not each.reminded}
    turns = member.turns | {match: replace(each, reminded=True) for match, each in covered.items()}
    rounds = {match: each.round for match, each in covered.items()}
    return Step(replace(member, turns=turns), notices=_nudge(member, "reminded", rounds, args["channel"]))


def _nudge(member: Member, name: str, rounds: Data, channel: str) -> list[Notice]:
    event = Event(name, {"player": member.player, "rounds": rounds, "channel": channel})
    by_mode = {
        "channel": [Notice(channel, event)],
        "dm": [Notice(member.private_channel, event, fallback=channel)],
    }
    return by_mode.get(member.notify, [])
