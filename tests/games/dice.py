"""A second game, built on `bots.api` alone, for what Rocket does not use: many rounds and a house cut.

Three players secretly call a die, twice. The closest calls share the pot, less a tenth.
"""

from dataclasses import dataclass

from bots import api
from bots.api import Button, Card, Code, Command, Match, Move, Number, Refusal, Who, msg

ROUNDS, SEATS, TURN_SECONDS, WORST = 2, 3, 300, 6


@dataclass(frozen=True)
class Misses:
    by_seat: tuple[int, ...] = (0,) * SEATS


class Dice(api.Game[Misses]):
    name = "dice"
    state_type = Misses

    def open(self, table, options):
        table.set_size(SEATS)
        return Misses()

    def seated(self, game, table, seat, options):
        if table.seating.is_full:
            table.start()
            self._begin(table, 1)
        return game

    def play(self, game, table, move):
        seat = table.seat_of(move.actor)
        if move.name != "call" or table.seating.status != "playing":
            raise Refusal("wrong_phase")
        table.seal(seat, str(move.args["face"]))
        return game if self.awaited(game, table.seating) else self.timeout(game, table)

    def timeout(self, game, table):
        seating, roll = table.seating, table.draws().between(1, 6)
        calls = {number: int(sealed.choice) for number, sealed in seating.sealed.items()}
        game = Misses(
            tuple(old + (abs(calls[n] - roll) if n in calls else WORST) for n, old in enumerate(game.by_seat))
        )
        table.record("rolled", roll=roll)
        table.close_round()
        if seating.round.number < ROUNDS:
            self._begin(table, seating.round.number + 1)
        else:
            winners = self.placings(game, seating)[0]
            table.finish("won", dict.fromkeys(winners, seating.pot * 9 // 10 // len(winners)))
        return game

    def awaited(self, game, seating):
        return [seat.player for seat in seating.seats if seating.round and seat.number not in seating.sealed]

    def view(self, game, seating, viewer, shared):
        return shared | {"misses": list(game.by_seat)}

    def placings(self, game, seating):
        totals = sorted({game.by_seat[seat.number] for seat in seating.seats})
        return [
            [seat.player for seat in seating.seats if game.by_seat[seat.number] == total] for total in totals
        ]

    def bot(self, view, draws):
        return Move("call", args={"face": draws.between(1, 6)})

    def _begin(self, table, number):
        table.open_round(number)
        table.set_clock(TURN_SECONDS)
        table.call("turn", self.awaited(None, table.seating))


def card(view):
    line = msg(
        "Dice {id} is {phase}, in round {round}",
        id=Code(view["id"]),
        phase=view["phase"],
        round=view["round"] or 0,
    )
    if view["status"] == "waiting":
        return Card([line], buttons=[[Button("Sit", "dice join", {"match": view["id"]})]])
    if view["status"] == "finished" and not view["tournament"]:
        return Card([line], buttons=[[Button(msg("Rematch"), "dice rematch", {"match": view["id"]})]])
    if view["status"] != "playing":
        return Card([line])
    this_round = {"match": view["id"], "round": view["round"]}
    calls = [Button(f"Call {face}", "dice call", {"face": face, **this_round}) for face in (3, 4)]
    return Card(
        [line, msg("Commitment: {hash}", hash=view["commitment"])], buttons=[calls], call_buttons=calls
    )


def turn_news(event, view):
    lines = [msg("{player}, call the die", player=Who(player, ping=True)) for player in event.data["players"]]
    return Card(lines, buttons=card(view).buttons) if lines else None


def command(name, run, *options):
    return Command(f"dice {name}", msg("A test command"), run, options, receipt=api.table_receipt)


plugin = api.Plugin(
    rules=[Dice()],
    title=msg("Dice"),
    pitch=msg("Call the die."),
    how_to_play=[msg("Call the die, twice.")],
    commands=[
        command(
            "new",
            lambda call: call.open_table("dice", call["stake"]),
            api.Amount("stake", msg("Stake"), default=0),
        ),
        command("join", lambda call: call.play("join"), Match(game="dice")),
        command(
            "call",
            lambda call: call.play("call", face=call["face"]),
            Number("face", msg("Face"), 1, 6, required=True, secret=True),
            Match(game="dice"),
            api.ROUND,
        ),
        api.leave_command("dice"),
    ],
    menu=[Button(msg("Roll dice"), "dice new")],
    card=card,
    news={"turn": turn_news},
)
