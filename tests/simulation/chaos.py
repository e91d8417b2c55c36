"""Decides which faults strike. Each seed has its own mix, since a storm of one kind hides the others."""

import asyncio
from collections import Counter

# The usual chance of each fault, at each call that it could strike.
PER_CALL = {
    "crash before commit": 0.002,
    "crash after commit": 0.002,
    "crash before write": 0.0005,
    "crash after write": 0.0005,
    "crash before Redis write": 0.002,
    "crash after Redis write": 0.002,
    "crash before send": 0.002,
    "crash after send": 0.002,
    "SQL fails before write": 0.004,
    "SQL fails after write": 0.004,
    "SQL read fails": 0.0005,
    "SQL stalls": 0.0003,
    "Redis write lost": 0.03,
    "request repeated": 0.06,
    "request held back": 0.03,
    "button pressed twice": 0.15,
    "rate limit": 0.01,
    "platform fails before send": 0.01,
    "platform fails after send": 0.01,
    "send unanswered": 0.01,
    "platform slow": 0.01,
    "platform hangs": 0.001,
    "timer raises": 0.01,
    "slow think": 0.02,
    "card deleted": 0.01,
    "card buried": 0.1,
}
# And each time that a player acts.
PER_ACT = {
    "Redis emptied": 0.004,
    "Redis put back": 0.006,
    "Redis down": 0.002,
    "SQL down": 0.0007,
    "platform down": 0.001,
    "channel closed": 0.002,
    "clock jumps ahead": 0.002,
    "clock jumps back": 0.002,
    "clock jumps ahead and comes back": 0.002,
    "quiet spell": 0.005,
}
USUAL = PER_CALL | PER_ACT
# A fault that has yet to strike grows this much likelier by the end, so that a short run meets the rare ones.
EAGERNESS = 100


class Chaos:
    def __init__(self, random, rates, note):
        self._note = note
        self.random = random
        mix = {fault: chance * random.choice((0, 0.5, 1, 1, 3)) for fault, chance in USUAL.items()}
        self._rates = mix if rates is None else rates
        self.struck = Counter()
        self.progress = 0
        self._until = {}

    def strikes(self, fault):
        assert fault in USUAL
        chance = self._rates.get(fault, 0) * (1 if self.struck[fault] else 1 + EAGERNESS * self.progress**2)
        if self.random.random() >= chance:
            return False
        self.struck[fault] += 1
        self._note(f"FAULT {fault}")
        return True

    def begin(self, spell, shortest, longest):
        self._until[spell] = asyncio.get_running_loop().time() + self.random.uniform(shortest, longest)

    def during(self, spell):
        return spell in self._until and asyncio.get_running_loop().time() < self._until[spell]

    async def lag(self, usual):
        await asyncio.sleep(self.random.expovariate(1 / usual))

    def end(self):
        self._rates, self._until = {}, {}
