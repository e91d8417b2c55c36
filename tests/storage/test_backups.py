import asyncio
import gzip
import json
from itertools import count

import psycopg
import pytest
from sqlalchemy import select

from bots.app import back_up, open_app, restore
from bots.background.reseeding import reseed_if_restored
from bots.dispatch.requests import Typed
from bots.settings.model import BadSettings, Settings
from core.matches import record
from core.store.reads import Notes
from storage.opening import STORE_ID
from storage.sql import tables
from tests.bots.features.tournaments.test_cups import cup, open_tables
from tests.bots.platforms.web.site import duel, fight, plan, tournament
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY

KEY = "ab" * 32


def unwatched(done, total):
    pass


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path / "data", key=KEY)


@pytest.fixture
def elsewhere(tmp_path):
    return Settings(data=tmp_path / "elsewhere", key=KEY)


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "copy.backup"


def rows(store):
    with store.reader.begin() as connection:
        return {
            name: sorted(map(tuple, connection.execute(select(table))), key=repr)
            for name, table in tables.Row.metadata.tables.items()
            if name != "note"
        }


async def verified(player, match):
    answer = await player.says(f"/verify {match}")
    [exported] = answer.files.values()
    assert answer.data["verified"], answer.text
    return json.loads(exported)


async def test_a_store_goes_from_sqlite_to_postgres_and_back_row_for_row(
    console, server_settings, elsewhere, copy
):
    ana, ben = console.members("Ana 🎲", "Ben")
    await fight(ana, ben, 1)
    await tournament(console, "fee:10", [ana, ben], 1)
    await console.ask("cy", Typed("/rocket new bid:5"), "with a notice still owed")
    before, second = rows(console.app.services.store), copy.with_suffix(".2")
    back_up(console.settings, copy, unwatched)
    assert (copy.stat().st_mode & 0o777, KEY.encode() in gzip.decompress(copy.read_bytes())) == (0o600, False)

    restore(server_settings, copy, unwatched)
    with psycopg.connect(server_settings.database_url.get_secret_value()) as server:
        assert server.execute("SELECT attname FROM pg_stats WHERE tablename = 'machine'").fetchall()
    back_up(server_settings, second, unwatched)
    restore(elsewhere, second, unwatched)
    for target in (server_settings, elsewhere):
        async with open_app(target, console.clock) as app:
            assert rows(app.services.store) == before
            assert await app.services.store.read(Notes(STORE_ID)) != await console.app.services.store.read(
                Notes(STORE_ID)
            )
        async with ConsoleClub(target) as club:  # New rows are numbered after the old ones.
            assert (await club.member("Ben").says("/rocket join 50 50")).refusal is None


async def test_a_backup_made_during_play_is_of_one_moment(stored, elsewhere, copy):
    await stored.manager().says("/admin set give_wait 0")
    await stored.member("ben").balance()
    loop, keys = asyncio.get_running_loop(), count()

    def play_on(done, total):
        asyncio.run_coroutine_threadsafe(
            stored.ask("ana", Typed("/give ben 1"), f"gift {next(keys)}"), loop
        ).result()

    await asyncio.to_thread(back_up, stored.settings, copy, play_on)
    assert await stored.member("ben").balance() == 1000 + next(keys) > 1005
    restore(elsewhere, copy, unwatched)
    async with ConsoleClub(elsewhere) as club:
        assert await club.member("ben").balance() == 1000


async def test_running_matches_get_secrets_that_nobody_has_seen_and_still_verify(console, elsewhere, copy):
    ana, ben = console.members("Ana", "Ben")
    fought, duelled, raced = await fight(ana, ben, 1), await duel(ana, ben, 1), await ana.opens("/rocket new")
    potted, waiting = await ana.opens("/shootout new pot:50 fee:5"), await ben.opens("/showdown new")
    await plan(ana, fought)
    await ana.says(f"/shootout kick curler-left match:{duelled}")
    await ben.says("/rocket join 70 30")
    for move in ("join", "kick curler-left"):
        await ben.says(f"/shootout {move} match:{potted}")
    matches = (fought, duelled, raced, potted)
    before = [await console.view(match) for match in matches]
    back_up(console.settings, copy, unwatched)

    restore(elsewhere, copy, unwatched)
    async with ConsoleClub(elsewhere) as club:
        await club.settle()
        await club.restart()
        ana, ben = club.members("Ana", "Ben")
        assert len(club.news("put back from a backup")) == 5
        for old in before:
            new = await club.view(old["id"])
            assert (new["round"], new["rev"], new["pot"]) == (old["round"], old["rev"] + 1, old["pot"])
            assert old["commitment"] != new["commitment"]
            assert club.news(new["commitment"])
            assert "earlier" not in json.dumps(await verified(ana, old["id"]))  # Its salts are still secret.
        assert len((await club.view(fought))["awaited"]) == 2  # A plan cannot be changed, so it is dropped.
        assert (await club.view(waiting))["status"] == "waiting"

        await ana.says("/rocket start 60 40")
        await club.wait(7 * DAY)
        for old in before:
            exported = await verified(ana, old["id"])
            [replaced] = [each for each in exported["rounds"] if "earlier" in each]
            assert [record.commitment_to(each) for each in replaced["earlier"]] == [old["commitment"]]
            replaced["earlier"] = [replaced["secret"]]
            with pytest.raises(record.Mismatch, match="commitment"):
                record.verify(exported, club.app.services.registry)


