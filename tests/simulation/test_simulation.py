import os
import subprocess
import sys
from pathlib import Path

import pytest

from . import bugs
from .chaos import USUAL
from .promises import Violation
from .world import simulate


def test_the_promise_holds_through_every_kind_of_fault():
    """Any change to the product changes what a seed does, so this takes as many seeds as it needs."""
    unseen = {
        *USUAL,
        "rewinds",
        "roles given",
        "roles taken",
        "seasons crown",
        "lfg opened",
        "from browsers",
        *("imports pay", "corrections reverse", "corrections reset", "hall lift"),
        "shootout_calendar played",
        "shootout_challenge close",
        *(f"{kind} finished" for kind in ("rocket", "shootout", "showdown", "tournament")),
    }
    for seed in range(1, 21):
        run = simulate(seed, 700, rates=USUAL)
        unseen -= {*run.faults, *+run.tally}
        if not unseen:
            break
    assert not unseen


def test_a_seed_replays_in_another_process():
    command = [sys.executable, "-m", "tests.simulation.soak", "--replay", "3", "--each", "150"]
    lines = []
    trace = simulate(3, 150, echo=lines.append).trace
    other = subprocess.run(
        command,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.splitlines() == [*lines, f"Trace {trace}"]


@pytest.mark.parametrize(
    ("plant", "faults", "caught"),
    [
        (bugs.no_idempotency_key, {"request repeated": 0.5}, "requests: .* took effect"),
        (bugs.trusting_stale_redis, {"Redis write lost": 0.5}, "refused .* on revision|was dropped"),
        (bugs.showing_the_state_from_before_its_own_move, {}, "requests: .* was shown as it was before"),
        (bugs.payout_outside_the_transaction, {}, "books: escrow.* holds"),
        (
            bugs.firing_without_the_timers_row,
            {"quiet spell": 0.1, "SQL stalls": 0.01},
            "deadlines: .* fired twice",
        ),
        (bugs.failed_send_counted_as_delivered, {"platform fails before send": 0.3}, "notices: never told"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_planted_bug_is_caught(monkeypatch, plant, faults, caught):
    plant(monkeypatch)
    with pytest.raises(Violation, match=caught):
        simulate(2, 3000, rates=faults)
