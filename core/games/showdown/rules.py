"""Showdown as a game: setting up, and which move is allowed when."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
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
from core.games.showdown import commits, flow, hearts, sealing, starts, views
from core.games.showdown.bot import choose_plan
from core.games.showdown.fight import Fight, Hand
from core.games.showdown.moves import MODES, ForTurn, Join, Reveal, SealPlan, TableOptions
from core.games.showdown.rule_data import GAME, HEARTS, MAP
from core.games.showdown.sheets import CharacterSheet, Street
from core.games.showdown.views import FightView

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
    reads_back_alike = True
    round_word = "turn"
    event_options = MappingProxyType({"turns": GAME["min_max_turns"]})
    event_timeout = least_timeout = GAME["min_timeout"]
    _moves: Mapping[str, Callable[[Fight, Table, Move], Fight]] = MappingProxyType(MOVES)

    def open(self, table: Table, options: Data) -> Fight:
        return _new_fight(table, typed(TableOptions, options), is_hearts=False)

    def seated(self, game: Fight, table: Table, seat: Seat, options: Data) -> Fight:
        return _begin_if_full(starts.in_set_up_hex(game, seat.number, typed(Join, options)), table)

    def unseated(self, game: Fight, table: Table, seat: Seat) -> Fight:
        empty = _empty_seat(seat.number, is_hearts=game.street.is_hearts)
        return replace(game, street=game.street.with_sheet(seat.number, empty))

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
        if move.name not in self._moves:
            raise Refusal("unknown_command")
        return flow.move_on(self._moves[move.name](game, table, move), table)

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
        return views.game(game, seating, viewer, shared, {})

    def scores(self, game: Fight, seating: Seating) -> Sequence[int]:
        return hearts.left(game.street) if game.street.is_hearts else game.points

    def placings(self, game: Fight, seating: Seating) -> Sequence[Sequence[str]]:
        # In a tournament, time spent near the middle breaks ties, or hiding would win cups.
        points = [
            (*standing, game.turns_in_middle.count(seat) if seating.booking else 0)
            for seat, standing in enumerate(game.standings)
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
    """The rules of new fights.

    They add Hearts, start the seats where wins come out even, give players the whole grace for their
    reveals, however late those open, and journal each plan that will not open.
    """

    version = 2
    _moves = MappingProxyType(
        {
            **MOVES,
            "reveal_many": partial(commits.reveal_many, notes_unopened=True),
            "unlock": partial(commits.unlock, notes_unopened=True),
        }
    )

    def open(self, table: Table, options: Data) -> Fight:
        given = typed(TableOptions, options)
        if (mode := given.get("mode", "classic")) not in MODES:
            raise Refusal("bad_option", "choice", option="mode", choices=list(MODES))
        return _new_fight(table, given, is_hearts=mode == "hearts")

    def seated(self, game: Fight, table: Table, seat: Seat, options: Data) -> Fight:
        return _begin_if_full(starts.in_even_start(game, seat.number, typed(Join, options)), table)

    def view(self, game: Fight, seating: Seating, viewer: str | None, shared: MatchView) -> FightView:
        return views.game(game, seating, viewer, shared, views.mode_fields(game))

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


def _new_fight(table: Table, given: TableOptions, *, is_hearts: bool) -> Fight:
    seats: int = given.get("seats", GAME["min_players"])
    whole_number("seats", seats, GAME["min_players"], GAME["max_players"])
    turns = given.get("turns", HEARTS["turns"] if is_hearts else GAME["suggested_max_turns"])
    whole_number("turns", turns, GAME["min_max_turns"], GAME["max_max_turns"])
    timeout = given.get("timeout") or GAME["default_timeout"]
    least = (HEARTS if is_hearts else GAME)["min_timeout"]
    if not least <= timeout <= GAME["max_timeout"]:
        raise Refusal("out_of_range", "duration", option="timeout", least=least, most=GAME["max_timeout"])
    starts.facing(given, seat=0)
    table.set_size(seats)
    street = Street(tuple(_empty_seat(number, is_hearts=is_hearts) for number in range(seats)))
    return Fight(turns, timeout, street, (Hand(),) * seats, is_tutorial=given.get("tutorial", False))


def _begin_if_full(fight: Fight, table: Table) -> Fight:
    return flow.begin(fight, table) if len(table.seating.seats) == len(fight.hands) else fight


def _empty_seat(number: int, *, is_hearts: bool) -> CharacterSheet:
    sheet = CharacterSheet("", MAP["setups"][number]["facing"])
    if is_hearts:
        sheet.hearts = HEARTS["hearts"]
        sheet.guns[0].location, sheet.guns[0].cocked = "gun_hand", True
    return sheet
