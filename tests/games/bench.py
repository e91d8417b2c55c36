"""One match played straight on its machine, with the real ledger rules and no storage."""

import copy
from dataclasses import replace

from core.engine.journal import Entry, Snapshot
from core.machines import ledger
from core.machines.chance import digest
from core.machines.machine import Move
from core.matches import record
from core.matches.match import MatchMachine, match_ref

HALL, PURSE, DAY = "hall", 1000, 86400
PEOPLE = ("ana", "ben", "cy", "dee", "eli")


class Bench:
    def __init__(self, rules, seed="seed", host="ana", stake=0, now=1_800_000_000, **args):
        self.machine = MatchMachine(rules)
        self.snapshot = Snapshot(match_ref("m1"), HALL, self.machine, secret=digest("secret", seed))
        self.balances = {ledger.wallet(HALL, person): PURSE for person in PEOPLE}
        self.entries, self.sends = [], []
        self.now = now
        opening = {"channel": "here", "stake": stake, "seconds": DAY, **args}
        self.apply(Move("open", host, opening, creates=rules.name, secret=self.snapshot.secret))

    @property
    def state(self):
        return self.snapshot.state

    def apply(self, move):
        step = self.machine.apply(self.state, move, self.snapshot.context(self.now, move))
        self.balances = self.balances | ledger.balances_after(self.balances, step.transfers)
        self.snapshot = replace(self.snapshot, rev=self.snapshot.rev + 1, state=step.state)
        self.entries = [
            *self.entries,
            Entry(self.snapshot.rev, self.now, move, tuple(step.events), tuple(step.transfers)),
        ]
        self.sends = [*self.sends, *step.sends]
        self.last_step = step
        return step

    def move(self, actor, name, **args):
        return self.apply(Move(name, actor, {"nonce": digest(self.snapshot.rev), **args}))

    def fire_next_timer(self):
        due = min(self.machine.timers(self.state), key=lambda timer: timer.at)
        self.now = max(self.now, due.at)
        if due.errand:
            return self.move(None, due.move.name, opened=None)  # The outside world cannot be reached.
        context = self.snapshot.context(self.now, due.move)
        return self.apply(self.machine.think(self.state, due.move, context) if due.think else due.move)

    def view(self, viewer=None):
        return self.snapshot.view(viewer)

    def wallet(self, person):
        return self.balances[ledger.wallet(HALL, person)]

    def record(self):
        return record.export(self.snapshot, self.entries)

    def fork(self):
        return copy.copy(self)
