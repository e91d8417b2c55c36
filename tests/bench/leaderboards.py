"""Times /top and /profile in a small hall and a huge one. Exits 1 if the huge one is over twice as slow.

Run it with `python -m tests.bench.leaderboards [sqlite|postgres]`.
"""

import asyncio
import random
import statistics
import sys
import time
from contextlib import AsyncExitStack
from itertools import count

from sqlalchemy import insert, text

from bots.app import open_app
from bots.dispatch.platform import Platform
from bots.dispatch.requests import Request, Role, Typed, person
from core.engine.clock import ManualClock
from core.engine.journal import Snapshot
from core.machines import ledger
from core.players.careers import Career
from core.players.member import MemberMachine
from core.players.ratings import Rating
from core.players.state import Member, member_ref
from core.store.directory import Place, Visit
from core.store.port import Change, JournalRow, StateWrite
from core.store.writes import Enrol
from storage.sql import tables
from tests.bench.stores import fresh_stores
from tests.clubs.club import DAY, START

SMALL, HUGE = 1_000, 100_000
LIMIT = 2
WARM_UP, REPEATS = 20, 200
BATCH = 1_000
HALL, PLACE = "hall", Place("console", "hall")
GAMES = ("rocket", "showdown", "shootout")
# Chips, skill and points. The middle one has the starting balance, and so ties with much of the hall.
CALLERS = {"top": (10**9, 60, 10**4), "middle": (1000, 25, 10), "bottom": (1, 0, -(10**3))}
BOARDS = ["/top", "/top showdown rating", "/top showdown points"]
CASES = [(line, caller) for line in BOARDS for caller in CALLERS] + [
    ("/profile", "middle"),
    ("/profile bottom", "middle"),
    ("/profile", "newcomer"),  # With no chart to draw, which would hide a slow query.
]
KEYS = count()


def account_of(name):
    """A handle is optional on Telegram, so the middle caller and three others in ten have none."""
    return person("console", name, name, None if name == "middle" or name[-1] in "012" else name)


def member(player, skill, points, played, games):
    rating, career = Rating(skill, 3), Career()
    for game in games:
        career = career.after_match(game, "won", rating.shown)
    scores = {"points": points, "played": played, "ratings": rating}
    return Member(
        player, START, career=career, **{name: dict.fromkeys(games, each) for name, each in scores.items()}
    )


def crowd(size):
    """Each player's name, chips and state. Two in five still have their first 1,000 chips."""
    rng = random.Random(size)
    for name, (chips, skill, points) in CALLERS.items():
        yield name, chips, member(f"id{name}", skill, points, 5, GAMES)
    yield "newcomer", 1000, member("idnewcomer", 25, 0, 0, [])
    for number in range(size - len(CALLERS) - 1):
        chips = 1000 if rng.random() < 0.4 else 2 + int(rng.lognormvariate(7, 1.5))
        played = 1 + int(rng.expovariate(1 / 8))
        points = round(rng.gauss(2 * played, 4 * played**0.5))
        games = [game for game in GAMES if game == "showdown" or rng.random() < 0.3]
        player = f"{rng.getrandbits(48):012x}"
        yield f"p{number}", chips, member(player, rng.gauss(25, 5), points, played, games)


async def fill(services, size):
    """Through the real commit, but with each player's past made up rather than played."""
    everyone, machine, store = list(crowd(size)), MemberMachine(), services.store
    name, _, first = everyone[0]
    await store.run(Enrol(account_of(name), PLACE, START, Visit(first.player, HALL, "c")))
    for start in range(0, size, BATCH):
        writes, journal = [], []
        for _, chips, state in everyone[start : start + BATCH]:
            ref = member_ref(HALL, state.player)
            stored = services.codec.stored(Snapshot(ref, HALL, machine, 1, state), None)
            writes.append(StateWrite(stored, None, [], machine.listings(state), [], None))
            minted = ledger.transfer(ledger.mint(HALL), ledger.wallet(HALL, state.player), chips, "start")
            journal.append((JournalRow(ref, 1, START, "open", state.player, b""), minted))
        await store.commit(Change(writes=writes, journal=journal))
    rng, accounts, names, seen = random.Random(size), [], [], []
    for name, _, state in everyone[1:]:
        accounts.append({"platform": "console", "id": name, "player": state.player, "channel": "c"})
        active = {"active_at": START - rng.randrange(90 * DAY)}
        names.append({"hall": HALL, "player": state.player, "name": name, "name_key": name} | active)
        attended = {"chat": HALL, "channel": "c", "handle": account_of(name).handle}
        seen.append({"platform": "console", "account": name} | attended | active)
    with store.writer.begin() as connection:
        connection.execute(insert(tables.identities), accounts)
        connection.execute(insert(tables.presences), names)
        connection.execute(insert(tables.attendances), seen)
        if connection.dialect.name == "postgresql":
            connection.execute(text("ANALYZE"))  # As autovacuum would have, while the hall grew.


async def ask(app, line, caller):
    async def role_in(place):
        return Role.MEMBER

    request = Request(f"key{next(KEYS)}", Platform(PLACE.platform), account_of(caller), PLACE, role_in)
    began = time.perf_counter()
    reply = await app.dispatcher.handle(request, Typed(line))
    seconds = time.perf_counter() - began
    assert reply.message.refusal is None, reply.message.text
    return seconds, reply.message.data


async def compare(fresh):
    """Each hall has a store to itself. They take turns, so that a busy spell slows both alike."""
    missed = False
    async with AsyncExitStack() as stack:
        apps = [await stack.enter_async_context(open_app(fresh(), ManualClock(START))) for _ in range(2)]
        for app, size in zip(apps, (SMALL, HUGE), strict=True):
            await fill(app.services, size)
        print(f"{'command':<22}{'caller':<10}{'rank':>8}{SMALL:>10,}{HUGE:>10,}  ratio (limit {LIMIT})")
        for line, caller in CASES:
            turns = [[await ask(app, line, caller) for app in apps] for _ in range(WARM_UP + REPEATS)]
            small, huge = (statistics.median(turn[side][0] for turn in turns[WARM_UP:]) for side in range(2))
            rank = f"{turns[-1][1][1]['you']['rank']:,}" if line in BOARDS else ""
            met = huge / small <= LIMIT
            missed |= not met
            print(
                f"{line:<22}{caller:<10}{rank:>8}{small * 1000:>7.2f} ms{huge * 1000:>7.2f} ms"
                f"  {huge / small:.2f} {'ok' if met else 'MISSED'}",
                flush=True,
            )
    return missed


def main(kinds):
    missed = False
    for kind in kinds:
        print(kind, flush=True)
        with fresh_stores(kind) as fresh:
            missed |= asyncio.run(compare(fresh))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["sqlite", "postgres"]))
