import csv
import io
from contextlib import suppress
from itertools import count

import pytest
from sqlalchemy import func, select

from bots.features.imports import paying
from core.store.port import StorageDown
from storage.sql import tables
from tests.bots.features.privacy.test_own_data import everything_stored, export
from tests.clubs import DirectClub
from tests.clubs.club import HOUR
from tests.core.imports.test_files import ANA, BEN, CY, red, sheet


def rows_in(club, table):
    return club.sql(select(func.count()).select_from(table))[0][0]


async def imported(mod, content, command="/admin import"):
    answer = await mod.presses("Confirm", await mod.attaches(content, command))
    await mod.club.settle()
    return answer


def people(direct, chat="first"):
    return [
        direct.member(name, chat, account=each) for name, each in (("Ana", ANA), ("Ben", BEN), ("Cy", CY))
    ]


async def test_a_file_is_previewed_and_then_paid_to_old_and_new_members(club):
    ana, ben, mod = club.member("Ana"), club.member("Ben"), club.manager()
    await ana.balance()
    preview = await mod.attaches(sheet({ana.account: 1500, ben.account: 250, "<b>x:</b>": 1}))
    assert preview.private
    assert "A spreadsheet · 2 members · 1,750 chips" in preview.text
    assert "Line 4, <b>x:</b>: that is not the id" in preview.text
    assert await ana.balance() == 1000
    await club.restart()
    await mod.presses("Confirm")
    assert len(club.said("Balances have been imported: 2 members, 1,750 chips")) == 1
    assert (await ana.balance(), await ben.balance()) == (2500, 250)
    assert "imported balances: 2 members" in (await mod.says("/admin log")).text


async def test_a_file_and_its_rate_can_be_given_by_buttons(chat):
    ana, mod = chat.member("Ana"), chat.manager()
    await mod.presses("Set a rate…", await mod.says("/admin import"))
    await mod.presses("Send a file…", await mod.types(rate="1/10"))
    await mod.presses("Confirm", await mod.uploads(red({ana.account: 1234}, None)))
    assert await ana.balance() == 123


async def test_a_red_bank_of_ten_thousand_is_imported_in_chat(guild):
    ana, mod = guild.member("Ana"), guild.manager()
    held = {str(int(ANA) + 7 * number): number for number in range(9999)} | {ana.account: 77}
    preview = await mod.attaches(red(held, str(guild.guild.id)))
    assert f"10,000 members · {sum(held.values()):,} chips" in preview.text
    await mod.presses("Confirm")
    assert (await ana.balance(), rows_in(guild, tables.imported)) == (77, 10_000)


async def test_only_managers_import_and_a_chat_names_no_path(direct, tmp_path):
    (tmp_path / "bank").write_bytes(sheet({ANA: 5}))
    assert (await direct.member("Ana").attaches(sheet({ANA: 5}))).refusal == "not_allowed"
    assert "I open no paths" in (await direct.manager().says(f"/admin import file:{tmp_path / 'bank'}")).text


async def test_a_later_import_applies_the_difference_and_rate_0_undoes_it(direct):
    (ana, ben, cy), mod = people(direct), direct.manager()
    await ana.balance()
    first = sheet({ANA: 500, BEN: 3000, CY: 9})
    for _ in range(2):
        await imported(mod, first)
    assert (await ana.balance(), await ben.balance()) == (1500, 3000)
    await imported(mod, sheet({ANA: 400, BEN: 3100}))
    assert (await ana.balance(), await ben.balance()) == (1400, 3100)
    await mod.says("/admin grant Ana -1300")
    await imported(mod, first, "/admin import rate:0")
    assert [await each.balance() for each in (ana, ben, cy)] == [0, 1000, 1000]


async def test_a_preview_serves_once_and_lapses(direct):
    (ana, *_), mod = people(direct), direct.manager()
    replaced, stale = [await mod.attaches(sheet({ANA: each})) for each in (1, 2)]
    assert (await mod.presses("Confirm", replaced)).refusal == "too_late"
    direct.clock.advance(2 * HOUR)
    assert (await mod.presses("Confirm", stale)).refusal == "too_late"
    for _ in range(2):
        await direct.app.scheduler.prune()
    assert (await ana.balance(), rows_in(direct, tables.offers), rows_in(direct, tables.importings)) == (
        1000,
        0,
        0,
    )


