"""Random joins, drops, no-shows, replacements and corrections, in every format."""

import os
from collections import Counter
from contextlib import suppress

import pytest

from core.engine.journal import from_json, to_json
from core.machines import ledger
from core.machines.chance import Draws
from core.machines.refusals import Refusal
from core.tournaments.cup import ENDED, Cup

from .driving import DAY, FEE, MACHINE, REF, Hall

EVENTS = {
    "knockout": {"format": "knockout"},
    "third": {"format": "knockout", "third": True},
    "double": {"format": "double"},
    "heats": {"format": "heats"},
    "roundrobin": {"format": "roundrobin"},
    "swiss": {"format": "swiss"},
    "league": {"format": "roundrobin", "every": DAY, "absences": 1},
    "swiss league": {"format": "swiss", "every": DAY, "absences": 1, "rounds": 6},
    "arena": {"format": "arena", "lasts": 600},
    "teams": {"format": "arena", "lasts": 600, "teams": ["Red", "Blue", "Green"]},
    "chats": {"format": "arena", "lasts": 600, "teams": ["chats"]},
}
ORDERS = ("pause", "award", "award", "drop", "bar", "replace", "reinstate", "reinstate", "add", "postpone")
LAPS = 20 if os.environ.get("PLAYHALL_TEST_FULL_CUPS") else 1


def report(hall, draws):
    match = draws.choice(list(hall.tables))
    players = draws.shuffled(hall.tables[match])
    absent = [player for player in players if not draws.below(12)]
    places = []
    for player in (each for each in players if each not in absent):
        places[-1].append(player) if places and not draws.below(4) else places.append([player])
    hall.report(match, places if draws.below(30) else None, absent)


def meddle(hall, draws, accepted):
    player, newcomer = draws.choice(hall.players), f"p{len(hall.players)}"
    act = draws.choice([*ORDERS, "join", "join", "leave", "rest"])
    played = [each.match for each in hall.state.ties if each.match]
    with suppress(Refusal):
        if act in ORDERS:
            match = draws.choice(played) if played and (act == "postpone" or draws.below(2)) else None
            begun = [each for each in hall.tables if draws.below(2)]
            out = [each.player for each in hall.state.entrants if each.out]
            player = draws.choice(out) if out and (act == "reinstate" or not draws.below(3)) else player
            player = newcomer if act == "add" else player
            hall.order(act, player, substitute=newcomer, match=match, seconds=60, begun=begun)
        else:
            hall.move(
                newcomer if act == "join" and draws.below(2) else player, act, chat=f"chat{draws.below(3)}"
            )
        accepted[act] += 1
    if hall.state.index_of(newcomer) is not None:
        hall.players.append(newcomer)


def check_tables(hall, name):
    state = hall.state
    seated = [player for players in hall.tables.values() for player in players]
    assert name == "league" or len(seated) == len(set(seated))
    assert set(hall.tables) == {each.match for each in state.ties if each.is_running}
    assert len({each.fixture.key for each in state.ties}) == len(state.ties)
    if name != "heats":  # A heat goes on without a pilot who has been dropped.
        assert set(seated) <= {each.player for each in state.entrants if not each.out}
    assert hall.tables or MACHINE.timers(state) or state.phase != "running", "it is waiting for nothing"
    assert hall.balances[ledger.escrow("h", REF)] == MACHINE.holds(state)


@pytest.mark.parametrize("name", EVENTS)
def test_whatever_happens_it_ends_and_pays_exactly_its_pool(name):
    accepted, terms = Counter(), EVENTS[name]
    sizes = [*range(2, 14)] + ([] if terms["format"] == "roundrobin" else [17, 33])
    for lap, size in ((lap, size) for lap in range(LAPS) for size in sizes):
        draws = Draws(f"{name} {size} {lap}")
        hall = Hall(size, **terms, bestof=1 if "lasts" in terms else draws.choice([1, 1, 3]))
        for _ in range(5000):
            if hall.state.phase in ENDED:
                break
            if hall.state.phase == "paused" and not draws.below(3):
                hall.order("resume")
            elif not draws.below(3):
                meddle(hall, draws, accepted)
            elif hall.tables and draws.below(8):
                report(hall, draws)
            else:
                hall.wait(draws.below(terms.get("every", 120)))
            check_tables(hall, name)
        view = hall.view
        assert view["phase"] in ENDED, f"{size} players never finished"
        assert (hall.tables, hall.balances[ledger.escrow("h", REF)], MACHINE.timers(hall.state)) == (
            {},
            0,
            [],
        )
        prizes = sum(row["prize"] for row in view["standings"])
        if view["phase"] == "cancelled":
            assert not any(hall.balances.values())
        elif any(row["points"] or "lasts" not in terms for row in view["standings"]):
            assert (prizes, hall.balances[ledger.house("h")]) == (FEE * len(view["entrants"]), 0)
        else:
            assert prizes + hall.balances[ledger.house("h")] == FEE * len(view["entrants"])
        assert from_json(Cup, to_json(Cup, hall.state)) == hall.state
    assert accepted.keys() >= {"award", "drop", "bar", "replace", "reinstate", "leave", "pause"}
    assert ("join" in accepted) == (terms["format"] in ("swiss", "arena"))
