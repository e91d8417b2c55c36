"""Shootout's board in the browser. `data.d.ts` has the shape of what it is told."""

from collections.abc import Sequence
from pathlib import Path

from bots.api import Board, Call, Fields, Joined, Text, is_seated, msg, short_name, to_move
from bots.games.shootout import duels, pots, words
from bots.games.shootout.board.targets import move_targets
from bots.games.shootout.pictures.pages import HEADLINES, detail
from core.games.shootout.config import Config
from core.games.shootout.kick import BALL_RADIUS, BAR_HEIGHT, STANDING_HEIGHT, Result
from core.games.shootout.moves import Settled
from core.games.shootout.records import HOUSE, KickRecord, goals
from core.games.shootout.score import ROUNDS
from core.games.shootout.views import DuelView, PotView, ShootoutView


async def describe(call: Call, view: ShootoutView) -> Fields:
    goal = {
        "width": view["config"]["goalWidth"],
        "height": BAR_HEIGHT,
        "ball": BALL_RADIUS,
        "stance": STANDING_HEIGHT,
    }
    state = _duel(view, call.player) if view["mode"] == "duel" else await _pot(call, view)
    return {"goal": goal, **state}


async def _pot(call: Call, view: PotView) -> Fields:
    """The attempt under way or, until another begins, the last one."""
    running, last = view["attempt"], view["lastAttempt"]
    attempt, kicks = running or last, running["kicks"] if running else []
    if last and not running:
        events = await call.past_events(view["id"], since=last["number"], moves=1)
        kicks = next((event.read(Settled)["kicks"] for event in events if event.name == "settled"), [])
    choices, status = None, pots.ending(last, view) if last else ""
    if running and view["status"] == "playing":
        status = pots.ask(running)
        if running["addr"] == call.player:
            choices = {
                "options": {"round": view["round"], "at": len(kicks)},
                "next": running["next"],
                "moves": [move_targets(running["next"], is_done=False)],
            }
    if attempt is None:
        return {"status": status, "choices": None, "score": [], "kicks": []}
    shown = _kicks(view, call.player, attempt["number"], (attempt["addr"], HOUSE), goals(kicks), kicks[-1:])
    return {"status": status, "choices": choices, **shown}


def _duel(view: DuelView, player: str) -> Fields:
    if view["first"] is None or view["status"] == "cancelled":
        status = msg("Waiting for players") if view["status"] == "waiting" else ""
        return {"status": status, "choices": None, "score": [], "kicks": []}
    first, second = (seat["addr"] for seat in duels.in_kicking_order(view))
    shown = _kicks(view, player, 0, (first, second), duels.goals_so_far(view), view["lastKicks"])
    if view["status"] != "playing":
        return {"status": duels.duel_card(view).title, "choices": None, **shown}
    awaited = Joined([short_name(seat["addr"]) for seat in to_move(view)])
    waiting = msg("Waiting for {players}.", players=awaited) if awaited.parts else duels.BOT_CHOOSING
    if not is_seated(view, player):
        return {"status": waiting, "choices": None, **shown}
    own = next(seat for seat in view["players"] if seat["addr"] == player)
    done = {"kick": own["hasShot"], "keep": own["hasPlan"]}
    missing = next((move for move in done if not done[move]), None)
    choices = {
        "options": {"round": view["round"]},
        "next": missing,
        "moves": [move_targets(move, is_done=is_done) for move, is_done in done.items()],
    }
    asked = duels.ask(view, missing) if missing else Joined(["🔒", waiting], " ")
    return {"status": asked, "choices": choices, **shown}


def _kicks(
    view: ShootoutView,
    reader: str,
    attempt: int,
    players: tuple[str, str],
    scored: Sequence[bool],
    latest: Sequence[KickRecord],
) -> Fields:
    """The score, and the `latest` kicks, each with the score before it. `players` are in kicking order."""
    config, kicks = Config.from_view(view["config"]), []
    for index, kick in enumerate(latest, len(scored) - len(latest)):
        result, keeping = Result(**kick["result"]), 1 - players.index(kick["by"])
        kicks.append(
            {
                "id": f"{attempt}.{index}",
                "before": _score(players, scored[:index]),
                "isOwnKeeper": players[keeping] == reader,
                "ball": [result.x, result.y],
                "keeper": [result.kx, result.ky],
                "bend": kick["shot"]["contactX"],
                "ms": result.t,
                "outcome": result.outcome,
                "headline": HEADLINES[result.outcome],
                "detail": detail(result, config),
                "commentary": words.commentary(kick, players[keeping], config),
            }
        )
    return {"score": _score(players, scored), "kicks": kicks}


def _score(players: tuple[str, str], scored: Sequence[bool]) -> list[Fields]:
    sides = words.sides(*players, scored)
    length, rows = max(ROUNDS, len(sides[0]["marks"])), list[Fields]()
    for side in sides:
        marks, name = side["marks"], words.side(side["addr"])
        label: Text = msg("{name}: {goals} of {kicks}", name=name, goals=sum(marks), kicks=len(marks))
        shown = [*marks, *[None] * (length - len(marks))][-ROUNDS:]
        rows.append({"name": name, "goals": sum(marks), "marks": shown, "label": label})
    return rows


BOARD = Board(Path(__file__).parent / "static", describe)
