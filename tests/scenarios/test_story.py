import io
import json

import pytest
from PIL import Image

from core.matches import record
from tests.clubs.club import DAY, HOUR


@pytest.mark.full_chatter
async def test_a_staked_race_is_flown_paid_and_verified_and_a_second_lobby_expires(club):
    pilots = ana, ben, cy, dee = club.members("Ana", "Ben", "Cy", "Dee")
    match = await ana.opens("/rocket new bid:50")
    commitment = (await club.view(match))["commitment"]
    assert commitment in club.card().text

    sealed = await ben.loads(67, 43)
    assert sealed.private
    assert "fuel 67, payload 43" in sealed.text
    await cy.presses("Safe", club.card())
    assert (await dee.presses("Join", club.card())).private
    await dee.presses("Bold")
    assert club.card().text.count("🔒 loaded") == 3
    assert not club.said("uel 67, payload 43")
    assert [await pilot.balance() for pilot in pilots] == [950] * 4
    [call] = club.news("is full")
    assert call.pinged == {ana.account}

    await ana.presses("Launch", call)
    await ana.presses("Safe")
    [result] = [seen for seen in club.channel if seen.picture]
    assert Image.open(io.BytesIO(result.picture)).format == "PNG"
    assert "fuel 67, payload 43" in result.text
    [winner] = [pilot for pilot in pilots if f"{pilot.name} wins 200 chips!" in result.text]
    assert [await pilot.balance() for pilot in pilots] == [
        1150 if pilot is winner else 950 for pilot in pilots
    ]

    checked = await ben.presses("Verify", result)
    assert "check out" in checked.text
    exported = json.loads(checked.files[f"rocket-{match}.json"])
    assert record.verify(exported, club.app.services.registry).rounds[1]["commitment"] == commitment

    before = await cy.balance()
    second = await cy.opens("/rocket new bid:200")
    await club.wait(20 * HOUR)
    [reminder] = club.news("has not started yet")
    assert reminder.pinged == {cy.account}
    assert await cy.balance() == before - 200
    await club.wait(DAY - 20 * HOUR)
    assert len(club.news(f"{second} expired before it could start. Every stake went back.")) == 1
    assert await cy.balance() == before


async def test_a_newcomer_races_house_bots_in_two_presses(club):
    ana = club.member("Ana")
    await ana.says("/play")
    result = await ana.presses("Safe", await ana.presses("Race bots"))
    assert result.picture
    assert all(name in result.text for name in ("Ana", "Bot-1", "Bot-2", "Bot-3"))
    assert await ana.balance() == 1000


async def test_a_table_is_opened_and_run_by_buttons_alone(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    await ana.says("/play")
    await ana.presses("Race for chips")
    await ana.presses("Other…")
    await ana.types(bid="1k")
    await ben.presses("Safe", club.card())
    await cy.presses("Safe", club.card())
    assert "pot 3,000 chips" in club.card().text
    assert "Only the host" in (await ben.presses("Cancel", club.card())).text
    await ben.presses("Leave", club.card())
    await ana.presses("Remove", club.card())
    await ana.presses("Cy")
    assert club.news("the host removed you")[0].pinged == {cy.account}
    await ana.presses("Cancel", club.card())
    assert len(club.news("was cancelled")) == 1
    assert [await player.balance() for player in (ana, ben, cy)] == [1000] * 3
