"""One match played straight on its machine, with the real ledger rules and no storage."""

import copy
from typing import Any

from core.engine.journal import Entry, Snapshot
from core.frozen import replace
from core.machines import ledger
from core.machines.chance import digest
from core.machines.machine import Data, Due, Fact, Move, Step, View
from core.matches import record
from core.matches.finished import Score, Scored
from core.matches.game import Game
from core.matches.match import MatchMachine, match_ref

HALL, PURSE, DAY = "hall", 1000, 86400
PEOPLE = ("ana", "ben", "cy", "dee", "eli")


class Bench:
    """A table that `host` has just opened. Each of `PEOPLE` starts with `PURSE` chips."""

    def __init__(
        self,
        rules: Game[Any],
        seed: object = "seed",
        host: str | None = "ana",
        stake: int = 0,
        now: int = 1_800_000_000,
        **args: Any,
    ) -> None:
        self.machine = MatchMachine(rules)
        self.snapshot = Snapshot(match_ref("m1"), HALL, self.machine, secret=digest("secret", seed))
        self.balances = {ledger.wallet(HALL, person): PURSE for person in PEOPLE}
        self.entries: list[Entry] = []
        self.sends: list[Due] = []
        self.facts: list[Fact] = []
        self.now = now
        opening = {"channel": "here", "stake": stake, "seconds": DAY, **args}
        self.apply(Move("open", host, opening, creates=rules.name, secret=self.snapshot.secret))

    @property
    def state(self) -> Any:
        return self.snapshot.state

    @property
    def scores(self) -> list[Score]:
        """What the match has added to its players' records so far."""
        return [score for fact in self.facts if isinstance(fact, Scored) for score in fact.scores]

    def apply(self, move: Move) -> Step[Any]:
        step = self.machine.apply(self.state, move, self.snapshot.context(self.now, move))
        self.balances = self.balances | ledger.balances_after(self.balances, step.transfers)
        self.snapshot = replace(self.snapshot, rev=self.snapshot.rev + 1, state=step.state)
        self.entries = [
            *self.entries,
            Entry(self.snapshot.rev, self.now, move, tuple(step.events), tuple(step.transfers)),
        ]
        self.sends = [*self.sends, *step.sends]
        self.facts = [*self.facts, *step.facts]
        self.last_step = step
        return step

    def move(self, actor: str | None, name: str, **args: Any) -> Step[Any]:
        return self.apply(Move(name, actor, {"nonce": digest(self.snapshot.rev), **args}))

    def fire_next_timer(self) -> Step[Any]:
        """Skip ahead to the earliest timer, and make its move."""
        due = min(self.machine.timers(self.state), key=lambda timer: timer.at or 0)
        self.now = max(self.now, due.at or 0)
        if due.errand:
            return self.move(None, due.move.name, opened=None)  # The outside world cannot be reached.
        context = self.snapshot.context(self.now, due.move)
        return self.apply(self.machine.think(self.state, due.move, context) if due.think else due.move)

    def view(self, viewer: str | None = None) -> View:
        return self.snapshot.view(viewer)

    def wallet(self, person: str) -> int:
        return self.balances[ledger.wallet(HALL, person)]

    def record(self) -> Data:
        """What /verify would export."""
        return dict(record.export(self.snapshot, self.entries))

    def fork(self) -> "Bench":
        """A copy that can play on by itself."""
        return copy.copy(self)
