"""Player against player: each round, both secretly choose a shot and a keeper's plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from core.api import Data, Draws, Game, MatchView, Move, Refusal, Seat, Seating, SeatView, Table, typed
from core.games.shootout import records
from core.games.shootout.config import MAX_LEAGUE_TIMEOUT, MAX_TIMEOUT, Config, checked_timeout
from core.games.shootout.house import house_plan, house_shot
from core.games.shootout.kick import Plan, Shot
from core.games.shootout.moves import KickMove, RoundPlayed, TableOptions, Tallies
from core.games.shootout.records import KickRecord
from core.games.shootout.score import verdict
from core.games.shootout.views import DuellistView, DuelView

CONFIG = Config(win_by=1)
TOSS_ROUND = 0
HOUSE_PERCENT = 5
IDLE_ROUNDS = 2


@dataclass(frozen=True, slots=True)
class Duel:
    """A duel's state between moves. `idle` counts each seat's rounds in a row without any choice."""

    mode: Literal["duel"]
    timeout: int
    invited: str | None
    first: int = 0
    goals: tuple[bool, ...] = ()
    idle: tuple[int, ...] = (0, 0)
    last_kicks: tuple[KickRecord, ...] = ()
    winner: int | None = None

    def goals_of(self, seat: int) -> tuple[bool, ...]:
        return self.goals[(seat - self.first) % 2 :: 2]


@dataclass(frozen=True, slots=True)
class Choice:
    """A player's shot and keeper's plan for one round. Its `str` is what is sealed."""

    shot: Shot | None = None
    plan: Plan | None = None

    @property
    def is_complete(self) -> bool:
        return self.shot is not None and self.plan is not None

    def __str__(self) -> str:
        return ";".join(",".join(map(str, part or ())) for part in (self.shot, self.plan))

    @classmethod
    def of(cls, seating: Seating, seat: int) -> "Choice":
        return cls._read(seating.sealed[seat].choice if seat in seating.sealed else ";")

    @classmethod
    @lru_cache(1024)
    def _read(cls, text: str) -> "Choice":
        shot, plan = ([int(number) for number in part.split(",") if number] for part in text.split(";"))
        return cls(Shot(*shot) if shot else None, Plan(*plan) if plan else None)


class DuelRules(Game[Duel]):
    """The rules of a duel. Round 0 is the toss."""

    name = "shootout"
    state_type = Duel

    def open(self, table: Table, options: Data) -> Duel:
        given = typed(TableOptions, options)
        invited: str | None = given.get("player")
        if invited and invited == table.seating.host:
            raise Refusal("bad_option", "own_duel")
        table.set_size(2)
        table.open_round(TOSS_ROUND)
        if invited:
            table.call("challenged", [invited])
        most = MAX_TIMEOUT if table.seating.host else MAX_LEAGUE_TIMEOUT
        return Duel("duel", checked_timeout(given.get("timeout"), most), invited)

    def seated(self, game: Duel, table: Table, seat: Seat, options: Data) -> Duel:
        if game.invited not in (None, seat.player) and seat.player != table.seating.host:
            raise Refusal("not_allowed", "invited", player=game.invited)
        if not table.seating.is_full:
            return game
        table.seal(seat, "")  # Only so that the luck and request of whoever accepts stir the toss.
        table.start()
        game = replace(game, first=table.draws().below(2))
        table.close_round()
        self._begin(game, table, TOSS_ROUND + 1)
        table.call("kick_off", table.seating.people)
        return game

    def play(self, game: Duel, table: Table, move: Move) -> Duel:
        if move.name not in ("kick", "keep", "choose", "forfeit"):
            raise Refusal("wrong_phase", "not_a_pot")
        if table.seating.status != "playing":
            raise Refusal("wrong_phase", "unaccepted")
        seat = table.seat_of(move.actor)
        if move.name == "forfeit":
            table.close_round()
            return self._end(game, table, 1 - seat.number, "forfeited")
        choice = Choice.of(table.seating, seat.number)
        if move.name != "keep":
            choice = replace(choice, shot=Shot.checked(move.read(KickMove)["shot"]))
        if move.name != "kick":
            choice = replace(choice, plan=Plan.checked(move.read(KickMove)["plan"]))
        table.seal(seat, str(choice))
        return game if self.awaited(game, table.seating) else self.timeout(game, table)

    def timeout(self, game: Duel, table: Table) -> Duel:
        """Play the round with whatever has been chosen."""
        seating = table.seating
        assert seating.round is not None
        game = replace(
            game, idle=tuple(0 if seat in seating.sealed else game.idle[seat] + 1 for seat in (0, 1))
        )
        if gone := [seat for seat in (0, 1) if game.idle[seat] >= IDLE_ROUNDS]:
            table.close_round()
            return self._end(game, table, 1 - gone[0] if len(gone) == 1 else None, "timeout")
        late = list(self.awaited(game, seating))
        game = self._kicks(game, table)
        for player in seating.people:
            # Not for a shot that the house took in a late player's place.
            if player not in late and (tally := records.panenkas(game.last_kicks, player)):
                table.score(player, kicks=0, goals=0, panenkas=tally["panenkas"])
        table.close_round()
        played: RoundPlayed = {
            "round": seating.round.number,
            "kicks": list(game.last_kicks),
            "goals": list(game.goals),
            "late": late,
        }
        if ending := verdict(game.goals, CONFIG.win_by):
            table.record("round_played", players=[], **played)
            return self._end(game, table, game.first if ending == "won" else 1 - game.first, "won")
        self._begin(game, table, seating.round.number + 1)
        table.call("round_played", seating.people, **played)
        return game

    def awaited(self, game: Duel, seating: Seating) -> Sequence[str]:
        if seating.status != "playing":
            return []
        return [seat.player for seat in seating.seats if not _chosen(seating, seat).is_complete]

    def view(self, game: Duel, seating: Seating, viewer: str | None, shared: MatchView) -> DuelView:
        players = [
            _duellist_view(game, seating, seat, player)
            for player, seat in zip(shared["players"], seating.seats, strict=True)
        ]
        ended = "drawn" if game.winner is None else "won"
        return {
            **shared,
            "mode": game.mode,
            "phase": {"waiting": "open", "finished": ended}.get(seating.status, seating.status),
            "players": players,
            "round": shared["round"] or TOSS_ROUND,
            "invited": {"addr": game.invited} if game.invited else None,
            "config": CONFIG.view(),
            "timeout": game.timeout,
            "first": game.first if seating.is_full else None,
            "lastKicks": list(game.last_kicks),
            "winner": None if game.winner is None else {"addr": seating.seats[game.winner].player},
        }

    def scores(self, game: Duel, seating: Seating) -> Sequence[int]:
        return [sum(game.goals_of(seat)) for seat in (0, 1)]

    def placings(self, game: Duel, seating: Seating) -> Sequence[Sequence[str]]:
        players = [seat.player for seat in seating.seats]
        return [players] if game.winner is None else [[players[game.winner]], [players[1 - game.winner]]]

    def bot(self, view: DuelView, draws: Draws) -> Move:
        shot, plan = _house_choice(draws)
        return Move("choose", args=KickMove(shot=shot.view(), plan=plan.view()))

    def _begin(self, duel: Duel, table: Table, number: int) -> None:
        table.open_round(number)
        table.set_clock(duel.timeout)

    def _kicks(self, duel: Duel, table: Table) -> Duel:
        """Take a round's two kicks, or only the first if it decides the duel."""
        seating, draws = table.seating, table.draws()
        duel = replace(duel, last_kicks=())
        for shooter in (duel.first, 1 - duel.first):
            stand_in = _house_choice(draws.fork(f"missing|{shooter}"))
            shot = Choice.of(seating, shooter).shot or stand_in[0]
            plan = Choice.of(seating, 1 - shooter).plan or stand_in[1]
            seed = draws.fork(f"kick|{shooter}").seed
            kick = records.take_kick(
                len(duel.goals), seating.seats[shooter].player, shot, plan, seed, CONFIG, table.now
            )
            duel = replace(
                duel, goals=(*duel.goals, *records.goals([kick])), last_kicks=(*duel.last_kicks, kick)
            )
            if verdict(duel.goals, CONFIG.win_by):
                break
        return duel

    def _end(self, duel: Duel, table: Table, winner: int | None, reason: str) -> Duel:
        seating = table.seating
        for seat in seating.seats if winner is not None else ():
            own = duel.goals_of(seat.number)
            tallies = Tallies(kicks=len(own), goals=sum(own))
            table.score(seat.player, int(seat.number == winner), played=1, **tallies)
        prize = seating.pot - seating.pot * HOUSE_PERCENT // 100
        table.finish(reason, None if winner is None else {seating.seats[winner].player: prize})
        return replace(duel, winner=winner)


def _chosen(seating: Seating, seat: Seat) -> Choice:
    """What a seat has chosen so far in the round under way."""
    return Choice.of(seating, seat.number) if seating.status == "playing" else Choice()


def _duellist_view(duel: Duel, seating: Seating, seat: Seat, shared: SeatView) -> DuellistView:
    choice = _chosen(seating, seat)
    return {
        **shared,
        "hasShot": choice.shot is not None,
        "hasPlan": choice.plan is not None,
        "idle": duel.idle[seat.number],
        "goals": list(duel.goals_of(seat.number)),
    }


def _house_choice(draws: Draws) -> tuple[Shot, Plan]:
    """The house's shot and plan, for a house bot or a late player.

    They come from two seeds, so that the one says nothing of the other.
    """
    return house_shot(bytes.fromhex(draws.fork("shot").seed), CONFIG), house_plan(
        bytes.fromhex(draws.fork("plan").seed)
    )
