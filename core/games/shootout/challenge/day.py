"""One day's challenge in one hall: its keeper, everyone's kicks, and the card that shows their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from pydantic import TypeAdapter

from core.api import Context, Due, Event, Listing, Machine, Move, Notice, Refusal, Step, digest
from core.games.shootout.challenge import keeper
from core.games.shootout.challenge.habits import SIDES, Kick
from core.games.shootout.challenge.refs import DAY, calendar_ref
from core.games.shootout.challenge.views import (
    DayView,
    Joins,
    Kicked,
    KickView,
    Leaves,
    OpenDay,
    Played,
    RowView,
    Streak,
    TakeKick,
)

KICKS = 5
MOST_PLAYERS = 1000  # Every kick rewrites the whole day.
ROUND = 1  # A day has one round, and so one secret.


@dataclass(frozen=True, slots=True)
class Run:
    """One player's kicks so far."""

    started: int
    kicks: tuple[Kick, ...] = ()
    carried: bool = False

    @property
    def is_done(self) -> bool:
        return len(self.kicks) == KICKS

    @property
    def goals(self) -> list[bool]:
        return [kick.outcome == "goal" for kick in self.kicks]


_RUNS = TypeAdapter(dict[str, Run])


@dataclass(frozen=True, slots=True)
class Day:
    """A day's state. The habit follows from the secret, which is here only once it is published."""

    day: str
    ends_at: int
    previous: str | None
    keeper: str
    commitment: str
    report: tuple[Kick, ...]
    streak: int
    is_played: bool
    runs: dict[str, Run] = field(default_factory=dict)
    channel: str = ""  # Where its card is, once anyone has finished.
    secret: str | None = None

    @property
    def ordinal(self) -> int:
        return date.fromisoformat(self.day).toordinal()


class DayMachine(Machine[Day]):
    """A day's rules. The hall's calendar opens it, and it closes itself at midnight."""

    name = DAY
    state_type = Day
    sealed = True
    has_record = True

    def apply(self, state: Day | None, move: Move, context: Context) -> Step[Day]:
        if state is None:
            return _open(move.read(OpenDay), context)
        if move.name == "kick":
            return _kick(state, move, context)
        if state.secret is not None:  # Its record is final.
            raise Refusal("too_late", "challenge")
        match move.name:
            case "close":
                secret = context.secrets.secret(ROUND)
                closed = Event("round_closed", {"round": ROUND, "secret": secret})
                return replace(_redrawn(replace(state, secret=secret)), events=[closed])
            case "leave":
                return _leave(state, move.read(Leaves))
            case "streak":
                streak = move.read(Streak)
                return _redrawn(replace(state, streak=streak["streak"], is_played=streak["isPlayed"]))
            case "hand_over":
                return _hand_over(state, move.read(Joins)["hall"])
            case "adopt":
                return _with_runs(state, state.runs, _RUNS.validate_python(move.args["runs"]))
        raise Refusal("unknown_command")

    def view(self, state: Day, viewer: str | None) -> DayView:
        is_open, own = state.secret is None, state.runs.get(viewer or "")
        done = [(player, run) for player, run in state.runs.items() if run.is_done]
        done.sort(key=lambda each: (-sum(each[1].goals), each[1].started))
        return {
            "day": state.day,
            "phase": "open" if is_open else "closed",
            "endsAt": state.ends_at,
            "previous": state.previous,
            "keeper": state.keeper,
            "commitment": state.commitment,
            "secret": state.secret,
            "habit": keeper.habit_of(state.secret) if state.secret else None,
            "report": _kick_views(state.report),
            "streak": state.streak if is_open or state.is_played else 0,
            "players": [
                RowView(
                    addr=player,
                    goals=run.goals,
                    carried=run.carried,
                    kicks=None if is_open else _kick_views(run.kicks),
                )
                for player, run in done
            ],
            "own": _kick_views(own.kicks) if own else [],
        }

    def listings(self, state: Day) -> list[Listing]:
        return [Listing(DAY, "", state.ordinal)]

    def is_live(self, state: Day) -> bool:
        return state.secret is None


