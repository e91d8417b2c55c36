import pytest

from tests.clubs.club import DAY

BARRED = "has barred you"


async def test_a_barred_players_old_button_is_refused_and_charges_nothing(club):
    ana, ben, mod = club.member("Ana"), club.member("Ben"), club.manager()
    await ana.opens("/rocket new bid:50")
    await ben.balance()
    await mod.says("/admin ban")
    await mod.presses("Ben")
    await club.restart()
    assert BARRED in (await ben.presses("Safe")).text
    assert await ben.balance() == 1000
    await mod.says("/admin unban")
    await mod.presses("Ben")
    await ben.presses("Safe")
    assert await ben.balance() == 950


async def test_a_barred_player_can_take_their_chips_back(console):
    ana, ben, admin = console.member("ana"), console.member("ben"), console.manager()
    race = await ana.opens("/rocket new bid:50")
    await ben.loads(50, 50)
    pot = await ben.opens("/shootout new pot:300 fee:10")
    await admin.says("/admin ban ben")
    assert await ben.balance() == 650
    await ben.says(f"/rocket leave match:{race}")
    await ben.says(f"/shootout cancel match:{pot}")
    assert await ben.balance() == 1000


async def test_barring_the_treasurer_freezes_the_house_and_says_so(console):
    ana, admin = console.member("ana"), console.manager()
    await ana.balance()
    await admin.says("/admin treasurer ana")
    assert "still the treasurer" in (await admin.says("/admin ban ana")).text
    assert BARRED in (await ana.says("/admin withdraw ana 1")).text
    assert (await ana.says("/balance")).buttons == []
    assert (await ana.says("/admin treasurer admin")).refusal is None


async def test_a_barred_manager_can_only_lift_the_bar(console):
    await console.line("you: /balance")
    await console.line("admin: /admin ban you")
    assert BARRED in (await console.line("you: /admin grant you 5")).text
    assert (await console.line("you: /admin unban you")).data["barred"] is False


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("/admin ban admin", "cannot bar yourself"),
        ("/admin ban ben", "barred already"),
        ("/admin unban ana", "is not barred"),
    ],
)
async def test_a_bar_that_would_change_nothing_is_refused(console, line, words):
    for player in console.members("ana", "ben"):
        await player.balance()
    admin = console.manager()
    await admin.says("/admin ban ben")
    assert words in (await admin.says(line)).text
    assert len((await admin.says("/admin log")).data["items"]) == 1


async def test_the_log_tells_every_admin_act_newest_first(stored):
    admin, (ana, ben, cy) = stored.manager(), stored.members("ana", "ben", "cy")
    assert "nothing on this page" in (await admin.says("/admin log")).text
    await ana.says("/dice new 100")
    for player in (ben, cy):
        await player.says("/dice join")
    await stored.wait(DAY)
    race = await ana.opens()
    acts = {
        "set give_wait 2h": "set give_wait to 2 hours",
        "set house_bots off": "set house_bots to off",
        "set timezone Europe/Madrid": "set timezone to Europe/Madrid",
        "grant ana 7": "granted ana 7 chips",
        "grant ana -3": "took 3 chips from ana",
        f"void {race}": f"voided {race}",
        "withdraw ben 5": "paid ben 5 chips from the house",
        "ban cy": "barred cy",
        "unban cy": "let cy back in",
        "treasurer ana": "made ana the hall's treasurer",
        "set daily_chips 1k": "set daily_chips to 1,000",
    }
    for command in acts:
        await admin.says(f"/admin {command}")
    pages = [await admin.says("/admin log"), await admin.presses("Older")]
    told = [line.partition(" · ")[2] for page in pages for line in page.text.splitlines()[1:]]
    assert told == [f"admin {act}." for act in reversed(acts.values())]
