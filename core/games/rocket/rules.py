"""The race: loading, launching and who takes the pot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from core.api import (
    Data,
    Draws,
    Game,
    MatchView,
    Move,
    Refusal,
    Seat,
    Seating,
    Table,
    is_bot,
    typed,
)
from core.games.rocket import daring
from core.games.rocket.flight import PAYLOAD_WEIGHT, Flight, Load, Mission, Scoring, fly
from core.games.rocket.loading import has_load, sealed_loads, written
from core.games.rocket.moves import LoadMove, RaceOptions
from core.games.rocket.presets import presets
from core.games.rocket.views import (
    FlightView,
    LoadView,
    MissionView,
    RaceView,
    ResultView,
    StageView,
    mission_of,
)

SEATS = 4
MISSION_ROUND, LAUNCH_ROUND = 0, 1
BOT_TRIM = 2  # The most payload that a house bot leaves behind, so that it is not a copy of a preset.


@dataclass(frozen=True, slots=True)
class Finisher:
    """A pilot's entry in the ranking."""

    seat: Seat
    flight: Flight | None  # None for a pilot who never loaded.

    @property
    def rank_score(self) -> int:
        return self.flight.score if self.flight else -1


@dataclass(frozen=True, slots=True)
class Race:
    """A race's state between moves. The loads are sealed in the table, not kept here."""

    mission: Mission
    host_called: bool = False
    ranking: tuple[Finisher, ...] = ()
    winner: str | None = None
    photo_finish: bool = False
    points: int = 0


class Rocket(Game[Race]):
    """Rocket's rules. Round 0 draws the mission, and round 1 is the launch."""

    name = "rocket"
    state_type = Race
    reads_back_alike = True
    one_table_at_a_time = True
    no_show_deadlines = event_turns = 1
    has_heats = True

    def open(self, table: Table, options: Data) -> Race:
        scoring: Scoring = typed(RaceOptions, options).get("scoring", "classic")
        if scoring not in PAYLOAD_WEIGHT:
            raise Refusal("bad_option", "choice", option="scoring", choices=list(PAYLOAD_WEIGHT))
        table.set_size(SEATS)
        table.open_round(MISSION_ROUND)
        mission = Mission.drawn(table.draws(), scoring)
        table.record("mission", **_mission_view(mission))
        table.close_round()
        table.open_round(LAUNCH_ROUND)
        return Race(mission)

    def seated(self, game: Race, table: Table, seat: Seat, options: Data) -> Race:
        host = table.seating.host
        if host is None or seat.player == host or is_bot(seat.player):
            return game
        game = self._load(game, table, seat, typed(LoadMove, options))
        if table.seating.is_over or (game.host_called and not table.seating.is_full):
            return game
        if host in self.awaited(game, table.seating):
            table.call("ready", [host])
        return replace(game, host_called=True)

    def unseated(self, game: Race, table: Table, seat: Seat) -> Race:
        return replace(game, host_called=game.host_called and len(table.seating.people) > 1)

    def play(self, game: Race, table: Table, move: Move) -> Race:
        match move.name:
            case "load":
                return self._load(game, table, table.seat_of(move.actor), move.read(LoadMove))
            case "start":
                return self._start(game, table, move)
        raise Refusal("unknown_command")

    def timeout(self, game: Race, table: Table) -> Race:
        return _launch(game, table)

    def awaited(self, game: Race, seating: Seating) -> Sequence[str]:
        host_can_start = len(seating.seats) > 1 and not seating.is_full
        return [
            seat.player
            for seat in seating.seats
            if seat.number not in seating.sealed or (seat.player == seating.host and host_can_start)
        ]

    def view(self, game: Race, seating: Seating, viewer: str | None, shared: MatchView) -> RaceView:
        seat = seating.seat_of(viewer)
        mine = sealed_loads(game.mission, seating).get(seat.number) if seat else None
        return {
            **shared,
            "players": [{**player, "loaded": bool(player["commit"])} for player in shared["players"]],
            "round": shared["round"] or MISSION_ROUND,
            "mission": _mission_view(game.mission),
            "load": _load_view(game.mission, mine) if mine else None,
            "result": _result_view(game) if game.ranking else None,
        }

    def scores(self, game: Race, seating: Seating) -> Sequence[int]:
        return [max(0, each.rank_score) for each in sorted(game.ranking, key=lambda each: each.seat.number)]

    def placings(self, game: Race, seating: Seating) -> Sequence[Sequence[str]]:
        return [[finisher.seat.player for finisher in place] for place in _places(game)]

    def bot(self, view: RaceView, draws: Draws) -> Move:
        mission = mission_of(view)
        if mission.is_daring:
            return Move("load", args=LoadMove(risks=daring.house_risks(mission.weather, draws)))
        load = draws.choice(list(presets(mission).values()))
        payload = max(0, load.payload - draws.below(BOT_TRIM + 1))
        return Move("load", args=LoadMove(fuel=load.fuel, payload=payload))

    def _load(self, race: Race, table: Table, seat: Seat, args: LoadMove) -> Race:
        table.seal(seat, written(race.mission, args))
        if table.seating.is_full and len(table.seating.sealed) == table.seating.size:
            return _launch(race, table)
        return race

    def _start(self, race: Race, table: Table, move: Move) -> Race:
        table.require_host()
        host, args = table.seat_of(move.actor), move.read(LoadMove)
        if len(table.seating.seats) < 2:
            raise Refusal("not_enough_players")
        luck: str = args.get("luck", "")
        if host.number not in table.seating.sealed or has_load(args):
            table.seal(host, written(race.mission, args))
        elif luck:
            table.seal(host, table.seating.sealed[host.number].choice)
        if len(table.seating.sealed) < len(table.seating.seats):
            raise Refusal("too_early", "bot_loading")
        return _launch(race, table)


