"""A hall's run of seasons.

A season ends in two moves. `close` starts the next, so that its boards stand still. An errand then reads
them, and `crown` pays, honours and records the leaders.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NotRequired

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen, replace
from core.machines import ledger
from core.machines.machine import Context, Due, Event, Fact, Machine, Move, Notice, Ref, Step, View, typed
from core.machines.refusals import Refusal
from core.roles.holdings import ROLES, Claim, Offer, Uncrown, key_of
from core.seasons.hall_of_fame import PAST_SEASON, Place, SeasonRecord, champions_of, past_season_ref
from core.seasons.prizes import prizes_due, within
from core.shop.inventories import INVENTORY, GiveTitle

SEASONS, COUNT, ENDED = "seasons", "count", "season_ended"
RECOUNT_SECONDS = 300


def seasons_ref(hall: str) -> Ref:
    return Ref(SEASONS, hall)


class AboutSeason(TypedDict):
    number: int


class Close(AboutSeason):
    at: NotRequired[int]  # When it was due to end. A manager's ending has a `channel` instead.
    channel: NotRequired[str]


class Closed(AboutSeason):
    """A season whose leaders have yet to be counted."""

    beganAt: int
    endedAt: int
    on_time: bool


class Schedule(TypedDict):
    ends_at: int  # 0 stops the season until it is scheduled again.
    channel: NotRequired[str]


class ChampionRole(TypedDict):
    """One chat's role for champions, and the channel that hears if it cannot be given."""

    chat: str
    offer: Offer | None
    channel: str


class Crown(AboutSeason):
    boards: dict[str, list[Place]]
    prizes: list[int]
    house: int
    chats: list[str]  # Those with a role for champions that are still in the hall.
    channel: str
    next_end: int


class SeasonsView(TypedDict):
    number: int
    isOn: bool
    beganAt: int
    endsAt: int
    channel: str
    closed: Closed | None
    roles: dict[str, ChampionRole]


@dataclass(frozen=True)
class Crowned(Fact):
    hall: str
    number: int
    champions: list[str]


@frozen
class Seasons:
    """`ends_at` is 0 while the season before is `closed`. `crowned` has each champion's roles, by player."""

    number: int = 1
    is_on: bool = False
    began_at: int = 0
    ends_at: int = 0
    channel: str = ""
    closed: Closed | None = None
    roles: dict[str, ChampionRole] = field(default_factory=dict)
    crowned: dict[str, list[Uncrown]] = field(default_factory=dict)


