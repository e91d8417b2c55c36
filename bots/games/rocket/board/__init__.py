"""Rocket's board in the browser. `data.d.ts` has the shape of what it is told."""

import asyncio
from pathlib import Path

from bots.api import Board, Call, Fields, Joined, Text, is_running, is_seated, msg, short_name
from bots.games.rocket import cards, loads
from bots.games.rocket.board.dials import dials
from bots.games.rocket.names import HAZARDS, RISKS
from core.games.rocket.flight import MAX_LOAD, STAGES
from core.games.rocket.views import FlightView, PilotView, RaceView, mission_of


async def describe(call: Call, view: RaceView) -> Fields:
    mission, result = mission_of(view), view["result"]
    may_load = is_running(view) and (is_seated(view, call.player) or len(view["players"]) < view["seats"])
    flights = {flight["seat"]: flight for flight in result["flights"]} if result else {}
    seats = list(view["players"])
    if may_load and not is_seated(view, call.player):  # So that they can watch their own rocket fill.
        free = min(set(range(view["seats"])) - {seat["seat"] for seat in seats})
        seats.append(PilotView(addr=call.player, seat=free, bot=False, commit="", loaded=False))
    return {
        "mission": loads.mission_line(mission),
        "weather": mission.weather,
        "bands": [*(msg("Stage {number}", number=stage) for stage in STAGES), msg("Orbit")],
        "status": _status(view),
        "pilots": [_pilot(view, seat, call.player, flights.get(seat["seat"])) for seat in seats],
        "launched": result is not None,
        "dials": await asyncio.to_thread(dials, mission) if may_load else None,
        "sealed": view["load"],
        "round": view["round"],
        "buttons": _buttons(view, call.player) if may_load else [],
    }


def _status(view: RaceView) -> Text:
    if view["result"]:
        return Joined([cards.headline(view), *cards.photo_finish_lines(view)], " ")
    if not is_running(view):
        return ""
    mission = mission_of(view)
    return loads.sealed_lines(mission, view["load"])[0] if view["load"] else loads.aim_line(mission)


def _buttons(view: RaceView, player: str) -> list[Fields]:
    """The commands that take the sliders' load, the likeliest last."""
    if not is_seated(view, player):
        label = msg("Join for {stake}", stake=view["stake"]) if view["stake"] else msg("Join")
        return [{"label": label, "command": "rocket pick"}]
    seal = {"label": msg("Seal"), "command": "rocket pick"}
    if player != view["host"] or len(view["players"]) < 2:
        return [seal]
    if len(view["players"]) == view["seats"]:  # A full table launches itself once all have loaded.
        return [seal | {"label": msg("Launch")}]
    return [seal, {"label": msg("Launch"), "command": "rocket start"}]


def _pilot(view: RaceView, seat: PilotView, player: str, flight: FlightView | None) -> Fields:
    name = msg("You") if seat["addr"] == player else short_name(seat["addr"])
    state = msg("Sealed") if seat["loaded"] else msg("No load")
    waiting = msg("{who}: {facts}", who=name, facts=state)
    return {
        "seat": seat["seat"],
        "name": name,
        "own": seat["addr"] == player,
        "loaded": seat["loaded"],
        "label": cards.flight_line(flight) if flight else waiting,
        "flight": _flight(view, flight) if flight and flight["stages"] else None,
    }


def _flight(view: RaceView, flight: FlightView) -> Fields:
    """How far a rocket got: `band` counts from 0, and is the last one, orbit, if it survived."""
    last, result = flight["stages"][-1], view["result"]
    load = RISKS[flight["risk"]] if "risk" in flight else None
    is_winner = result is not None and result["winner"] == flight["addr"]
    # An int alone would reach the script as a number, and not in the reader's own format.
    reached = Joined([*(["🏆"] if is_winner else []), load or flight["score"]], " ")
    return {
        "band": len(STAGES) if flight["survived"] else last["stage"] - 1,
        "lost": not flight["survived"],
        "ending": reached if flight["survived"] else HAZARDS[last["lost"]],
        "fuel": (flight["fuel"] or 0) / MAX_LOAD,
        "payload": (flight["payload"] or 0) / MAX_LOAD,
    }


BOARD = Board(Path(__file__).parent / "static", describe)