def _launch(race: Race, table: Table) -> Race:
    """Fly every load, rank the pilots and pay out."""
    seating, loads, draws = table.seating, sealed_loads(race.mission, table.seating), table.draws()
    flown = daring.fly if race.mission.is_daring else fly
    finishers = [
        Finisher(seat, flown(race.mission, loads[seat.number], draws.fork(seat.number)))
        if seat.number in loads
        else Finisher(seat, None)
        for seat in seating.seats
    ]
    finishers.sort(key=lambda finisher: -finisher.rank_score)
    leaders = [each for each in finishers if each.rank_score == finishers[0].rank_score and _survived(each)]
    race = replace(race, ranking=tuple(finishers))
    if leaders:
        first = draws.fork("photo_finish").choice(leaders)
        winner = first.seat.player
        # Points for beating only house bots could be farmed without end.
        points = race.mission.reward if len(seating.people) > 1 and not is_bot(winner) else 0
        ranking = (first, *(each for each in finishers if each != first))
        race = replace(race, ranking=ranking, winner=winner, photo_finish=len(leaders) > 1, points=points)
    for player in seating.people:
        table.score(player, played=1)
    table.record("launched", **_result_view(race))
    table.close_round()
    if race.winner is None:
        table.finish("all_lost", payouts=None)
    else:
        table.finish("won", {race.winner: seating.pot}, {race.winner: race.points})
    return race


def _survived(finisher: Finisher) -> bool:
    return finisher.flight is not None and finisher.flight.lost is None


def _places(race: Race) -> list[list[Finisher]]:
    """The ranking, grouped into places. The winner stands alone; others with equal scores share one."""
    tied = groupby(
        race.ranking, key=lambda finisher: (finisher.seat.player == race.winner, finisher.rank_score)
    )
    return [list(place) for _, place in tied]


def _mission_view(mission: Mission) -> MissionView:
    view: MissionView = {
        "weather": mission.weather,
        "altitude": mission.altitude,
        "reward": mission.reward,
        "scoring": mission.scoring,
        "dangerLine": None if mission.is_daring else mission.danger_line,
    }
    if mission.is_daring:
        view["risks"] = [
            {"risk": risk, "payload": payload, "chance": daring.chance(mission.weather, risk)}
            for risk, payload in zip(daring.RISKS, daring.PAYLOADS, strict=True)
        ]
    return view


def _load_view(mission: Mission, load: Load) -> LoadView:
    view = LoadView(fuel=load.fuel, payload=load.payload)
    if mission.is_daring:
        view["risk"] = daring.risk_of(load.payload)
    return view


def _result_view(race: Race) -> ResultView:
    flights: list[FlightView] = []
    for place in _places(race):
        flights += [_flight_view(race.mission, finisher, rank=len(flights) + 1) for finisher in place]
    return {
        "winner": race.winner,
        "photoFinish": race.photo_finish,
        "points": race.points,
        "flights": flights,
    }


def _flight_view(mission: Mission, finisher: Finisher, rank: int) -> FlightView:
    flight = finisher.flight
    stages: list[StageView] = []
    if flight:
        for stage, fuel in enumerate(flight.fuel_left, start=1):
            stages.append({"stage": stage, "fuelLeft": fuel, "payload": flight.load.payload})
        if flight.lost:
            stages.append({"stage": len(stages) + 1, "lost": flight.lost})
    view: FlightView = {
        "addr": finisher.seat.player,
        "seat": finisher.seat.number,
        "rank": rank,
        "fuel": flight.load.fuel if flight else None,
        "payload": flight.load.payload if flight else None,
        "survived": _survived(finisher),
        "score": flight.score if flight else 0,
        "stages": stages,
    }
    if flight and mission.is_daring:
        view["risk"] = daring.risk_of(flight.load.payload)
    return view
