import pytest

from bots.api.testing.bench import DAY, PURSE, Bench
from tests.games.dice import Dice

ANTE = 7


class DiceWithAnte(Dice):
    def seated(self, game, table, seat, options):
        table.collect(seat.player, ANTE)
        return super().seated(game, table, seat, options)

    def refunds(self, game, seating):
        return dict.fromkeys(seating.people, seating.stake + ANTE)


@pytest.mark.parametrize("way", ["cancel", "leave", "void", "claim"])
def test_a_games_own_refunds_are_paid_however_its_lobby_is_cancelled(way):
    bench = Bench(DiceWithAnte(), stake=10)
    bench.move("ben", "join")
    bench.now += DAY
    bench.move("ana", way)
    assert bench.view()["status"] == "cancelled"
    assert (bench.wallet("ana"), bench.wallet("ben")) == (PURSE, PURSE)
