"""Plays Showdown on its real machine, and sums a match up."""

from dataclasses import dataclass
from functools import cache

from bots.api.testing.bench import PEOPLE, Bench
from core.games.showdown import footwork
from core.games.showdown.deck import MISS
from core.games.showdown.rules import Showdown
from core.machines.chance import Draws, digest

# The bot keeps few fighters' routes, to save memory. Keeping them all halves the time that this takes.
footwork._routes = cache(footwork._routes.__wrapped__)


@dataclass(frozen=True)
class Played:
    turns: int
    winners: list[int]  # Several seats, in a draw.
    first_to_hit: int | None  # None if nobody hit, or if the first hits came in the same slot.


def play(mode, players, seed):
    """One match with the mode's default turns and starts, between these players in seat order."""
    people = PEOPLE[: len(players)]
    bench = Bench(Showdown(), seed, host=None, players=list(people), options={"mode": mode})
    while not bench.state.seating.is_over:
        fight = bench.state.game
        seat = fight.waiting_seats[0]
        plan = players[seat](fight, seat, Draws(digest(seed, fight.turn, seat)))
        bench.move(people[seat], "plan", plan=plan)
    winners = bench.machine.rules.placings(bench.state.game, bench.state.seating)[0]
    return Played(bench.state.game.turn, list(map(people.index, winners)), _first_to_hit(bench))


def _first_to_hit(bench):
    records = [
        each.data["record"] for entry in bench.entries for each in entry.events if each.name == "resolved"
    ]
    hits = [
        ((record["turn"], event["seg"]), event["p"])
        for record in records
        for event in record["events"]
        if event.get("hit", MISS) != MISS
    ]
    first = [seat for when, seat in hits if when == hits[0][0]]
    return first[0] if len(first) == 1 else None
