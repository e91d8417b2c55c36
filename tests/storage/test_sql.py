import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import delete, event, select, text, update
from sqlalchemy.exc import DBAPIError

from bots.app import open_app
from bots.dispatch.requests import Typed
from bots.settings.model import BadSettings, Settings
from core.engine.engine import Engine, RequestKeys
from core.engine.journal import Codec
from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import Due, Event, Machine, Move, Notice, Ref, Registry, Step
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.players.state import member_ref
from core.store.directory import Connection, Person, Place, Visit
from core.store.port import Change, Receipt, Write
from core.store.reads import Backlog, Balance, LiveCard, PostedCard
from core.store.writes import AdoptCard, Beat, Enrol, LeaseChannels, LeaseTimers, Settle, Shown
from storage.repos.commits import commit_group
from storage.sql import tables
from storage.sql.handlers import handle_gathered
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, START
from tests.clubs.direct import DirectClub

PLAYERS = [f"p{number}" for number in range(10)]


def give(engine, giver, receiver, amount, key=None):
    move = Move("give", giver, {"player": receiver, "amount": amount, "wait": 0, "channel": "c"})
    return engine.submit("h", member_ref("h", giver), move, RequestKeys(key) if key else None)


async def open_wallets(engine, amount=100):
    moves = [Move("open", each, {"player": each, "amount": amount}, creates="member") for each in PLAYERS]
    await asyncio.gather(*(engine.submit("h", member_ref("h", move.actor), move) for move in moves))


@asynccontextmanager
async def two_workers(settings):
    async with ConsoleClub(settings) as club, open_app(settings, club.clock, club.plugins) as other:
        yield club, [club.app, other]


@pytest.mark.no_shortcuts
async def test_the_migrations_build_exactly_the_tables(stored):
    with stored.app.services.store.reader.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.Row.metadata) == []


@pytest.mark.no_shortcuts
async def test_sqlite_waits_for_the_disk(console):
    assert console.sql(text("PRAGMA synchronous")) + console.sql(text("PRAGMA journal_mode")) == [
        (2,),
        ("wal",),
    ]


@pytest.mark.parametrize(
    "statement",
    [
        update(tables.accounts).where(tables.accounts.c.kind == "wallet").values(balance=-1),
        update(tables.postings).values(amount=0),
        delete(tables.postings),
    ],
    ids=["negative wallet", "changed posting", "deleted posting"],
)
async def test_the_database_itself_guards_the_ledger(stored, statement):
    assert await stored.member("ana").balance() == 1000
    with pytest.raises(DBAPIError, match=r"not_overdrawn|append-only"):
        stored.sql(statement)


async def test_moves_that_arrive_together_share_one_commit_and_a_refused_one_fails_alone(stored, monkeypatch):
    services, commits = stored.app.services, []
    await open_wallets(services.engine)
    monkeypatch.setattr(
        "storage.store.commit_group", lambda *given: commits.append(given[0]) or commit_group(*given)
    )
    changes = []

    async def hold(change):
        changes.append(change)
        return {}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(services.store, "commit", hold)
        for number, giver in enumerate(PLAYERS[1:]):
            await give(services.engine, giver, "p0", 101 if number == 4 else 100)
        await give(services.engine, "p0", "p1", 900)  # Affordable only after the gifts before it.
    results = await asyncio.gather(*map(services.store.commit, changes), return_exceptions=True)

    assert commits == [changes]
    assert [type(result) for result in results] == [*[dict] * 4, Refusal, *[dict] * 5]
    assert results[1] == {ledger.wallet("h", "p2"): 0, ledger.wallet("h", "p0"): 300}
    assert await services.store.read(Balance(ledger.wallet("h", "p1"))) == 900


async def test_a_broken_job_does_not_fail_the_rest_of_its_group(stored):
    store = stored.app.services.store
    jobs = [store.commit(Change(receipts=[Receipt("a", b"", 1)])), store.run(Write()), store.commit(Change())]
    assert [type(each) for each in await asyncio.gather(*jobs, return_exceptions=True)] == [
        dict,
        KeyError,
        dict,
    ]
    assert stored.sql(select(tables.receipts.c.key)) == [("a",)]


