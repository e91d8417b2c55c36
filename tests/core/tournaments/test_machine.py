"""Random play of the tournament machine itself, with its tables' reports made up."""

from contextlib import suppress

import pytest

from core.engine.journal import from_json, to_json
from core.machines import ledger
from core.machines.chance import Draws, MatchSecret, digest
from core.machines.machine import Context, Move
from core.machines.refusals import Refusal
from core.tournaments.cup import Cup, tournament_ref
from core.tournaments.formats import FORMATS
from core.tournaments.machine import TournamentMachine

MACHINE, FEE = TournamentMachine(), 7
CONTEXT = Context(tournament_ref("cup"), "h", 1_800_000_000, MatchSecret(digest("secret")))


class Hall:
    def __init__(self, size, terms):
        self.state, self.tables = None, {}
        self.players = [f"p{number}" for number in range(size)]
        self.balances = {ledger.wallet("h", player): FEE for player in self.players}
        self.move(
            "boss",
            "open",
            channel="c",
            terms={"name": "Cup", "game": "any", "timeout": 45, "fee": FEE, "size": size} | terms,
        )
        for player in self.players:
            self.move(player, "join")
        self.move("boss", "start")

    def move(self, actor, name, **args):
        self.apply(Move(name, actor, args))
        while (timers := MACHINE.timers(self.state)) and timers[0].think:
            self.apply(MACHINE.think(self.state, timers[0].move, CONTEXT))

    def apply(self, move):
        step = MACHINE.apply(self.state, move, CONTEXT)
        self.state = step.state
        self.balances |= ledger.balances_after(self.balances, step.transfers)
        for send in step.sends:
            if send.move.name == "open":
                assert len(send.move.args["players"]) >= 2
                self.tables[send.to.id] = send.move.args["players"]
            elif send.move.name == "void":
                del self.tables[send.to.id]

    def report(self, draws):
        match = draws.choice(list(self.tables))
        players = draws.shuffled(self.tables.pop(match))
        absent = [player for player in players if not draws.below(25)]
        places = []
        for player in (each for each in players if each not in absent):
            places[-1].append(player) if places and not draws.below(4) else places.append([player])
        self.move(None, "result", match=match, placings=places if draws.below(30) else None, absent=absent)


@pytest.mark.parametrize("name", FORMATS)
def test_whatever_happens_it_ends_with_the_pool_paid_and_nobody_at_two_tables(name):
    for size in [*range(2, 20), 32] + ([] if name == "roundrobin" else [33, 65]):
        draws = Draws(f"{name} {size}")
        hall = Hall(size, {"format": name, "bestof": draws.choice([1, 1, 3])})
        for _ in range(20_000):
            if hall.state.phase == "finished":
                break
            with suppress(Refusal):
                if hall.state.phase == "paused" and not draws.below(3):
                    hall.move("boss", "resume")
                elif draws.below(10) and hall.tables:
                    hall.report(draws)
                else:
                    assert hall.tables or hall.state.phase == "paused", (
                        f"{size} players are waiting for nothing"
                    )
                    act = draws.choice(["pause", "award", "award", "drop"])
                    hall.move("boss", act, player=draws.choice(hall.players), begun=[])
            seated = [player for players in hall.tables.values() for player in players]
            assert len(seated) == len(set(seated))
        view = MACHINE.view(hall.state, None)
        assert (view["phase"], hall.tables, hall.balances[ledger.escrow("h", CONTEXT.ref)]) == (
            "finished",
            {},
            0,
        )
        has_winner = any(row["place"] == 1 for row in view["standings"])
        assert sum(row["prize"] for row in view["standings"]) == FEE * size or not has_winner
        assert from_json(Cup, to_json(Cup, hall.state)) == hall.state
