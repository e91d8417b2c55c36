"""The keys of a race's JSON view, and of its `mission` and `launched` events."""

from typing import NotRequired, TypedDict

from core.api import MatchView, SeatView
from core.games.rocket.flight import Mission, Scoring


class RiskView(TypedDict):
    risk: int
    payload: int
    chance: int  # Of surviving, in percent.


class MissionView(TypedDict):
    weather: int
    altitude: int
    reward: int
    scoring: Scoring
    dangerLine: int | None  # None in a daring race, which has `risks` instead.
    risks: NotRequired[list[RiskView]]


class LoadView(TypedDict):
    fuel: int
    payload: int
    risk: NotRequired[int]  # Only in a daring race.


class StageView(TypedDict):
    """One stage of a flight. It has `fuelLeft` and `payload` if it was survived, and otherwise `lost`."""

    stage: int
    fuelLeft: NotRequired[int]
    payload: NotRequired[int]
    lost: NotRequired[str]


class FlightView(TypedDict):
    addr: str
    seat: int
    rank: int
    fuel: int | None  # Both are None for a pilot who never loaded.
    payload: int | None
    survived: bool
    score: int
    stages: list[StageView]
    risk: NotRequired[int]  # Only for a daring race's load.


class ResultView(TypedDict):
    winner: str | None
    photoFinish: bool
    points: int
    flights: list[FlightView]


class PilotView(SeatView):
    loaded: bool


class RaceView(MatchView):
    """A race as one viewer sees it. No load but the viewer's own is in it before the launch."""

    players: list[PilotView]
    round: int
    mission: MissionView
    load: LoadView | None  # The viewer's own.
    result: ResultView | None


class Ready(TypedDict):
    """The event that tells the host that the race can launch."""

    players: list[str]


def mission_of(view: RaceView) -> Mission:
    shown = view["mission"]
    return Mission(shown["weather"], shown["altitude"], shown["reward"], shown["scoring"])


def result_of(view: RaceView) -> ResultView:
    """The result of a race that is known to have launched."""
    assert view["result"] is not None
    return view["result"]
