"""A showdown's JSON views. No plan is in any of them before it is revealed, but for a viewer's own."""

from collections.abc import Sequence
from dataclasses import asdict

from core.api import Data, Seating, View, is_bot
from core.games.showdown import plans, scoring
from core.games.showdown.commits import commit_until
from core.games.showdown.fight import Fight
from core.games.showdown.scene import BLANK_EVENT
from core.games.showdown.tables import GAME, MAP

NOT_IN_SUMMARY = ("board", "ground", "awards", "commitUntil", "revealUntil", "lastTurn")
SUMMARY_OF_PLAYER = ("addr", "char", "status", "committed", "revealed")


def game(fight: Fight, seating: Seating, viewer: str | None, shared: View) -> View:
    in_turn = seating.status == "playing"
    until = commit_until(fight, shared["deadline"])
    leaders = scoring.leaders(fight.points)
    players = [_player(fight, seating, number) for number in range(len(fight.hands))]
    shown = shared | {
        "phase": fight.phase if in_turn else seating.status,
        "turn": fight.turn,
        "maxTurns": fight.max_turns,
        "timeout": fight.timeout,
        "board": MAP["id"],
        "tutorial": fight.is_tutorial,
        "winner": leaders[0] if seating.status == "finished" and len(leaders) == 1 else -1,
        "vp": fight.points,
        "awards": list(map(asdict, fight.awards)),
        "payouts": [seating.payouts.get(player["addr"], 0) for player in players]
        if shared["payouts"]
        else [],
        "commitUntil": until if in_turn else 0,
        "revealUntil": until + GAME["reveal_grace"] if in_turn else 0,
        "timeoutAt": shared["deadline"] if in_turn else 0,
        "lockRound": fight.lock_round if in_turn else 0,
        "ground": [gun.view() for gun in fight.street.ground],
        "lastTurn": turn(fight.last_turn) if fight.last_turn else None,
        "players": players,
    }
    own = seating.seat_of(viewer)
    return shown | {"ownSeat": own.number, "ownPlan": fight.hands[own.number].plan} if own else shown


def turn(record: Data) -> View:
    return record | {"events": [BLANK_EVENT | event for event in record["events"]]}


def history(view: View, records: Sequence[Data]) -> View:
    players = [{"addr": player["addr"], "char": player["char"]} for player in view["players"]]
    return {
        "id": view["id"],
        "turn": view["turn"],
        "phase": view["phase"],
        "players": players,
        "turns": list(map(turn, records)),
    }


def plan(view: View, seat: int) -> View:
    own = {name: view["players"][seat][name] for name in ("committed", "revealed", "plan")}
    return {"id": view["id"], "turn": view["turn"], "seat": seat, **own}


def victor(view: View) -> int:
    """The seat that is placed first alone, or -1. Unlike `winner`, it heeds a tournament's tie-break."""
    best = [player["seat"] for player in view["players"] if player["addr"] in view["placings"][0]]
    return best[0] if len(best) == 1 else -1


def summary(view: View) -> View:
    players = [{name: player[name] for name in SUMMARY_OF_PLAYER} for player in view["players"]]
    return {name: value for name, value in view.items() if name not in NOT_IN_SUMMARY} | {"players": players}


def _player(fight: Fight, seating: Seating, number: int) -> View:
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