async def test_a_tournament_keeps_its_published_seeding_and_runs_on(console, elsewhere, copy):
    await tournament(console, "", console.members(*"abcd"))
    await console.manager().says("/tournament pause")
    before = await cup(console)
    back_up(console.settings, copy, unwatched)
    restore(elsewhere, copy, unwatched)
    async with open_app(elsewhere, console.clock) as app:
        await asyncio.gather(reseed_if_restored(app.services), reseed_if_restored(app.services))
    async with ConsoleClub(elsewhere) as club:
        await club.manager().says("/tournament resume")
        assert len(club.news("put back from a backup")) == 3
        while open_tables(await cup(club)):
            for player in club.members(*"abcd"):
                await player.says("/rocket load 60 30")
        after = await cup(club)
    assert [old == new for old, new in zip(before["commitments"], after["commitments"], strict=True)] == [
        True,
        False,
    ]
    assert list(map(record.commitment_to, after["secrets"])) == after["commitments"]


async def test_a_table_that_is_not_ours_is_left_out(stored, elsewhere, copy):
    await stored.member("ana").says("/daily")
    with stored.app.services.store.writer.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE replication AS SELECT 1 AS id, CURRENT_TIMESTAMP AS seen")
    back_up(stored.settings, copy, unwatched)
    restore(elsewhere, copy, unwatched)
    async with ConsoleClub(elsewhere) as club:
        assert await club.member("ana").balance() == 1100


def edited(change):
    def damage(packed):
        lines = [json.loads(line) for line in gzip.decompress(packed).splitlines()]
        change(lines)
        return gzip.compress("\n".join(map(json.dumps, lines)).encode())

    return damage


DAMAGE = {
    "cut short": (lambda packed: packed[:-20], "not a whole"),
    "a bit flipped": (lambda packed: packed[:-6] + bytes([packed[-6] ^ 1]) + packed[-5:], "not a whole"),
    "empty": (lambda packed: b"", "not a whole"),
    "another file": (lambda packed: b"SQLite format 3", "not a whole"),
    "a line lost": (edited(list.pop), "not a whole"),
    "a line twice": (edited(lambda lines: lines.append(lines[1])), "not a whole"),
    "newer schema": (edited(lambda lines: lines[0].update(schema="9999")), "newer Playhall"),
    "newer format": (edited(lambda lines: lines[0].update(playhallBackup=2)), "newer Playhall"),
    "another key": (edited(lambda lines: lines[0].update(fingerprint="0")), "not the key"),
}


async def test_a_bad_backup_restores_nothing_and_a_good_one_overwrites_nothing(console, elsewhere, copy):
    await console.member("ana").says("/daily")
    back_up(console.settings, copy, unwatched)
    with pytest.raises(BadSettings, match="exists already"):
        back_up(console.settings, copy, unwatched)
    with pytest.raises(BadSettings, match="Cannot write"):
        back_up(console.settings, copy / "inside", unwatched)
    with pytest.raises(BadSettings, match="Another Playhall is using"):
        restore(console.settings, copy, unwatched)
    bad = copy.with_suffix(".bad")
    for damage, words in DAMAGE.values():
        bad.write_bytes(damage(copy.read_bytes()))
        with pytest.raises(BadSettings, match=words):
            restore(elsewhere, bad, unwatched)
    restore(elsewhere, copy, unwatched)
    with pytest.raises(BadSettings, match="a store there already"):
        restore(elsewhere, copy, unwatched)
    async with ConsoleClub(elsewhere) as club:
        assert await club.member("ana").balance() == 1100