async def test_reads_that_arrive_together_share_one_trip_and_a_broken_one_fails_alone(stored, monkeypatch):
    for name in ("ana", "ben"):
        await stored.member(name).says("/daily" if name == "ana" else "/balance")
    store, trips = stored.app.services.store, []
    wallets = stored.sql(
        select(tables.accounts.c.id)
        .where(tables.accounts.c.kind == "wallet")
        .order_by(tables.accounts.c.balance)
    )
    asked = [Balance(wallet) for (wallet,) in wallets] + [Balance("nobody")]
    monkeypatch.setattr("storage.crowding.LONE_READS", 0)
    for module in ("storage.store", "storage.known_rows"):
        monkeypatch.setattr(
            f"{module}.handle_gathered", lambda *given: trips.append(given) or handle_gathered(*given)
        )
    assert await asyncio.gather(*map(store.read, asked), store.load(Ref("match", "none"))) == [
        1000,
        1100,
        0,
        None,
    ]
    assert len(trips) == 1
    broken, *rest = await asyncio.gather(
        *map(store.read, [Balance(object()), *asked]), return_exceptions=True
    )
    assert (isinstance(broken, Exception), rest) == (True, [1000, 1100, 0])


async def test_old_receipts_are_pruned(stored):
    await stored.member("ana").says("/daily")
    for days, kept in ((2, 1), (2, 0)):
        await stored.wait(days * DAY)
        await stored.app.scheduler.prune()
        assert len(stored.sql(select(tables.receipts))) == kept


