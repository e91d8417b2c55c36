"""Titles and vouchers: putting them on sale, buying them, and what becomes of them."""

import asyncio
import json

import pytest

from bots.dispatch.requests import Typed
from core.shop.machine import MOST_ITEMS
from tests.bots.platforms.web.site import publish, visiting
from tests.clubs.club import DAY


async def house(club):
    return (await club.manager().says("/admin house")).data["balance"]


async def test_a_title_is_sold_worn_and_removed_by_buttons_alone(chat):
    mod, ana = chat.manager(), chat.member("Ana")
    await mod.presses("Add an item", await mod.presses("Shop", await mod.says("/balance")))
    item = await mod.types(name="High Roller", price=200)
    await mod.presses("Duration", item)
    item = await mod.types(lasts="7d")
    assert "lasts 7 days" in item.text

    shop = await ana.presses("Shop", await ana.says("/balance"))
    assert "Add an item" not in shop.buttons
    offer = await ana.presses("High Roller", shop)
    await chat.restart()
    assert "You have 800 chips" in (await ana.presses("Buy for 200", offer)).text
    assert "Ana «High Roller» · 800" in (await ana.says("/top")).text
    titles = await ana.presses("No title", await ana.says("/title"))
    assert "«" not in (await ana.says("/profile")).text
    await ana.presses("High Roller", titles)

    await mod.presses("Take off sale", item)
    assert "nothing for sale" in (await ana.says("/shop")).text
    await ana.says("/rocket new")
    assert "Ana «High Roller»" in chat.card().text
    assert "holds 200 chips" in (await mod.says("/admin house")).text
    await chat.wait(7 * DAY)
    assert "«" not in (await ana.says("/top")).text


async def test_a_voucher_is_honoured_once_and_only_by_a_manager(chat):
    mod, ana = chat.manager(), chat.member("Ana")
    await mod.presses("Make a voucher", await mod.says("/admin item name:Film night price:50"))
    await ana.says("/buy film night")
    await ana.says("/buy Film night")
    assert "Your vouchers: Film night, Film night" in (await ana.says("/shop")).text
    bought = chat.said("waits for a manager")[0]
    assert "Only those who manage" in (await ana.presses("Honour", bought)).text
    await mod.presses("Honour", bought)
    assert "no longer waiting" in (await mod.presses("Honour", bought)).text
    waiting = await mod.presses("Vouchers", await mod.says("/shop"))
    assert "No voucher is waiting" in (await mod.presses("Honour 1", waiting)).text
    assert len([seen for seen in chat.said("honoured Film night") if ana.account in seen.pinged]) == 2
    assert (await mod.says("/admin log")).text.count("honoured Film night for Ana") == 2


async def test_an_items_name_stays_text(chat):
    name = "**@everyone** <b>`{x}_"
    mod, ana = chat.manager(), chat.member("Ana")
    await mod.says(f"/admin item name:{name} price:1")
    assert name in (await ana.says(f"/buy {name}")).text
    await ana.says("/rocket new")
    assert f"«{name}»" in chat.card().text
    assert not chat.card().pinged


async def test_a_title_is_on_the_sites_boards_as_text(console):
    await console.line("/admin item <i>Duke</i> 1")
    await console.line("/buy <i>Duke</i>")
    hall = await publish(console)
    async with visiting(console) as site:
        assert "«&lt;i&gt;Duke&lt;/i&gt;»" in await (await site.get(f"/hall/{hall}/leaders")).text()


async def test_the_last_one_in_stock_goes_to_one_buyer(stored):
    await stored.line("/admin item Only One 100 stock:1")
    names = [f"p{number}" for number in range(5)]
    for name in names:
        await stored.member(name).balance()
    replies = await asyncio.gather(*(stored.ask(name, Typed("/buy only one"), name) for name in names))
    assert sorted(each.message.refusal or "" for each in replies) == ["", *["sold_out"] * 4]
    assert await house(stored) == 100
    assert "«Only One»" in (await stored.line("/top")).text


