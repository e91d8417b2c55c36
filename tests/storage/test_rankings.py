import asyncio
import random
from dataclasses import asdict, dataclass

import pytest
from alembic import command
from sqlalchemy import event, insert, select, text

from bots.app import open_app
from bots.settings.model import revealed
from core.engine.engine import Engine
from core.engine.journal import Codec
from core.machines import ledger
from core.machines.machine import Listing, Machine, Move, Registry, Step
from core.players.state import member_ref
from core.store.reads import Best, BookFaults, Ranked, Richest
from storage.repos.rankings import read_best, read_richest
from storage.repos.tallies import miscounts
from storage.sql import tables
from storage.sql.connections import alembic_config, connect, database_url, migrate
from tests.clubs import ConsoleClub

PLAYERS = [f"p{number}" for number in range(24)]
HALLS = ("h", "other")
SHOWN = 3


@dataclass(frozen=True)
class Standing:
    chips: int = 0
    rating: int | None = None


class Puppet(Machine[Standing]):
    """A member who takes any balance and any rating, or none."""

    name = "puppet"
    state_type = Standing

    def apply(self, state, move, context):
        wanted, mint = Standing(**move.args), ledger.mint(context.hall)
        wallet, more = ledger.wallet(context.hall, move.actor), wanted.chips - (state or Standing()).chips
        ends = (mint, wallet) if more > 0 else (wallet, mint)
        return Step(wanted, transfers=ledger.transfer(*ends, abs(more), "test"))

    def view(self, state, viewer):
        return {}

    def listings(self, state):
        return [] if state.rating is None else [Listing("rating", "dice", state.rating)]


def puppets(app):
    services, registry = app.services, Registry([Puppet()])
    engine = Engine(registry, Codec(registry, services.vault), services.store, services.live, services.clock)

    def put(player, chips=0, rating=None, hall="h"):
        move = Move("put", player, {"chips": chips, "rating": rating}, creates="puppet")
        return engine.submit(hall, member_ref(hall, player), move)

    return put


@pytest.fixture
async def hall(any_settings):
    """Unlike `stored`, it ends with no audit, which could not replay a puppet."""
    club = ConsoleClub(any_settings)
    await club.start()
    yield club
    await club.stop()


def awkward(rng, bits):
    """Often a tie, and often beside the edge of a bucket."""
    edge = rng.choice([1, 2, 255]) << rng.randrange(0, bits - 7, 8)
    return rng.choice([0, 1000, edge - 1, edge, edge + 1, rng.getrandbits(rng.randint(1, bits))])


def check(ranking, merits, caller, *, listed=lambda merit: True, score=lambda merit: merit):
    """`ranking` is what a plain sort of `merits` gives."""
    order = sorted(merits.values(), reverse=True)
    by_merit = sorted(merits, key=lambda player: (merits[player], player), reverse=True)
    ranked = {each: Ranked(order.index(merits[each]) + 1, each, score(merits[each])) for each in by_merit}
    assert ranking.leaders == [ranked[each] for each in by_merit if listed(merits[each])][:SHOWN]
    assert ranking.own == ranked.get(caller)


@pytest.mark.parametrize("seed", range(2))
async def test_ranks_by_chips_and_rating_are_those_of_a_plain_sort(hall, seed):
    rng, put, store = random.Random(seed), puppets(hall.app), hall.app.services.store
    chips, ratings = {name: dict.fromkeys(PLAYERS, 0) for name in HALLS}, {name: {} for name in HALLS}
    for _ in range(12):
        moves = []
        for _ in range(rng.choice([1, 5, 40])):
            name, player = rng.choice(HALLS), rng.choice(PLAYERS)
            chips[name][player] = awkward(rng, 54)
            ratings[name][player] = awkward(rng, 63) * rng.choice([1, -1])
            if rng.random() < 0.2:
                del ratings[name][player]
            moves.append(put(player, chips[name][player], ratings[name].get(player), name))
        await asyncio.gather(*moves)
        for player in PLAYERS:
            check(await store.read(Richest("h", player, SHOWN)), chips["h"], player, listed=bool)
            check(await store.read(Best("h", "rating", "dice", player, SHOWN)), ratings["h"], player)
        assert await store.read(BookFaults()) == []


async def score(engine, player, game, points, played):
    move = Move("score", args={"game": game, "points": points, "played": played, "tallies": {}})
    await engine.submit("h", member_ref("h", player), move)


async def open_members(engine):
    for player in PLAYERS:
        move = Move("open", player, {"player": player, "amount": 100}, creates="member")
        await engine.submit("h", member_ref("h", player), move)