async def test_two_workers_passing_chips_in_circles_lose_none_and_repeat_none(server_settings):
    async with two_workers(server_settings) as (_, apps):
        engines = [app.services.engine for app in apps]
        await open_wallets(engines[0])
        gifts = [
            give(engine, PLAYERS[n % 10], PLAYERS[(n + 1 + n // 10) % 10], 1, key=f"gift{n}")
            for n in range(80)
            for engine in (engines if n % 2 else engines[::-1])
        ]
        outcomes = await asyncio.gather(*gifts)
        assert sum(outcome.repeat for outcome in outcomes) == 80
        assert [await apps[0].services.store.read(Balance(ledger.wallet("h", each))) for each in PLAYERS] == [
            100
        ] * 10


async def test_two_workers_making_the_same_new_rows_agree(server_settings):
    async with two_workers(server_settings) as (_, apps):
        for number in range(10):
            person, place = Person("x", f"{number}", "Ana"), Place("x", f"{number}")
            fresh = [Visit(*[f"{number}.{worker}"] * 3) for worker in range(2)]
            visits = await asyncio.gather(
                *(
                    app.services.store.run(Enrol(person, place, START, ids))
                    for app, ids in zip(apps, fresh, strict=True)
                )
            )
            assert visits[0] == visits[1]
            move = Move("set", args={"setting": "daily_chips", "value": 1}, creates="hall")
            await asyncio.gather(
                *(app.services.engine.submit(f"{number}", hall_ref(f"{number}"), move) for app in apps)
            )
            assert (await apps[0].services.store.load(hall_ref(f"{number}"))).rev == 2


async def test_a_timer_is_leased_to_one_worker_and_takes_effect_once_even_if_both_fire_it(server_settings):
    async with two_workers(server_settings) as (club, apps):
        await club.member("ana").says("/rocket new bid:50")
        await club.wait(DAY - 1)
        club.clock.advance(1)
        lease = LeaseTimers(club.clock.now(), club.clock.now() + 30, 200)
        first, second = await asyncio.gather(*(app.services.store.run(lease) for app in apps))
        [timer] = first + second
        await asyncio.gather(*(app.services.engine.fire(timer) for app in apps))
        await club.settle()
        assert (len(club.news("expired")), await club.member("ana").balance()) == (1, 1000)


async def test_a_dead_workers_timer_is_fired_when_its_lease_ends(stored):
    await stored.member("ana").says("/rocket new")
    stored.clock.advance(DAY)
    await stored.app.services.store.run(LeaseTimers(stored.clock.now(), stored.clock.now() + 30, 200))
    await stored.wait(29)
    assert not stored.said("expired")
    await stored.wait(1)
    assert stored.said("expired")


async def test_an_outage_holds_and_extends_only_the_halls_of_its_shard(stored):
    store, engine = stored.app.services.store, stored.app.services.engine
    stored.clock.club = None
    for shard in (0, 1):
        await store.run(
            Enrol(
                Person("x", "1", "Ana"),
                Place("x", f"{shard}", route=shard),
                START,
                Visit("p", f"h{shard}", f"c{shard}"),
            )
        )
        await store.run(Beat(Connection("x", shard, 2), START))
        move = Move("open", "bot-1", {"channel": "c", "seconds": 60}, "dice", "ab" * 32)
        await engine.submit(f"h{shard}", match_ref(f"m{shard}"), move)
    for _ in range(5):
        stored.clock.advance(20)
        await store.run(Beat(Connection("x", 0, 2), int(stored.clock.now())))
        await stored.app.scheduler.fire_due()
    assert [(await stored.view(match))["phase"] for match in ("m0", "m1")] == ["cancelled", "waiting"]

    # It comes back with another number of shards, and says so twice.
    for _ in range(2):
        await store.run(Beat(Connection("x", 0, 1), START + 100))
    assert (await stored.view("m1"))["timeoutAt"] == START + 160
    assert len(stored.sql(select(tables.outages))) == 1


@dataclass(frozen=True)
class Count:
    heard: int = 0


class Caller(Machine[Count]):
    """Sends a move for later, and another once its notice is delivered."""

    name, state_type = "caller", Count

    def apply(self, state, move, context):
        if move.name == "hear":
            return Step(Count(state.heard + 1))
        hear = Due(Move("hear"), at=context.now)
        return Step(Count(), sends=[hear], notices=[Notice("c", Event("called"), then=hear)])

    def view(self, state, viewer):
        return {"heard": state.heard}


async def test_a_send_and_a_notices_move_are_each_made_once(stored):
    services, ref = stored.app.services, Ref("caller", "1")
    store, registry = services.store, Registry([Caller()])
    engine = Engine(registry, Codec(registry, services.vault), store, services.live, stored.clock)
    await store.run(Enrol(Person("x", "1", "Ana"), Place("x", "1"), START, Visit("p", "h", "c")))

    async def heard():
        for timer in await store.run(LeaseTimers(START, START + 30, 200)) * 2:
            await engine.fire(timer)
        return (await engine.view("h", ref))["heard"]

    await engine.submit("h", ref, Move("call", creates="caller"))
    assert await heard() == 1
    assert len(await store.run(LeaseChannels("x", "me", START, START + 60, 5, 5, []))) == 1
    assert await store.run(LeaseChannels("x", "you", START, START + 60, 5, 5, [])) == []
    owed = [notice.id for notice in await store.read(Backlog("c", 5))]
    assert [
        await store.run(Settle("c", holder, owed, START, START + 60)) for holder in ("you", "me", "me")
    ] == [False, True, True]
    assert await heard() == 2
    stored.sql(delete(tables.machines))


async def test_while_postgres_is_down_players_are_told_to_try_again_and_afterwards_play_goes_on(
    server_settings, postgres
):
    async with ConsoleClub(server_settings) as club:
        assert await club.member("ana").balance() == 1000
        postgres.stop()
        try:
            assert (await club.ask("ana", Typed("/daily"), "down")).message.refusal == "try_again"
        finally:
            postgres.start()
        assert (await club.ask("ana", Typed("/daily"), "down")).message.data == {"balance": 1100}


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE account SET balance = balance + 1 WHERE kind = 'wallet'", "but its postings add up to"),
        ("UPDATE account SET balance = 0 WHERE kind = 'escrow'", "the escrow holds 0 chips instead of 50"),
        (
            "INSERT INTO posting VALUES (99, 'a', 'b', 1, 1, '', 'x:y', 1, 1)",
            "add up to 1, not 0",
        ),
        ("DELETE FROM journal WHERE move = 'sit'", "the journal does not hold revisions 1 to 2"),
        ("DELETE FROM timer", "0 timers are set instead of 2"),
        (
            "UPDATE machine SET blob = (SELECT blob FROM journal LIMIT 1) WHERE rules = 'rocket'",
            "cannot be replayed",
        ),
    ],
)
async def test_the_audit_finds_damage(any_settings, damage, fault):
    club = ConsoleClub(any_settings)
    await club.start()
    try:
        await club.member("ana").says("/rocket new bid:50")
        assert await club.audit() == []
        club.sql(text(damage))
        assert fault in "\n".join(await club.audit())
    finally:
        await club.stop()


async def test_the_audit_finds_rules_that_were_changed_without_a_new_version(console, monkeypatch):
    await console.member("ana").says("/daily")
    with monkeypatch.context() as patch:
        patch.setattr("core.players.wallets.DAY", 1)
        assert "the stored state is not what the journal leads to" in "\n".join(await console.audit())


async def refusal_to_open(settings, **changes):
    with pytest.raises(BadSettings) as caught:
        async with ConsoleClub(Settings(data=settings.data, **changes)):
            pass
    return str(caught.value)


async def test_a_store_opens_only_with_its_key_and_in_one_process(settings):
    key = settings.folder / "secret.key"
    async with ConsoleClub(settings):
        assert "Another Playhall is using" in await refusal_to_open(settings)
    assert key.stat().st_mode & 0o777 == 0o600
    kept = key.read_text()
    stored = (settings.folder / "playhall.db").read_bytes()
    assert "is not the key of this store" in await refusal_to_open(settings, key="cd" * 32)
    key.unlink()
    assert "is missing" in await refusal_to_open(settings)
    assert not key.exists()
    assert (settings.folder / "playhall.db").read_bytes() == stored
    async with ConsoleClub(Settings(data=settings.data, key=kept)) as club:
        club.sql(text("UPDATE alembic_version SET version_num = '9999'"))
    stored = (settings.folder / "playhall.db").read_bytes()
    assert "newer Playhall" in await refusal_to_open(settings, key=kept)
    assert (settings.folder / "playhall.db").read_bytes() == stored


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"database_url": "postgresql://127.0.0.1/x"}, "needs PLAYHALL_KEY"),
        ({"database_url": "mysql://127.0.0.1/x"}, "must look like postgresql://"),
        ({"redis_url": "127.0.0.1"}, "must look like redis://"),
        ({"key": "short"}, "64 hex digits"),
    ],
)
async def test_bad_storage_settings_say_what_to_do(settings, changes, words):
    assert words in await refusal_to_open(settings, **changes)


