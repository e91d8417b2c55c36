"""Showdown as a game: setting up, and which move is allowed when."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from types import MappingProxyType

from core.api import (
    Data,
    Draws,
    Due,
    Game,
    MatchView,
    Move,
    Refusal,
    Seat,
    Seating,
    Table,
    typed,
    whole_number,
)
from core.games.showdown import commits, flow, sealing, views
from core.games.showdown.bot import choose_plan
from core.games.showdown.fight import Fight, Hand
from core.games.showdown.moves import ForTurn, Join, Reveal, SealPlan, TableOptions
from core.games.showdown.rule_data import GAME, MAP
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.views import FightView

# These gave about even wins in trials.
DEFAULT_HEXES = {2: ("D5", "H5"), 3: ("D5", "H5", "F8"), 4: ("D6", "H6", "F8", "F4")}
TUTORIAL_HEXES = ("D6", "G7")
BEACON_SLACK_SECONDS = 2

MOVES: dict[str, Callable[[Fight, Table, Move], Fight]] = {
    "plan": commits.seal,
    "commit": commits.commit,
    "reveal": commits.reveal,
    "reveal_many": commits.reveal_many,
    "unlock": commits.unlock,
}
PHASES = {
    **dict.fromkeys(("plan", "commit", "surrender"), ("planning",)),
    **dict.fromkeys(("reveal_many", "unlock"), ("revealing",)),
    **dict.fromkeys(("reveal", "claim"), ("planning", "revealing")),
}


class ShowdownV1(Game[Fight]):
    """Showdown's first rules. Each turn is a round of the table, with a planning and a revealing phase."""

    name = "showdown"
    resignation = "surrender"
    state_type = Fight
    round_word = "turn"
    event_options = MappingProxyType({"turns": GAME["min_max_turns"]})
    event_timeout = least_timeout = GAME["min_timeout"]

    def open(self, table: Table, options: Data) -> Fight:
        given = typed(TableOptions, options)
        seats: int = given.get("seats", GAME["min_players"])
        whole_number("seats", seats, GAME["min_players"], GAME["max_players"])
        turns = given.get("turns", GAME["suggested_max_turns"])
        whole_number("turns", turns, GAME["min_max_turns"], GAME["max_max_turns"])
        timeout = given.get("timeout") or GAME["default_timeout"]
        if not GAME["min_timeout"] <= timeout <= GAME["max_timeout"]:
            raise Refusal(
                "out_of_range",
                "duration",
                option="timeout",
                least=GAME["min_timeout"],
                most=GAME["max_timeout"],
            )
        _facing(given, seat=0)
        table.set_size(seats)
        street = Street(tuple(_empty_seat(number) for number in range(seats)))
        return Fight(turns, timeout, street, (Hand(),) * seats, is_tutorial=given.get("tutorial", False))

    def seated(self, game: Fight, table: Table, seat: Seat, options: Data) -> Fight:
        defaults = TUTORIAL_HEXES if game.is_tutorial else DEFAULT_HEXES[len(game.hands)]
        chosen = typed(Join, options)
        start: str = chosen.get("hex", defaults[seat.number])
        allowed = MAP["setups"][seat.number]["hexes"]
        if start not in allowed:
            raise Refusal("bad_start_hex", seat=seat.number, hexes=allowed)
        game = game.with_sheet(seat.number, hex=start, facing=_facing(chosen, seat.number))
        return flow.begin(game, table) if len(table.seating.seats) == len(game.hands) else game

    def unseated(self, game: Fight, table: Table, seat: Seat) -> Fight:
        return replace(game, street=game.street.with_sheet(seat.number, _empty_seat(seat.number)))

    def screen(self, game: Fight, table: Table, move: Move) -> None:
        seating = table.seating
        if move.name not in PHASES:
            return
        turn: int | None = move.read(ForTurn).get("turn")
        if turn not in (None, game.turn):
            raise Refusal("wrong_turn", turn=game.turn)
        if move.name == "reveal" and move.read(Reveal)["seat"] not in (None, *range(len(game.hands))):
            raise Refusal("no_such_seat", seats=len(game.hands))
        phase = "finished" if seating.is_over else game.phase
        lobby_expired = phase == "waiting" and seating.countdown and table.now >= seating.countdown.deadline
        if phase not in PHASES[move.name] and not (move.name == "claim" and lobby_expired):
            raise Refusal("wrong_phase", phase)

    def play(self, game: Fight, table: Table, move: Move) -> Fight:
        if move.name == "surrender":
            return flow.surrender(game, table, commits.fighter(game, table, move).number)
        if move.name not in MOVES:
            raise Refusal("unknown_command")
        return flow.move_on(MOVES[move.name](game, table, move), table)

    def timeout(self, game: Fight, table: Table) -> Fight:
        return flow.claim_timeout(game, table)

    def extended(self, game: Fight, table: Table) -> Fight:
        return commits.after_extension(game, table)

    def earliest_deadline(self, game: Fight) -> int:
        return commits.earliest_deadline(game)

    def reseeded(self, game: Fight, table: Table) -> Fight:
        return flow.plan_again(game, table) if table.seating.status == "playing" else game

    def timers(self, game: Fight, seating: Seating) -> Sequence[Due]:
        at = game.retry_at or sealing.round_time(game.lock_round) + BEACON_SLACK_SECONDS
        if commits.locked_seats(game) and seating.countdown and at < seating.countdown.deadline:
            return [Due(Move("unlock"), at, errand=True)]
        return []

    def awaited(self, game: Fight, seating: Seating) -> Sequence[str]:
        waiting = game.waiting_seats
        return [seat.player for seat in seating.seats if seat.number in waiting]

    def view(self, game: Fight, seating: Seating, viewer: str | None, shared: MatchView) -> FightView:
        return views.game(game, seating, viewer, shared)

    def scores(self, game: Fight, seating: Seating) -> Sequence[int]:
        return game.points

    def placings(self, game: Fight, seating: Seating) -> Sequence[Sequence[str]]:
        # In a tournament, time spent near the middle breaks ties, or hiding would win cups.
        points = [
            (total, game.turns_in_middle.count(seat) if seating.booking else 0)
            for seat, total in enumerate(game.points)
        ]
        return [
            [seat.player for seat in seating.seats if points[seat.number] == total]
            for total in sorted(set(points), reverse=True)
        ]

    def bot(self, view: FightView, draws: Draws) -> Move:
        plan, turns_left = "", view["maxTurns"] - view["turn"] + 1
        if not view["tutorial"]:  # A pupil's first opponent stands still.
            plan = choose_plan(Street.from_view(view), view["ownSeat"], turns_left, view["vp"], draws)
        return Move("plan", args=SealPlan(plan=plan, turn=view["turn"]))


class Showdown(ShowdownV1):
    """The rules of new fights. However late the reveals open, players get the whole grace for them."""

    version = 2

    def play(self, game: Fight, table: Table, move: Move) -> Fight:
        return _with_whole_grace(game, super().play(game, table, move), table)

    def timeout(self, game: Fight, table: Table) -> Fight:
        return _with_whole_grace(game, super().timeout(game, table), table)


def _with_whole_grace(before: Fight, after: Fight, table: Table) -> Fight:
    """If a move has opened the reveals after the turn's deadline, count their grace from now."""
    countdown = table.seating.countdown
    if countdown and (before.phase, after.phase) == ("planning", "revealing"):
        table.postpone(max(0, table.now + GAME["reveal_grace"] - countdown.deadline))
    return after


def _empty_seat(number: int) -> CharacterSheet:
    return CharacterSheet("", MAP["setups"][number]["facing"])


def _facing(options: Join, seat: int) -> int:
    facing: int = options.get("facing", MAP["setups"][seat]["facing"])
    if facing not in range(len(MAP["directions"])):
        raise Refusal("out_of_range", "facing")
    return facing
