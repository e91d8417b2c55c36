"""Where a move's processor time goes, by sampling: `python -m tests.bench.where [transfers]`. Unix only."""

import asyncio
import signal
import sys
import time
from collections import Counter

from tests.bench.load import crowd, rate
from tests.bench.stores import fresh_stores
from tests.bench.transfers import givers

PLAYERS, MOVES_EACH = 200, 25
# A sample goes to the part that is nearest the top of its stack.
PARTS = {
    "Redis and its stand-in": ("redis/", "storage/redis"),
    "Encoding, encrypting and decoding states": ("core/engine/journal", "core/engine/vault", "pydantic"),
    "Rules, and the views that they give": (
        "core/games/",
        "core/matches",
        "core/players",
        "core/halls",
        "core/machines/chance",
    ),
    "The engine": ("core/",),
    "Wording the reply": ("bots/presentation/", "bots/dispatch/buttons"),
    "Commands and their cards": ("bots/",),
    "Handing work to SQL": ("storage/",),
}


def part_of(frame):
    while frame:
        for part, files in PARTS.items():
            if any(file in frame.f_code.co_filename for file in files):
                return part
        frame = frame.f_back
    return "The event loop"


async def main(settings):
    async with crowd(settings) as people:
        players = await (givers(people) if "transfers" in sys.argv else people.seat(PLAYERS))
        samples = Counter()
        await rate(players, 3)
        last = [time.thread_time()]

        def sample(number, frame):
            samples[part_of(frame)] += time.thread_time() - last[0]
            last[0] = time.thread_time()

        signal.signal(signal.SIGPROF, sample)
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        began = time.process_time()
        await rate(players, MOVES_EACH)
        signal.setitimer(signal.ITIMER_PROF, 0)
        total = time.process_time() - began
    samples["SQL's threads: SQLAlchemy and SQLite"] = total - samples.total()
    for part, seconds in samples.most_common():
        print(f"{seconds / total:4.0%} {part}")
    print(f"{total / len(players) / MOVES_EACH * 1000:.2f} ms a move")


if __name__ == "__main__":
    with fresh_stores("sqlite") as fresh:
        asyncio.run(main(fresh()))
