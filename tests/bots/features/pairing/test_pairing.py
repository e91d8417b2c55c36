from dataclasses import replace

import pytest

from core.halls.codes import CODE_SECONDS
from tests.clubs.club import DAY
from tests.clubs.direct import code_in


@pytest.fixture
def mods(direct):
    return direct.manager("first"), direct.manager("second", "telegram")


async def race(host, other):
    match = (await host.says("/rocket new bid:100")).match
    await other.says(f"/rocket join 100 100 match:{match}")
    assert (await host.says(f"/rocket start 60 20 match:{match}")).refusal is None
    return match


async def fund_the_house(first, second):
    await first.says("/showdown new stake:100")
    await second.says("/showdown join")
    assert (await first.says("/showdown surrender")).refusal is None


async def test_balances_house_ratings_and_bars_carry_over_by_ledger_transfers(direct, mods):
    ben, cy, dee = (direct.member(name, "second", "telegram") for name in ("Ben", "Cy", "Dee"))
    await fund_the_house(ben, cy)
    await dee.says("/daily")
    await mods[1].says("/admin ban Dee")

    async def standing(admin):
        profile = (await ben.says("/profile")).data
        return [
            await ben.balance(),
            await dee.balance(),
            (await admin.says("/admin house")).data,
            profile["ratings"],
        ]

    before = await standing(mods[1])
    assert before[2]["balance"] > 0
    asked = await direct.pairing(*mods)
    assert "4 wallets with" in asked.text
    assert "Mod of first" in asked.text
    await mods[1].presses("Confirm", asked)
    assert await ben.balance() == before[0]  # Before the scheduler has got to his wallet.
    await direct.settle()

    assert await standing(mods[0]) == before
    assert [item["reason"] for item in (await ben.says("/history")).data["items"]] == ["paired"]
    assert "barred" in (await dee.says("/play")).text
    assert "Ben" in (await mods[0].says("/top")).text
    assert "let a Telegram chat join" in (await mods[0].says("/admin log")).text


async def test_someone_in_both_halls_ends_up_with_one_wallet_and_one_daily(direct):
    first, second = direct.member("Ana", "first"), direct.member("Ana", "second")
    await first.balance()
    await second.says("/daily")
    await direct.pair(direct.manager("first"), direct.manager("second"))
    assert await first.balance() == await second.balance() == 2100
    assert (await first.says("/daily")).refusal == "too_early"


@pytest.mark.parametrize("opening", ["/rocket new", "/tournament new game:rocket"])
async def test_it_is_refused_while_the_joining_hall_has_something_open(direct, mods, opening):
    asked = await direct.pairing(*mods)
    name = (await mods[1].says(opening)).data["id"]
    refused = await mods[1].presses("Confirm", asked)
    assert (refused.refusal, name in refused.text) == ("wrong_phase", True)
    await mods[1].says(opening.split()[0] + " cancel")
    assert (await mods[1].presses("Confirm", asked)).refusal is None


async def test_a_code_works_once_for_one_chat_and_not_for_long(direct, mods):
    third, code = direct.manager("third"), code_in(await mods[0].says("/admin pair"))
    assert "own" in (await mods[0].says(f"/admin pair {code}")).text
    asked = await mods[1].says(f"/admin pair {code.lower().replace('-', ' ')}")
    assert (await third.says(f"/admin pair {code}")).refusal == "no_such_code"
    assert (await third.presses("Confirm", asked)).refusal == "no_such_code"
    assert (
        await direct.member("Ben", "second", "telegram").presses("Confirm", asked)
    ).refusal == "not_allowed"
    await direct.wait(CODE_SECONDS)
    assert (await mods[1].presses("Confirm", asked)).refusal == "no_such_code"

    asked = await direct.pairing(*mods)
    assert (await mods[1].presses("Confirm", asked)).refusal is None
    assert (await mods[1].presses("Confirm", asked)).refusal == "no_such_code"


async def test_two_halls_cannot_each_join_the_other(direct, mods):
    one_way, other_way = await direct.pairing(*mods), await direct.pairing(*reversed(mods))
    await mods[1].presses("Confirm", one_way)
    assert (await mods[0].presses("Confirm", other_way)).refusal == "not_allowed"
    await direct.settle()
    assert await mods[0].balance() == await mods[1].balance() == 1000


async def test_a_paired_chat_cannot_take_the_hall_elsewhere(direct, mods):
    await direct.pair(*mods)
    for mod in mods:
        assert "paired already" in (await direct.pairing(direct.manager("third"), mod)).text


async def test_only_the_founder_parts_others_and_wallets_stay_with_the_hall(direct, mods):
    third, ben = direct.manager("third"), direct.member("Ben", "second", "telegram")
    await ben.says("/daily")
    await direct.pair(*mods)
    await direct.wait(DAY)
    await direct.pair(mods[0], third)
    choice = await mods[0].says("/admin unpair")
    assert "Only the chat that founded" in (await third.presses("Unpair 1", choice)).text
    await mods[0].presses("Unpair 1", choice)
    assert await ben.balance() == 1000
    assert (await mods[1].says("/admin unpair")).refusal == "not_allowed"
    await direct.pair(*mods)
    assert await ben.balance() == 2100


async def test_a_handle_is_looked_up_only_in_the_chat_where_it_was_typed(direct, mods):
    await direct.pair(*mods)
    ana = direct.member("Ana", "first")
    await ana.balance()
    assert (await mods[1].says("/admin grant @handle_Ana 5")).refusal == "bad_option"
    namesake = replace(ana, platform="telegram", chat="second")
    await namesake.balance()
    await mods[1].says("/admin grant @handle_Ana 5")
    assert [await ana.balance(), await namesake.balance()] == [1000, 1005]
