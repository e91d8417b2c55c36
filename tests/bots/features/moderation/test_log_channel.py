from tests.bots.features.moderation.test_reasons import WHY
from tests.clubs.club import HOUR
from tests.clubs.direct import code_in


async def test_each_act_is_posted_until_the_log_is_switched_off(club):
    ben, mod = club.member("Ben"), club.manager()
    await ben.balance()
    await mod.presses("here", await mod.says("/admin set mod_log"))
    await mod.says("/tournament new game:rocket")
    await ben.says("/tournament join")
    await mod.says(f"/tournament drop {ben.mention}")
    await mod.says(f"/admin ban {ben.mention} lasts:1h reason:{WHY}")
    await club.restart(away=HOUR)
    await mod.says("/admin set mod_log off")
    await mod.says("/admin set daily_chips 5")
    told = [
        "changed mod_log",
        "/tournament new",
        "/tournament drop on Ben",
        WHY,
        "ran out",
        "changed mod_log",
    ]
    posted = club.said("🛡️")
    assert all(words in each.text and not each.pinged for words, each in zip(told, posted, strict=True))


async def test_each_paired_chat_has_its_own_log_until_it_parts(both):
    guild, group = both
    host, guest = guild.manager(), group.manager()
    await guest.says(f"/admin pair {code_in(await host.says('/admin pair'))}")
    await guest.presses("Confirm")
    await guest.whispers("/start")
    await guest.says("/admin set mod_log dm")
    await host.says("/admin set daily_chips 5")
    asking = await guest.says("/admin unpair")
    await guest.presses(asking.buttons[0], asking)
    await host.says("/admin set daily_chips 6")
    told = "".join(each.text for each in guest.direct_messages())
    assert ("daily_chips to 5" in told, "daily_chips to 6" in told) == (True, False)
    assert guild.said("🛡️") + group.said("🛡️") == []
