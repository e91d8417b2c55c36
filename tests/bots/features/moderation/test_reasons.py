import json

from sqlalchemy import select

from storage.sql import tables
from tests.bots.features.privacy.test_own_data import everything_stored, export
from tests.clubs.club import DAY

WHY = "**Farming** <b>@everyone</b> =1+1"


async def test_a_reason_outlasts_a_picker_and_a_restart_and_stays_text(club):
    ben, mod = club.member("Ben"), club.manager()
    await ben.balance()
    await mod.says(f"/admin ban reason:{WHY}")
    await club.restart()
    await mod.presses("Ben")
    assert f"barred Ben. Reason: {WHY}" in (await mod.says("/admin log")).text


async def test_a_reason_is_in_its_subjects_data_and_goes_with_them(direct):
    zelda, other, mod = direct.member("Zelda"), direct.member("Zed", "second", "telegram"), direct.manager()
    await zelda.balance()
    await mod.says("/admin grant Zelda 5 reason:a refund for Hyrule")
    await direct.link(other, zelda)
    assert "Hyrule" in json.dumps(await export(other))
    await direct.erase(other)
    assert "hyrule" not in everything_stored(direct)
    assert [each["reason"] for each in (await mod.says("/admin log")).data["items"]] == [None]


async def test_only_the_reasons_of_acts_that_were_made_are_kept(console):
    admin = console.manager()
    await admin.says("/admin ban admin reason:refused")
    await admin.says("/admin ban ben reason:made")
    await console.wait(2 * DAY)
    await console.app.scheduler.prune()
    assert console.sql(select(tables.reasons.c.text)) == [("made",)]
