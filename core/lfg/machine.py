"""Who in a hall is looking for a game. Whoever next opens or asks for that game calls them, once."""

from collections.abc import Sequence

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines.machine import (
    Context,
    Due,
    Event,
    Machine,
    Move,
    Notice,
    Ref,
    Step,
    Subscription,
    View,
    typed,
)
from core.matches.opened import TableOpened
from core.players.heirs import BEQUEATH, INHERIT, Heir, MemberClosed

LFG = "lfg"
WAIT_SECONDS = 2 * 3600


def lfg_ref(hall: str) -> Ref:
    return Ref(LFG, hall)


class Looking(TypedDict):
    addr: str
    game: str
    until: int
    channel: str  # Where they asked. "" if that was in a hall that has since joined this one.


class Ask(TypedDict):
    game: str
    channel: str


class Opened(Ask):
    host: str
    match: str


class Called(TypedDict):
    by: str
    game: str
    players: list[str]
    match: str  # "" if `by` is only looking too.


class Leave(TypedDict):
    player: str
    heir: Heir | None


class LfgView(TypedDict):
    looking: list[Looking]  # Some may have run out since the last move.


@frozen
class Lfg:
    """Each asking calls whoever asked before, so this holds about one entry for each game."""

    looking: tuple[Looking, ...] = ()


class LfgMachine(Machine[Lfg]):
    name = LFG
    state_type = Lfg

    def apply(self, state: Lfg | None, move: Move, context: Context) -> Step[Lfg]:
        looking = [each for each in (state or Lfg()).looking if each["until"] > context.now]
        if move.name == "ask":
            ask, player = move.read(Ask), move.actor or ""
            own = Looking(addr=player, **ask, until=context.now + WAIT_SECONDS)
            return _call(looking, Opened(**ask, host=player, match=""), own)
        if move.name == "opened":
            return _call(looking, move.read(Opened))
        if move.name == INHERIT:
            return Step(Lfg((*looking, *move.read(LfgView)["looking"])))
        return _leave(looking, move.read(Leave), context)

    def view(self, state: Lfg, viewer: str | None) -> LfgView:
        return LfgView(looking=list(state.looking))


def _call(looking: Sequence[Looking], opened: Opened, *joining: Looking) -> Step[Lfg]:
    game, by = opened["game"], opened["host"]
    by_channel: dict[str, list[str]] = {}
    for each in looking:
        if each["game"] == game and each["addr"] != by:
            by_channel.setdefault(each["channel"], []).append(each["addr"])
    events = [
        Event("called", Called(by=by, game=game, players=players, match=opened["match"]))
        for players in by_channel.values()
    ]
    notices = [
        Notice(channel, event, reach="chat") if channel else Notice(opened["channel"], event)
        for channel, event in zip(by_channel, events, strict=True)
    ]
    rest = (each for each in looking if each["game"] != game)
    return Step(Lfg((*rest, *joining)), events, notices=notices)


def _leave(looking: Sequence[Looking], leave: Leave, context: Context) -> Step[Lfg]:
    """Take a player off every list, and put any heir in their place."""
    rest, heir = Lfg(tuple(each for each in looking if each["addr"] != leave["player"])), leave["heir"]
    if heir is None:
        return Step(rest)
    theirs: list[Looking] = [
        {**each, "addr": heir["player"], "channel": each["channel"] if heir["hall"] == context.hall else ""}
        for each in looking
        if each["addr"] == leave["player"]
    ]
    inherit = Move(INHERIT, args=LfgView(looking=theirs), creates=LFG)
    return Step(rest, sends=[Due(inherit, to=lfg_ref(heir["hall"]), hall=heir["hall"])])


def looking_in(view: View | None) -> list[Looking]:
    return typed(LfgView, view)["looking"] if view else []


def _on_opening(table: TableOpened, views: Sequence[View | None]) -> list[Due]:
    if not any(each["game"] == table.game for each in looking_in(views[0])):
        return []
    opened = Opened(game=table.game, channel=table.channel, host=table.host, match=table.match)
    return [Due(Move("opened", args=opened), to=lfg_ref(table.hall))]


def _on_closing(closed: MemberClosed, views: Sequence[View | None]) -> list[Due]:
    if not any(each["addr"] == closed.player for each in looking_in(views[0])):
        return []
    return [Due(Move(BEQUEATH, args=Leave(player=closed.player, heir=closed.heir)), to=lfg_ref(closed.hall))]


CALLING = Subscription(TableOpened, _on_opening, lambda table: [lfg_ref(table.hall)])
FOLLOWING = Subscription(MemberClosed, _on_closing, lambda closed: [lfg_ref(closed.hall)])