async def test_ranks_by_points_and_then_games_are_those_of_a_plain_sort(stored):
    rng, services, merits = random.Random(0), stored.app.services, {"dice": {}, "rocket": {}}
    await open_members(services.engine)
    for _ in range(8):
        moves = []
        for _ in range(15):
            game, player = rng.choice(list(merits)), rng.choice(PLAYERS)
            points, played = rng.choice([-300, -1, 0, 0, 1, 300]), rng.choice([1, 1, 300])
            before = merits[game].get(player, (0, 0))
            merits[game][player] = (before[0] + points, before[1] + played)
            moves.append(score(services.engine, player, game, points, played))
        await asyncio.gather(*moves)
        for player in PLAYERS:
            ranking = await services.store.read(Best("h", "points", "dice", player, SHOWN))
            check(ranking, merits["dice"], player, score=lambda merit: merit[0])


async def test_a_member_with_no_chips_and_no_listings_leaves_every_board_and_tally(hall):
    put, store = puppets(hall.app), hall.app.services.store
    await put("ana", 70_000, 1200)
    await put("ana")
    assert hall.sql(select(tables.tallies).where(tables.tallies.c.players != 0)) == []
    await put("ben", 5, 900)
    richest = await store.read(Richest("h", "ana", SHOWN))
    assert (richest.leaders, richest.own) == ([Ranked(1, "ben", 5)], Ranked(2, "ana", 0))
    best = await store.read(Best("h", "rating", "dice", "ana", SHOWN))
    assert (best.leaders, best.own) == ([Ranked(1, "ben", 900)], None)


async def test_a_listing_that_an_earlier_release_ranked_differently_is_still_taken_off(hall, monkeypatch):
    put = puppets(hall.app)
    await put("ana", rating=1200)
    monkeypatch.setattr(Puppet, "listings", lambda self, state: [Listing("rating", "dice", state.rating * 2)])
    await put("ana", rating=1300)
    assert await hall.app.services.store.read(BookFaults()) == []


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (
            "UPDATE tally SET players = 3 WHERE bucket = 1000",
            "chips tally at level 0, bucket 1000 is 3, but should be 1",
        ),
        (
            "DELETE FROM tally WHERE bucket = 4",
            "dice rating tally at level 1, bucket 4 is 0, but should be 1",
        ),
        (
            "INSERT INTO tally VALUES ('h', 'chips', '', 2, 9, 1)",
            "chips tally at level 2, bucket 9 is 1, but should be 0",
        ),
    ],
    ids=["wrong", "missing", "stray"],
)
async def test_the_audit_finds_a_damaged_tally(hall, damage, fault):
    await puppets(hall.app)("ana", 1000, 1200)
    hall.sql(text(damage))
    assert await hall.app.services.store.read(BookFaults()) == [f"hall h: the {fault}"]


async def test_two_workers_crossing_the_same_buckets_neither_deadlock_nor_miscount(server_settings):
    async with ConsoleClub(server_settings) as club, open_app(server_settings, club.clock) as other:
        errors, rng = [], random.Random(0)
        await open_members(club.app.services.engine)

        async def play(app, players):
            event.listen(app.services.store.writer, "handle_error", errors.append)
            for _ in range(20):
                games = rng.sample(range(len(players)), len(players))
                moves = zip(players, map(str, games), strict=True)
                await asyncio.gather(*(score(app.services.engine, *each, 1, 1) for each in moves))

        # They share no member and no account, so only the tallies can bring them into conflict.
        await asyncio.gather(play(club.app, PLAYERS[::2]), play(other, PLAYERS[1::2]))
        assert errors == []


def test_the_migration_ranks_and_tallies_the_rows_it_finds(any_settings):
    any_settings.folder.mkdir()
    writer = connect(database_url(revealed(any_settings.database_url), any_settings.folder), writing=True)
    merits = {"ana": (5, 1), "ben": (5, 300), "cy": (-2, 9), "di": (6, 0), "ed": (-2, 9)}
    chips = {"ana": 0, "ben": 1000, "cy": 1000, "di": 2**40, "ed": 7}
    wallets = [
        {"id": ledger.wallet("h", each), "hall": "h", "kind": "wallet", "balance": chips[each]}
        for each in chips
    ]
    rows = [
        {"ref": str(member_ref("h", player)), "hall": "h", **asdict(Listing(board, "dice", rank))}
        for player, merit in merits.items()
        for board, rank in zip(("points", "played"), merit, strict=True)
        if rank
    ]
    with writer.begin() as connection:
        command.upgrade(alembic_config(connection), "0001")
        connection.execute(insert(tables.accounts), wallets)
        connection.execute(insert(tables.listings), rows)
        migrate(connection)
        assert connection.execute(miscounts()).all() == []
        assert set(connection.scalars(select(tables.listings.c.board))) == {"points"}
        for player in merits:
            check(read_richest(Richest("h", player, SHOWN), connection), chips, player, listed=bool)
            best = read_best(Best("h", "points", "dice", player, SHOWN), connection)
            check(best, merits, player, score=lambda merit: merit[0])
    writer.dispose()
