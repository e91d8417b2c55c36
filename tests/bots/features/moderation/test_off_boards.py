from tests.bots.features.pairing.test_pairing import race
from tests.clubs.club import HOUR


async def board(caller, which=""):
    data = (await caller.says(f"/top {which}")).data
    return [each["player"]["name"] for each in data["items"]], data["you"] and data["you"]["rank"]


async def test_a_barred_player_is_off_every_board_and_ahead_of_nobody(direct):
    mod, people = direct.manager(), [direct.member(f"P{number}") for number in range(12)]
    for number, each in enumerate(people):
        await each.balance()
        await mod.says(f"/admin grant P{number} {100 - number}")
    await race(people[0], people[1])
    await mod.says("/admin grant P0 5000")
    assert (await board(people[-1]))[0][0] == "P0"
    before = (await board(mod))[1]
    await mod.says("/admin ban P0")
    leaders, rank = await board(mod)
    assert ("P0" in leaders, len(leaders), rank) == (False, 10, before - 1)
    assert await board(people[1], "rocket") == (["P1"], 1)
    await mod.says("/admin unban P0")
    assert (await board(mod))[1] == before


async def test_whoever_leaves_a_group_is_off_the_boards_until_they_are_back(group):
    ana, ben = group.members("Ana", "Ben")
    await ben.balance()
    group.group.remove(ben.user, announce=True)
    await group.poll()
    assert "Ben" not in (await ana.says("/top")).text
    group.group.add(ben.user)
    await ben.balance()
    assert "Ben" in (await ana.says("/top")).text


async def test_a_leader_who_has_left_a_server_is_found_out_when_the_board_is_shown(guild):
    ana, ben, cy = guild.members("Ana", "Ben", "Cy")
    for each in (ben, cy):
        await each.balance()
    guild.guild.remove_member(ben.actor)
    await guild.wait(2 * HOUR)
    for _ in range(2):
        shown = (await ana.says("/top")).text
        assert ("Ben" in shown, "Cy" in shown) == (False, True)
    assert sum("/members/" in each.path for each in guild.env.http_requests) == 2
