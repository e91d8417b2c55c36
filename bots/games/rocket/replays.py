"""A race as spectators look back on it: the loads, and then each stage."""

from collections.abc import Sequence
from functools import partial

from bots.api import Bold, Card, Event, Joined, Text, View, msg
from bots.games.rocket.names import HAZARDS, RISKS, pilot_name
from bots.games.rocket.picture import draw_stage
from core.games.rocket.views import FlightView, PilotView, RaceView, result_of


def stage_by_stage(events: Sequence[Event], view: RaceView, number: int) -> list[Card]:
    """A card for the loads and one for each stage, in seat order so that the ending is not given away."""
    flights = sorted(result_of(view)["flights"], key=lambda flight: flight["seat"])
    steps: list[list[Text]] = [[Bold(msg("The loads")), *map(_load_line, flights)]]
    for stage in range(max(len(flight["stages"]) for flight in flights)):
        flying = [flight for flight in flights if stage < len(flight["stages"])]
        steps.append(
            [Bold(msg("Stage {stage}", stage=stage + 1)), *(_stage_line(each, stage) for each in flying)]
        )
    return [Card(lines, picture=partial(draw_stage, view, flown)) for flown, lines in enumerate(steps)]


def launch_record(events: Sequence[Event], view: RaceView, number: int) -> View:
    """The launch as JSON: the mission, then the result's fields."""
    return {"mission": view["mission"], **result_of(view)}


def seat_choice(view: RaceView, seat: PilotView) -> View:
    """What anyone may know of a pilot's load, as JSON: that it is sealed and, after launch, what it was."""
    flights = view["result"]["flights"] if view["result"] else ()
    loads = [
        f"risk:{each['risk']}" if "risk" in each else f"{each['fuel']} {each['payload']}"
        for each in flights
        if each["seat"] == seat["seat"] and each["fuel"] is not None
    ]
    return {"committed": seat["loaded"], "revealed": bool(loads), "plan": "".join(loads)}


def _load_line(flight: FlightView) -> Text:
    pilot = pilot_name(flight)
    if flight["fuel"] is None or flight["payload"] is None:
        return msg("{pilot} never loaded.", pilot=pilot)
    if "risk" in flight:
        return Joined([pilot, RISKS[flight["risk"]]], ": ")
    return msg(
        "{pilot}: fuel {fuel}, payload {payload}", pilot=pilot, fuel=flight["fuel"], payload=flight["payload"]
    )


def _stage_line(flight: FlightView, index: int) -> Text:
    pilot, stage = pilot_name(flight), flight["stages"][index]
    if "lost" in stage:
        return msg("💥 {pilot}: {cause}", pilot=pilot, cause=HAZARDS[stage["lost"]])
    if "risk" in flight:
        return msg("🚀 {pilot} comes through", pilot=pilot)
    return msg("🚀 {pilot}: fuel left {fuel}", pilot=pilot, fuel=stage["fuelLeft"])
