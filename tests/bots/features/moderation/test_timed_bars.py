from tests.bots.features.privacy.test_own_data import export
from tests.clubs.club import DAY, HOUR, START


async def is_barred(caller):
    return (await caller.says("/top")).refusal == "not_allowed"


async def test_a_timed_bar_is_set_by_buttons_and_lifts_itself_after_an_outage(club):
    ben, mod = club.member("Ben"), club.manager()
    await ben.balance()
    await mod.says("/admin player")
    await mod.presses("Give a reason…", await mod.presses("Bar…", await mod.presses("Ben")))
    await mod.presses("1 day", await mod.types(reason="spam"))
    assert "games until" in (await ben.says("/daily")).text
    await club.restart(away=DAY + 60)
    assert "Here are your daily" in (await ben.says("/daily")).text
    assert "barred Ben for 1 day. Reason: spam" in (await mod.says(f"/admin player {ben.mention}")).text
    assert "The bar on Ben ran out" in (await mod.says("/admin log")).text


async def test_a_new_bar_outlasts_the_end_of_the_old_one(direct):
    ben, mod = direct.member("Ben"), direct.manager()
    await ben.balance()
    await mod.says("/admin ban Ben lasts:1h")
    await mod.says("/admin ban Ben")
    await direct.wait(2 * HOUR)
    assert await is_barred(ben)


async def test_a_timed_bar_follows_pairing_linking_and_erasure(direct):
    host, guest = direct.manager("first"), direct.manager("second", "telegram")
    ana, anya = direct.member("Ana"), direct.member("Anya", "second", "telegram")
    for each in (ana, anya):
        await each.balance()
    await host.says("/admin ban Ana lasts:1h")
    await guest.says("/admin ban Anya lasts:2d")
    await direct.pair(host, guest)
    await direct.link(ana, anya)
    assert START + 2 * DAY in [each["barredUntil"] for each in (await export(ana))["halls"]]
    await direct.erase(ana)
    await direct.wait(DAY)
    assert await is_barred(ana)
    await direct.wait(DAY)
    assert (await is_barred(ana), await is_barred(anya)) == (False, False)


async def test_a_barred_player_is_dropped_from_tournaments(console):
    admin, ben = console.manager(), console.member("ben")
    await admin.says("/tournament new game:rocket fee:20")
    await ben.says("/tournament join")
    await admin.says("/admin ban ben")
    assert ((await admin.says("/tournament show")).data["entrants"], await ben.balance()) == ([], 1000)


async def test_managers_replace_only_a_treasurer_who_has_left_or_is_barred(guild):
    (ana, ben, cy), mod = guild.members("Ana", "Ben", "Cy"), guild.manager()
    await mod.says(f"/admin treasurer {ana.mention}")
    assert "Only Ana can" in (await mod.says(f"/admin treasurer {ben.mention}")).text
    guild.guild.remove_member(ana.actor)
    await mod.says(f"/admin treasurer {ben.mention}")
    await mod.says(f"/admin ban {ben.mention}")
    await cy.says(f"/admin treasurer {cy.mention}")
    assert "Its treasurer is Ben" in (await mod.says("/admin house")).text
    await mod.says(f"/admin treasurer {cy.mention}")
    assert "Its treasurer is Cy" in (await mod.says("/admin house")).text
