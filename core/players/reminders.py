"""How a member hears that a match waits for them: in its channel, in private, or not at all."""

from typing import NotRequired, TypedDict

from core.frozen import replace
from core.machines.machine import Context, Event, Move, Notice, Step
from core.players.state import Member, Turn, require_active

NUDGES = ("called", "reminded")


class NotifyChanged(TypedDict):
    mode: str


class Notify(NotifyChanged):
    private_channel: str


class Remind(TypedDict):
    match: str
    round: int | None
    channel: str


class Summon(Remind):
    merge_from: int | None
    is_watching: NotRequired[bool]  # They may well act without being called.


class Nudge(TypedDict):
    """A call or reminder for one player, with the round that each match was in."""

    player: str
    rounds: dict[str, int | None]
    channel: str


def choose(member: Member, move: Move, context: Context) -> Step[Member]:
    require_active(member)
    args = move.read(Notify)
    changed = replace(member, notify=args["mode"], private_channel=args["private_channel"])
    return Step(changed, [Event("notify_changed", NotifyChanged(mode=changed.notify))])


def summon(member: Member, move: Move, context: Context) -> Step[Member]:
    """Note that it is their turn, and tell them if that is done in private.

    In the channel, the match does it.
    """
    args = move.read(Summon)
    turns = {**member.turns, args["match"]: Turn(args["round"], args["channel"], args["merge_from"])}
    notices = _nudge(member, "called", {args["match"]: args["round"]}, args["channel"])
    notices = [replace(each, about={"is_watching": args.get("is_watching", False)}) for each in notices]
    return Step(replace(member, turns=turns), notices=notices if member.notify == "dm" else [])


def remind(member: Member, move: Move, context: Context) -> Step[Member]:
    """Remind them of a deadline.

    One reminder stands for every slow match whose own would soon go there too.
    """
    args = move.read(Remind)
    turn = member.turns.get(args["match"])
    if turn is None or turn.round != args["round"]:
        turn = Turn(args["round"], args["channel"], None)
    if turn.reminded or (turn.merge_from and member.away_until > context.now):
        return Step(member)
    if turn.merge_from is None:
        return Step(member, notices=_nudge(member, "reminded", {args["match"]: turn.round}, args["channel"]))
    slow = {
        match: each
        for match, each in member.turns.items()
        if each.merge_from
        and each.merge_from <= context.now
        and (member.notify == "dm" or each.channel == turn.channel)
    }
    covered = {args["match"]: turn} | {match: each for match, each in slow.items() if not each.reminded}
    turns = member.turns | {match: replace(each, reminded=True) for match, each in covered.items()}
    rounds = {match: each.round for match, each in covered.items()}
    return Step(replace(member, turns=turns), notices=_nudge(member, "reminded", rounds, args["channel"]))


def _nudge(member: Member, name: str, rounds: dict[str, int | None], channel: str) -> list[Notice]:
    event = Event(name, Nudge(player=member.player, rounds=rounds, channel=channel))
    by_mode = {
        "channel": [Notice(channel, event, reach="table")],
        "dm": [Notice(member.private_channel, event, fallback=channel)],
    }
    return by_mode.get(member.notify, [])