async def test_a_reply_that_becomes_the_card_is_not_undone_by_an_earlier_delivery(stored):
    store, ref = stored.app.services.store, match_ref(await stored.member("ana").opens())
    await store.run(AdoptCard(ref, (await stored.view(ref.id))["channel"], PostedCard("first", 1, False), 1))
    [channel] = await store.run(LeaseChannels("console", "me", stored.clock.now(), 1e11, 5, 5, []))
    delivered = Settle(channel.id, "me", [], 1, 1e11, Shown(ref, PostedCard("old", 1, False), posted=True))
    adopted = AdoptCard(ref, channel.id, PostedCard("new", 1, False), 1)
    _, replaced = await asyncio.gather(store.run(delivered, can_wait=True), store.run(adopted))
    assert (replaced.message, (await store.read(LiveCard(ref, channel.id))).message) == ("old", "new")


async def test_a_connection_that_fails_with_no_word_from_postgres_is_replaced(server_settings):
    async with DirectClub(server_settings) as club:
        store, failed = club.app.services.store, []

        @event.listens_for(store.reader, "do_execute")
        def fail_once(cursor, *_):
            if not failed:
                failed.append(cursor.connection)
                raise psycopg.OperationalError("consuming input failed")

        assert (await store.read(Balance("nobody")), failed[0].closed) == (0, True)
