"""Times gifts between wallets: `python -m tests.bench.transfers [sqlite|postgres]`."""

import asyncio
import random
import statistics
import sys
import time
from itertools import count

from bots.app import open_app
from core.clock import ManualClock
from core.engine import Ticket
from core.machine import Move
from core.members import member_ref
from tests.bench.stores import fresh_stores
from tests.clubs.club import START

PLAYERS = [f"p{number}" for number in range(2000)]
ROUNDS = 7
# Gifts in flight together, and how many such batches make a round.
LOADS = {1: 300, 200: 8}


async def measure(settings):
    rng, keys = random.Random(1), count()
    async with open_app(settings, ManualClock(START)) as app:
        engine = app.services.engine

        def submit(player, name, args, **how):
            move = Move(name, player, args, **how)
            return engine.submit("h", member_ref("h", player), move, Ticket(f"key{next(keys)}"))

        def give(giver):
            receiver = rng.choice([each for each in rng.sample(PLAYERS, 2) if each != giver])
            args = {"player": receiver, "amount": rng.randint(1, 500), "wait": 0, "channel": "c"}
            return submit(giver, "give", args)

        wallets = [{"player": each, "amount": rng.randint(20_000, 100_000)} for each in PLAYERS]
        await asyncio.gather(*(submit(each["player"], "open", each, creates="member") for each in wallets))
        for together, batches in LOADS.items():
            rates = []
            for _ in range(ROUNDS):
                began = time.perf_counter()
                for _ in range(batches):
                    await asyncio.gather(*map(give, rng.sample(PLAYERS, together)))
                rates.append(together * batches / (time.perf_counter() - began))
            print(f"{together:>3} at a time: {statistics.median(rates):,.0f} transfers a second", flush=True)


def main(kinds):
    for kind in kinds:
        print(kind)
        with fresh_stores(kind) as fresh:
            asyncio.run(measure(fresh()))


if __name__ == "__main__":
    main(sys.argv[1:] or ["sqlite", "postgres"])