async def test_a_button_buys_once_and_only_at_the_price_that_it_shows(console):
    ana = console.member("ana")
    await console.line("/admin item Snack 10 kind:voucher")
    await ana.says("/shop snack")
    button = console.button("ana", "Buy for 10")
    await console.line("/admin item snack 20")
    assert (await console.ask("ana", button, "first")).message.refusal == "too_late"
    await console.line("/admin item snack 10")
    for key in ("second", "third"):
        await console.ask("ana", button, key)
    assert await ana.balance() == 990


async def test_a_title_for_a_time_can_be_extended_and_one_for_good_is_bought_once(console):
    ana = console.member("ana")
    await console.line("/admin item Guest 10 lasts:1d")
    await console.line("/admin item Duke 10")
    answers = [await ana.says(f"/buy {name}") for name in ("duke", "duke", "guest", "guest")]
    assert [each.refusal for each in answers] == [None, "already_owned", None, None]
    await console.wait(2 * DAY - 1)
    assert "You wear Guest" in (await ana.says("/title")).text
    await console.wait(1)
    assert (await ana.says("/title guest")).refusal == "no_such_title"
    assert "You wear Duke" in (await ana.says("/title duke")).text
    assert await ana.balance() == 970


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/admin item New", "needs a name and a price"),
        (f"/admin item {'x' * 25} 5", "24"),
        ("/admin item name:New price:-5", "whole number from 0"),
        ("/admin item New 5 role:123", "no roles on this platform"),
        ("/admin item New 5 kind:voucher lasts:1d", "takes no duration"),
        ("/admin item New 5 stock:lots", "whole number from 0"),
        ("/buy nothing", "not for sale"),
        ("/buy Dear", "1,001"),
    ],
)
async def test_what_is_refused_changes_nothing(console, line, told):
    await console.line("/admin item Dear 1001 stock:1")
    before = (await console.line("/shop")).text
    answer = await console.line(line)
    assert answer.refusal
    assert told in answer.text
    assert (await console.line("/shop")).text == before


async def test_a_full_shop_pages_and_takes_no_more(console):
    for number in range(MOST_ITEMS):
        await console.line(f"/admin item name:{'я' * 22}{number} price:{10**12 - number}")
    assert (await console.line("/admin item More 1")).refusal == "out_of_range"
    names = {each["name"] for each in (await console.line("/shop")).data["items"]}
    for _ in range(4):
        names |= {each["name"] for each in (await console.line("press Next")).data["items"]}
    assert len(names) == MOST_ITEMS


async def test_a_manager_funds_the_house(console):
    await console.line("/admin house")
    await console.line("press Fund it")
    await console.line("press 500")
    assert await house(console) == 500
    assert "added 500 chips to the house" in (await console.line("/admin log")).text
    assert (await console.member("ana").says("/admin fund 5")).refusal == "not_allowed"


async def test_what_was_bought_follows_pairing_and_linking_and_goes_with_erasure(direct):
    host, guest = direct.manager(), direct.manager("second", "telegram")
    ana, anna = direct.member("Ana", "second", "telegram"), direct.member("Anna")
    for line in ("Guest 10 lasts:1d", "Duke 10", "Film 10 kind:voucher"):
        await guest.says(f"/admin item {line}")
    await host.says("/admin item Duke 99")
    for name in ("Duke", "Film", "Guest"):
        await ana.says(f"/buy {name}")
    await direct.pair(host, guest)
    shop = (await anna.says("/shop")).data["items"]
    assert {each["name"]: each["price"] for each in shop} == {"Guest": 10, "Film": 10, "Duke": 99}

    await direct.link(anna, ana)
    assert "You wear Guest" in (await anna.says("/title")).text
    direct.clock.advance(DAY)
    await direct.settle()
    assert [each["name"] for each in (await anna.says("/title")).data["items"]] == ["Duke"]
    [file] = (await anna.says("/mydata")).files.values()
    held = [voucher["name"] for each in json.loads(file)["halls"] for voucher in each["owned"]["vouchers"]]
    assert held == ["Film"]
    assert "Film" in (await host.presses("Vouchers", await host.says("/shop"))).text

    await direct.erase(anna)
    assert "No voucher" in (await host.presses("Vouchers", await host.says("/shop"))).text
    assert (await anna.says("/title")).data["items"] == []
