"""Barring players from a hall, for good or for a time."""

from collections.abc import Iterable, Mapping
from typing import NotRequired, TypeAlias, TypedDict

from core.frozen import replace
from core.halls.state import AboutPlayer, Hall
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Due, Event, Move, Step
from core.machines.refusals import Refusal

Terms: TypeAlias = Mapping[str, int | None]  # By player or mark: when the bar ends, or None for never.


class Ban(AboutPlayer):
    lasts: NotRequired[int]


class Banned(AboutPlayer):
    until: NotRequired[int]


class Lapsed(TypedDict):
    players: list[str]


class Return(AboutPlayer):
    marks: list[str]  # Keyed hashes of their chat accounts.


class Succession(Return):
    heir: str | None


def ban(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Bar a player, or give the bar that they have a new end."""
    args = move.read(Ban)
    player, banned = args["player"], Banned(player=args["player"])
    if player == move.actor:
        raise Refusal("bad_option", "self_ban")
    if "lasts" in args:
        banned["until"] = context.now + args["lasts"]
    elif player in hall.barred and player not in hall.bar_ends:
        raise Refusal("bad_option", "barred_already", player=player)
    terms = {player: banned.get("until")}
    after = with_bars(_without(hall, [player]), terms, {})
    return Step(after, [Event("banned", banned)], sends=[*lifting(terms), *carried_by(move)])


def unban(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    player = move.read(AboutPlayer)["player"]
    if player not in hall.barred:
        raise Refusal("bad_option", "not_barred", player=player)
    return Step(_without(hall, [player]), [Event("unbanned", AboutPlayer(player=player))])


def lift(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """End the bars whose time is up. It names nobody, so it still serves after a link or an erasure."""
    over = [each for each, end in hall.bar_ends.items() if end <= context.now]
    if hall.has_joined or not over:
        raise Refusal("too_late")
    players = [each for each in over if each in hall.barred]
    return Step(_without(hall, over), [Event("bars_lapsed", Lapsed(players=players))] if players else [])


def succeed(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Pass a linked or erased player's bar, and their being treasurer, to whoever they now are.

    After an erasure that is nobody: the house goes back to the managers, and a bar waits on their `marks`.
    """
    args = move.read(Succession)
    player, heir = args["player"], args["heir"]
    if player in hall.barred:
        end = hall.bar_ends.get(player)
        heirs = {heir: end} if heir else {}
        hall = with_bars(_without(hall, [player]), heirs, dict.fromkeys(args["marks"], end))
    return Step(replace(hall, treasurer=heir if hall.treasurer == player else hall.treasurer))


def bar_again(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """Put a bar back on someone who was erased while barred, and has returned."""
    args = move.read(Return)
    for mark in [each for each in hall.barred_marks if each in args["marks"]]:
        hall = with_bars(_without(hall, [mark]), {args["player"]: hall.bar_ends.get(mark)}, {})
    return Step(hall)


def with_bars(hall: Hall, players: Terms, marks: Terms) -> Hall:
    """A hall with these bars added. Of two on one person, the longer stays."""
    ends = {each: hall.bar_ends.get(each) for each in (*hall.barred, *hall.barred_marks)}
    for each, end in {**players, **marks}.items():
        old = ends.get(each, end)
        ends[each] = None if old is None or end is None else max(old, end)
    return replace(
        hall,
        barred=tuple(dict.fromkeys([*hall.barred, *players])),
        barred_marks=tuple(dict.fromkeys([*hall.barred_marks, *marks])),
        bar_ends={each: end for each, end in ends.items() if end is not None},
    )


def lifting(terms: Terms) -> list[Due]:
    """The moves that will end these bars. They are not timers, so an outage does not lengthen a bar."""
    return [Due(Move("lift"), end) for end in sorted({end for end in terms.values() if end is not None})]


def _without(hall: Hall, lifted: Iterable[str]) -> Hall:
    gone = set(lifted)
    return replace(
        hall,
        barred=tuple(each for each in hall.barred if each not in gone),
        barred_marks=tuple(each for each in hall.barred_marks if each not in gone),
        bar_ends={each: end for each, end in hall.bar_ends.items() if each not in gone},
    )