async def test_an_import_that_dies_at_any_write_finishes_or_never_began(settings):
    outcomes = set()
    async with DirectClub(settings) as club:
        for writes in count():
            (ana, ben, cy), mod = people(club, f"chat{writes}"), club.manager(f"chat{writes}")
            for each in (ana, ben, mod):
                await each.balance()
            died = club.die_after(writes)
            preview = await mod.attaches(sheet({ANA: 1, BEN: 2, CY: 3}))
            if not preview.refusal:
                await mod.presses("Confirm", preview)
            with suppress(StorageDown):
                while await paying.advance_imports(club.app.services, wallets=2):
                    pass
            await club.restart()
            outcomes.add(tuple([await each.balance() for each in (ana, ben, cy)]))
            if not died:
                break
    assert outcomes == {(1000, 1000, 1000), (1001, 1002, 3)}


async def test_a_stranger_is_only_a_hash_and_can_see_and_erase_what_waits(direct):
    (ana, *_), mod = people(direct), direct.manager()
    await imported(mod, red({ANA: 4321, BEN: 5}, None))
    assert ANA not in everything_stored(direct)
    assert [each["amount"] for each in (await export(ana))["imported"]] == [4321]
    await direct.erase(ana)
    again = await mod.attaches(sheet({ANA: 4321, BEN: 5}))
    assert [each["cause"] for each in again.data["remarks"]] == ["erased"]
    await mod.presses("Confirm", again)
    await direct.settle()
    assert await ana.balance() == 1000


async def test_an_erased_member_stays_erased(direct):
    (ana, *_), mod = people(direct), direct.manager()
    await imported(mod, sheet({ANA: 4321}))
    await ana.balance()
    await direct.erase(ana)
    assert rows_in(direct, tables.imported) == 0
    assert "had their data erased" in (await mod.attaches(sheet({ANA: 4321}))).text


async def test_what_was_imported_follows_pairing_and_linking(direct):
    host, guest = direct.manager("first"), direct.manager("second", "telegram")
    ana, anya = direct.member("Ana", account=ANA), direct.member("Anya", "second", "telegram", "501")
    bank = sheet({"501": 300, "502": 40})
    await imported(guest, bank)
    await imported(host, sheet({ANA: 5000}))
    assert (await ana.balance(), await anya.balance()) == (5000, 300)
    await direct.pair(host, guest)
    await direct.link(ana, anya)
    await imported(guest, bank)
    assert (await ana.balance(), await direct.member("Bo", "second", "telegram", "502").balance()) == (
        5300,
        40,
    )
    await imported(guest, sheet({"501": 200}))
    assert await ana.balance() == 5200


async def test_an_export_stays_text_and_imports_anywhere_but_here(direct):
    mod, elsewhere = direct.manager(), direct.manager("second")
    await direct.member("=1+1, «Аня»", account=ANA).says("/daily")
    await direct.member("Ben", "second", account=BEN).balance()
    [content] = (await mod.says("/admin export")).files.values()
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert (len(rows), rows[0]["id"], rows[0]["name"]) == (2, f"discord:{ANA}", "'=1+1, «Аня»")
    assert "own export" in (await mod.attaches(content)).text
    assert "exported the balances" in (await mod.says("/admin log")).text
    await imported(elsewhere, content)
    assert await direct.member("Ana", "second", account=ANA).balance() == 1100


@pytest.mark.parametrize("language", ["en", "ru"])
async def test_many_remarks_come_as_a_file_beside_a_whole_preview(group, language):
    mod = group.manager()
    group.speak(mod, language)
    held = {str(500 + number): 10**11 for number in range(5)} | {
        "x" * 60 + str(number): 1 for number in range(30)
    }
    preview = await mod.attaches(sheet(held))
    assert preview.files["import-remarks.csv"].count(b"\n") == 31
    assert not preview.text.endswith("…")


async def test_a_file_that_is_too_large_or_cannot_be_fetched_changes_nothing(group):
    mod = group.manager()
    assert "over 20 MB" in (await mod.attaches(bytes(20 * 2**20 + 1))).text
    group.server.fail("getFile", 502, "Bad Gateway")
    assert "could not fetch" in (await mod.attaches(sheet({"501": 5}))).text
    assert rows_in(group, tables.importings) == 0
