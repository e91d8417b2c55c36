"""A showdown's JSON views. No plan is in any of them before it is revealed, but for a viewer's own."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from core.api import MatchView, Seating, SeatView, View, is_bot, typed
from core.games.showdown import plans, scoring, sundown
from core.games.showdown.commits import commit_until
from core.games.showdown.fight import Fight
from core.games.showdown.records import TurnRecord, filled_in
from core.games.showdown.rule_data import GAME, MAP
from core.games.showdown.sheets import CurrentSheetView, GroundView

NOT_IN_SUMMARY = ("board", "ground", "awards", "commitUntil", "revealUntil", "lastTurn")


class FighterView(SeatView, CurrentSheetView):
    """A seat, with its character. A free seat's `addr`, `char` and `hex` are empty."""

    char: str
    committed: bool
    revealed: bool
    plan: str  # Empty until it is revealed.
    locked: str
    missed: int
    playedFoot: bool
    playedRun: bool


class AwardView(TypedDict):
    p: int
    reason: str
    points: int


class OwnFields(TypedDict, total=False):
    """What only a seated player's own view has."""

    ownSeat: int
    ownPlan: str


class ModeFields(TypedDict, total=False):
    """What rules version 2 added."""

    mode: str
    safeRange: int  # These two only in Hearts: at the end of this turn, and of the next.
    nextSafeRange: int


class FightView(MatchView, OwnFields, ModeFields):
    """A fight as one viewer sees it."""

    players: list[FighterView]
    turn: int
    maxTurns: int
    timeout: int
    board: str
    tutorial: bool
    winner: int  # A seat, or -1.
    vp: list[int]
    awards: list[AwardView]
    commitUntil: int
    revealUntil: int
    lockRound: int
    ground: list[GroundView]
    lastTurn: TurnRecord | None


class FighterName(TypedDict):
    addr: str
    char: str


class FighterSummary(FighterName):
    status: str
    committed: bool
    revealed: bool


class HistoryView(TypedDict):
    id: str
    turn: int
    phase: str
    players: list[FighterName]
    turns: list[TurnRecord]


class PlanView(TypedDict):
    id: str
    turn: int
    seat: int
    committed: bool
    revealed: bool
    plan: str


def game(
    fight: Fight, seating: Seating, viewer: str | None, shared: MatchView, mode: ModeFields
) -> FightView:
    """The view of a fight for `viewer`, or for a spectator."""
    in_turn = seating.status == "playing"
    until = commit_until(fight, shared["deadline"])
    leaders = scoring.leaders(fight.standings)
    players = [_player(fight, seating, number) for number in range(len(fight.hands))]
    seat = seating.seat_of(viewer)
    own: OwnFields = {"ownSeat": seat.number, "ownPlan": fight.hands[seat.number].plan} if seat else {}
    return {
        **shared,
        "phase": fight.phase if in_turn else seating.status,
        "turn": fight.turn,
        "maxTurns": fight.max_turns,
        "timeout": fight.timeout,
        "board": MAP["id"],
        "tutorial": fight.is_tutorial,
        "winner": leaders[0] if seating.status == "finished" and len(leaders) == 1 else -1,
        "vp": fight.points,
        "awards": [{"p": each.p, "reason": each.reason, "points": each.points} for each in fight.awards],
        "payouts": [seating.payouts.get(player["addr"], 0) for player in players]
        if shared["payouts"]
        else [],
        "commitUntil": until if in_turn else 0,
        "revealUntil": until + GAME["reveal_grace"] if in_turn else 0,
        "timeoutAt": shared["deadline"] if in_turn else 0,
        "lockRound": fight.lock_round if in_turn else 0,
        "ground": [gun.view() for gun in fight.street.ground],
        "lastTurn": filled_in(typed(TurnRecord, fight.last_turn)) if fight.last_turn else None,
        "players": players,
        **own,
        **mode,
    }


def mode_fields(fight: Fight) -> ModeFields:
    if not fight.street.is_hearts:
        return {"mode": "classic"}
    now, then = (sundown.safe_range(fight.turn + ahead, len(fight.hands)) for ahead in (0, 1))
    return {"mode": "hearts", "safeRange": now, "nextSafeRange": then}


def is_hearts(view: FightView) -> bool:
    return view.get("mode") == "hearts"


def history(view: FightView, records: Sequence[TurnRecord]) -> HistoryView:
    """Every played turn of a fight, as JSON."""
    players = [FighterName(addr=player["addr"], char=player["char"]) for player in view["players"]]
    return {
        "id": view["id"],
        "turn": view["turn"],
        "phase": view["phase"],
        "players": players,
        "turns": list(map(filled_in, records)),
    }


def plan(view: FightView, seat: int) -> PlanView:
    """What anyone may know of a seat's plan for this turn, as JSON."""
    player = view["players"][seat]
    return {
        "id": view["id"],
        "turn": view["turn"],
        "seat": seat,
        "committed": player["committed"],
        "revealed": player["revealed"],
        "plan": player["plan"],
    }


def sole_winner(view: FightView) -> int:
    """The seat that is placed first alone, or -1. Unlike `winner`, it heeds a tournament's tie-break."""
    best = [player["seat"] for player in view["players"] if player["addr"] in view["placings"][0]]
    return best[0] if len(best) == 1 else -1


def summary(view: FightView) -> View:
    """The shorter view that lists of matches give as JSON."""
    players: list[FighterSummary] = [
        {
            "addr": player["addr"],
            "char": player["char"],
            "status": player["status"],
            "committed": player["committed"],
            "revealed": player["revealed"],
        }
        for player in view["players"]
    ]
    return {name: value for name, value in view.items() if name not in NOT_IN_SUMMARY} | {"players": players}


def _player(fight: Fight, seating: Seating, number: int) -> FighterView:
    player = next((seat.player for seat in seating.seats if seat.number == number), "")
    hand, sheet = fight.hands[number], fight.street.sheets[number]
    shown = hand.plan if hand.revealed else ""
    return {
        "addr": player,
        "seat": number,
        "bot": is_bot(player),
        "char": MAP["setups"][number]["char"] if player else "",
        "committed": hand.committed,
        "commit": hand.commit,
        "revealed": hand.revealed,
        "plan": shown,
        "locked": hand.locked,
        "missed": hand.missed,
        "playedFoot": plans.plays_foot(plans.parse(shown)),
        "playedRun": plans.plays_run(plans.parse(shown)),
        "ranLastTurn": sheet.ran_last_turn,
        **sheet.view(),
    }