def _open(args: OpenDay, context: Context) -> Step[Day]:
    secret, commitment = context.secrets.secret(ROUND), context.secrets.commitment(ROUND)
    day = Day(
        args["day"],
        args["endsAt"],
        args["previous"],
        keeper.name_of(secret),
        commitment,
        keeper.scouting_report(secret),
        args["streak"],
        args["isPlayed"],
    )
    # A send and not a timer, since an outage must not move midnight.
    closing = Due(Move("close"), at=day.ends_at)
    return Step(day, [Event("round_opened", {"round": ROUND, "commitment": commitment})], sends=[closing])


def _kick(day: Day, move: Move, context: Context) -> Step[Day]:
    """Take a player's next kick. Their first follows on from the last one in the report."""
    assert move.actor is not None
    args, player = move.read(TakeKick), move.actor
    run = day.runs.get(player, Run(context.now))
    if day.secret is not None or context.now >= day.ends_at:
        raise Refusal("too_late", "challenge")
    if run.is_done or args["at"] != len(run.kicks):
        raise Refusal("wrong_turn", "challenge")
    if args["side"] not in SIDES:
        raise Refusal("bad_option", "choice", option="side", choices=list(SIDES))
    if not run.kicks and len(day.runs) >= MOST_PLAYERS:
        raise Refusal("table_full", "challenge", most=MOST_PLAYERS)
    secret, last = context.secrets.secret(ROUND), (*day.report, *run.kicks)[-1]
    seed = digest("challenge", context.ref.id, secret, player, len(run.kicks), args["nonce"])
    kick, record = keeper.face(keeper.habit_of(secret), last, args["side"], seed, player, context.now)
    run = replace(run, kicks=(*run.kicks, kick))
    day = replace(day, runs={**day.runs, player: run})
    step = _finished(day, args["channel"], context) if run.is_done else Step(day)
    number = len(run.kicks)
    return replace(step, events=[Event("kicked", Kicked(number=number, kick=record | {"round": number}))])


def _finished(day: Day, channel: str, context: Context) -> Step[Day]:
    """Show a player's score. The day's first posts the card, and adds to the hall's streak."""
    day = replace(day, channel=day.channel or channel)
    if day.is_played:
        return _redrawn(day)
    played = Move("played", args=Played(first=day.ordinal, last=day.ordinal))
    step = _redrawn(replace(day, streak=day.streak + 1, is_played=True))
    return replace(step, sends=[Due(played, to=calendar_ref(context.hall))])


def _leave(day: Day, args: Leaves) -> Step[Day]:
    others = dict(day.runs)
    run, heir = others.pop(args["player"], None), args["heir"]
    return _with_runs(day, others, {heir: run} if heir and run else {})


def _hand_over(day: Day, hall: str) -> Step[Day]:
    runs = {player: replace(run, carried=True) for player, run in day.runs.items()}
    adopt = Move("adopt", args={"runs": _RUNS.dump_python(runs, mode="json")})
    return Step(day, sends=[Due(adopt, to=calendar_ref(hall), hall=hall)])


def _with_runs(day: Day, runs: Mapping[str, Run], more: Mapping[str, Run]) -> Step[Day]:
    """Of one person's two runs the earlier counts, so that nobody gains by a second go."""
    earlier = {
        player: min(runs.get(player, run), run, key=lambda each: each.started) for player, run in more.items()
    }
    return _redrawn(replace(day, runs={**runs, **earlier}))


def _redrawn(day: Day) -> Step[Day]:
    return Step(day, notices=[Notice(day.channel)] if day.channel else [])


def _kick_views(kicks: Sequence[Kick]) -> list[KickView]:
    return [KickView(side=kick.side, dive=kick.dive, outcome=kick.outcome) for kick in kicks]
