from bots.features.moderation import statistics
from tests.clubs.club import DAY

SOCKS = [f"Sock{number}" for number in range(5)]


async def throw(loser, winner, stake=1000):
    await loser.says(f"/shootout duel stake:{stake}")
    await winner.says("/shootout join")
    await loser.says("/shootout forfeit")


async def farms(admin):
    return [
        (each["player"]["name"], each["amount"]) for each in (await admin.says("/admin stats")).data["farms"]
    ]


async def test_a_farm_of_five_is_found_and_reversed_by_buttons(club):
    farmer, socks, mod = club.member("Farmer"), club.members(*SOCKS), club.manager()
    await farmer.balance()
    for sock in socks:
        await throw(sock, farmer)
    assert await farmer.balance() == 5500
    stats = await mod.says("/admin stats")
    assert "Farmer got 4,500 chips from 5 new wallets: 82%" in stats.text
    member = await mod.presses("Farmer", stats)
    assert all(f"{name} (900)" in member.text for name in SOCKS)
    await mod.presses("Give a reason…", await mod.presses("Reverse the farm…", member))
    preview = await mod.types(reason="five socks")
    assert "−4,500 Farmer" in preview.text
    await club.restart()
    await mod.presses("Confirm", preview)
    assert [await each.balance() for each in (farmer, *socks)] == [1000] * 6
    assert "Nobody has most" in (await mod.says("/admin stats")).text
    assert "for Farmer: 5,000 chips. Reason: five socks" in (await mod.says("/admin log")).text


async def test_gifts_count_and_old_wallets_small_wins_and_chips_given_back_do_not(stored):
    admin, (farmer, banker, lucky) = stored.manager(), stored.members("farmer", "banker", "lucky")
    old, new = stored.members("old1", "old2", "old3"), stored.members("new1", "new2", "new3")
    for each in (farmer, banker, lucky, *old):
        await each.balance()
    await stored.wait(8 * DAY)
    await admin.says("/admin set give_wait 0s")
    for each in old:
        await each.says("/give banker 1000")
    for each in new:
        await throw(each, lucky, 100)
        await each.says("/give farmer 900")
    assert await farms(admin) == [("farmer", 2700)]
    await farmer.says("/give new1 900")
    assert await farms(admin) == []


async def test_linking_does_not_hide_a_farm(direct, sides):
    (ana, anya), mod = sides, direct.manager()
    for side in sides:
        for number in range(2):
            await throw(direct.member(f"{side.name}{number}"), side)
    await direct.link(ana, anya)
    [farm] = (await mod.says("/admin stats")).data["farms"]
    assert (farm["amount"], len(farm["feeders"])) == (3600, 4)
    preview = await mod.presses(
        "Reverse the farm…", await mod.says(f"/admin player #{farm['player']['addr']}")
    )
    await mod.presses("Confirm", preview)
    assert await ana.balance() == 2000


async def test_a_new_wallets_top_up_goes_back_when_the_pot_is_cancelled_or_voided(console):
    admin, (host, old, new, rival) = console.manager(), console.members("host", "old", "new", "rival")
    await old.balance()
    await console.wait(DAY)
    await host.says("/shootout new pot:100 fee:10")
    for each in (old, new, new):
        await each.says("/shootout topup 200")
    await host.says("/shootout cancel")
    assert [await each.balance() for each in (host, old, new)] == [1200, 800, 1000]
    pot = await host.opens("/shootout new pot:100 fee:10")
    await new.says("/shootout topup 200")
    await rival.says("/shootout join")
    await admin.says(f"/admin void {pot}")
    assert [await each.balance() for each in (host, new, rival)] == [1200, 1000, 1000]


async def test_a_match_given_up_before_its_loser_has_moved_is_not_rated(console):
    ana, ben = console.members("ana", "ben")

    async def rated():
        return {game: each["won"] for game, each in (await ben.says("/profile")).data["records"].items()}

    await throw(ana, ben, 10)
    await ana.says("/showdown new")
    await ben.says("/showdown join")
    await ben.says("/showdown plan pass")
    await ana.says("/showdown surrender")
    duel = await ana.opens("/shootout duel timeout:1m")
    await ben.says("/shootout join")
    for _ in range(2):
        await ben.says("/shootout kick panenka")
        await console.wait(61)
    assert ((await console.view(duel))["endReason"], await rated()) == ("timeout", {})

    await ana.says("/shootout duel")
    await ben.says("/shootout join")
    await ana.says("/shootout kick panenka")
    await ana.says("/shootout forfeit")
    assert await rated() == {"shootout": 1}


async def test_statistics_go_by_the_halls_own_weeks(stored):
    admin, (ana, ben, cy) = stored.manager(), stored.members("ana", "ben", "cy")
    await admin.says("/admin set timezone Asia/Tokyo")
    await throw(ana, ben, 100)
    await throw(ana, ben, 0)
    await stored.wait(2 * DAY + 8 * 3600)  # From Friday 08:00 to Sunday 16:00 UTC, which is Monday there.
    await cy.says("/daily")
    stats = await admin.says("/admin stats")
    weeks = [[each[name] for name in ("players", "matches", "made", "spent")] for each in stats.data["items"]]
    assert weeks == [[0] * 4] * (statistics.WEEKS - 2) + [[2, 2, 3000, 10], [1, 0, 1100, 0]]
    assert "18 Jan: 1 · 0 · 1,100 · 0\n11 Jan: 2 · 2 · 3,000 · 10" in stats.text
    assert stats.picture.startswith(b"\x89PNG")
