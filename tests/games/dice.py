"""A fourth game for every club. It is the example's rules with what they lack: a third seat and a house cut.

Three players secretly call a five-sided die, twice. The closest calls share the pot, less a tenth.
"""

from dataclasses import replace

from bots import api
from bots.api import Button, Card, Code, Command, Match, Number, Who, msg
from docs.example.pearls import DEEPEST as FACES
from docs.example.pearls import Pearls

ROUNDS, WORST = 2, 6


class Dice(Pearls):
    name = "dice"
    seats = 3

    def timeout(self, game, table):
        seating, roll = table.seating, table.draws().between(1, FACES)
        misses = {number: abs(int(sealed.choice) - roll) for number, sealed in seating.sealed.items()}
        game = replace(game, scores=tuple(old - misses.get(n, WORST) for n, old in enumerate(game.scores)))
        table.record("rolled", roll=roll)
        table.close_round()
        if seating.round.number < ROUNDS:
            self.begin(game, table, seating.round.number + 1)
        else:
            winners = self.placings(game, seating)[0]
            table.finish("won", dict.fromkeys(winners, seating.pot * 9 // 10 // len(winners)))
        return game

    def view(self, game, seating, viewer, shared):
        return shared | {"misses": [-score for score in game.scores]}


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
            lambda call: call.play("dive", depth=call["face"]),
            Number("face", msg("Face"), 1, FACES, required=True, secret=True),
            Match(game="dice"),
            api.ROUND,
        ),
        api.leave_command("dice"),
    ],
    menu=[Button(msg("Roll dice"), "dice new")],
    card=card,
    news={"turn": turn_news},
)