def _schedule(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    args = move.read(Schedule)
    if 0 < seasons.ends_at <= context.now:  # Moving its end now would skip it.
        raise Refusal("wrong_phase", "season_ending")
    is_on = args["ends_at"] > 0
    began_at = seasons.began_at or (context.now if is_on else 0)
    channel = args.get("channel", seasons.channel)
    seasons = replace(seasons, is_on=is_on, began_at=began_at, ends_at=args["ends_at"], channel=channel)
    return Step(seasons, sends=_ending(seasons))


def _close(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    args = move.read(Close)
    if args["number"] != seasons.number or args.get("at", seasons.ends_at) != seasons.ends_at:
        raise Refusal("too_late", "season_over")
    if not seasons.is_on:
        raise Refusal("not_allowed", "seasons_off")
    if seasons.closed and "at" in args:
        return Step(seasons, sends=[Due(move, context.now + RECOUNT_SECONDS)])
    if seasons.closed:
        raise Refusal("wrong_phase", "season_ending")
    ended_at = args.get("at", context.now)
    closed = Closed(number=seasons.number, beganAt=seasons.began_at, endedAt=ended_at, on_time="at" in args)
    channel = args.get("channel", seasons.channel)
    following = replace(
        seasons, number=seasons.number + 1, began_at=ended_at, ends_at=0, closed=closed, channel=channel
    )
    return Step(following, sends=_counting(closed, context))


def _recount(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    """A count comes to nothing if the house is spent between its reading and its move."""
    return Step(seasons, sends=_counting(_closed(seasons, move), context))


def _crown(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    args, closed, hall = move.read(Crown), _closed(seasons, move), context.hall
    number, champions = closed["number"], champions_of(args["boards"])
    due = prizes_due(args["boards"], args["prizes"])
    record = SeasonRecord(
        number=number,
        beganAt=closed["beganAt"],
        endedAt=closed["endedAt"],
        boards=args["boards"],
        paid=within(due, args["house"]),
        due=sum(due.values()),
    )
    title = GiveTitle(key=f"season{number}", name="", season=number, lasts=0)
    claims = [
        Claim(offer=role["offer"], channel=role["channel"], order=None, season=number)
        for chat, role in seasons.roles.items()
        if role["offer"] and chat in args["chats"]
    ]
    held = [Uncrown(key=key_of(claim["offer"]), season=number) for claim in claims]
    following = replace(seasons, closed=None, crowned=dict.fromkeys(champions, held) if held else {})
    needs_end = seasons.is_on and not seasons.ends_at
    following = replace(following, ends_at=args["next_end"]) if needs_end else following
    event = Event(ENDED, AboutSeason(number=number))
    return Step(
        following,
        [event],
        [
            ledger.Transfer(ledger.house(hall), ledger.wallet(hall, player), amount, "season_prize")
            for player, amount in record["paid"].items()
        ],
        [
            Due(Move("record", args=record, creates=PAST_SEASON), to=past_season_ref(hall, number)),
            *(INVENTORY.send(hall, player, "give_title", title) for player in champions),
            # Before the old ones lose it, so that whoever has won again keeps it throughout.
            *(ROLES.send(hall, player, "claim_role", claim) for player in champions for claim in claims),
            *_uncrowning(seasons, hall),
            *(_ending(following) if needs_end else ()),
        ],
        [Notice(args["channel"], event)],
        facts=[Crowned(hall, number, champions)],
    )


def _set_role(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    role = move.read(ChampionRole)
    return Step(replace(seasons, roles=seasons.roles | {role["chat"]: role}))


def _retire(seasons: Seasons, move: Move, context: Context) -> Step[Seasons]:
    """The hall has joined another, whose seasons take the place of its own."""
    retired = replace(seasons, is_on=False, ends_at=0, roles={}, crowned={})
    return Step(retired, sends=_uncrowning(seasons, context.hall))


def _closed(seasons: Seasons, move: Move) -> Closed:
    if seasons.closed is None or seasons.closed["number"] != move.read(AboutSeason)["number"]:
        raise Refusal("too_late", "season_over")
    return seasons.closed


def _ending(seasons: Seasons) -> list[Due]:
    """A send, and not a timer, since an outage must not put a season's end back."""
    close = Move("close", args=Close(number=seasons.number, at=seasons.ends_at))
    return [Due(close, seasons.ends_at)] if seasons.ends_at else []


def _counting(closed: Closed, context: Context) -> list[Due]:
    args = AboutSeason(number=closed["number"])
    return [
        Due(Move(COUNT, args=args), context.now, errand=True),
        Due(Move("recount", args=args), context.now + RECOUNT_SECONDS),
    ]


def _uncrowning(seasons: Seasons, hall: str) -> list[Due]:
    return [
        ROLES.send(hall, player, "uncrown", each) for player, held in seasons.crowned.items() for each in held
    ]


MOVES: Mapping[str, Callable[[Seasons, Move, Context], Step[Seasons]]] = {
    "schedule": _schedule,
    "close": _close,
    "recount": _recount,
    "crown": _crown,
    "set_role": _set_role,
    "retire": _retire,
}


class SeasonsMachine(Machine[Seasons]):
    name = SEASONS
    state_type = Seasons

    def apply(self, state: Seasons | None, move: Move, context: Context) -> Step[Seasons]:
        return MOVES[move.name](state or Seasons(), move, context)

    def view(self, state: Seasons, viewer: str | None) -> SeasonsView:
        return seasons_view(state)


def seasons_view(seasons: Seasons) -> SeasonsView:
    return SeasonsView(
        number=seasons.number,
        isOn=seasons.is_on,
        beganAt=seasons.began_at,
        endsAt=seasons.ends_at,
        channel=seasons.channel,
        closed=seasons.closed,
        roles=seasons.roles,
    )


def viewed_seasons(view: View | None) -> SeasonsView:
    """A hall has no such machine until a manager first sets a season or a role for champions."""
    return typed(SeasonsView, view) if view else seasons_view(Seasons())
