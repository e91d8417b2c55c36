"""The shop: titles, roles and vouchers, for chips that go to the house."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Commands, usage_lines
from bots.dispatch.feature import Feature, HelpTopic, Membership, RefusalWording
from bots.dispatch.notices import News
from bots.features.shop import buying, stocking, titles, vouchers
from bots.features.shop.items import all_items, inventory
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Text, chips, msg
from core.machines.machine import Data, Due, Move
from core.shop.inventories import INVENTORY, InventoryMachine
from core.shop.machine import RESTOCKING, SHOP, ShopMachine, ShopView, shop_ref

REFUSALS: RefusalWording = {
    "no_such_item": lambda d: msg("That is not for sale here. {shop} shows what is.", shop=Code("/shop")),
    "no_such_title": lambda d: msg("You have no such title. {title} shows yours.", title=Code("/title")),
    "no_such_voucher": lambda d: msg("That voucher is no longer waiting."),
    "sold_out": lambda d: msg("{item} is sold out.", item=Bold(d["name"])),
    "already_owned": lambda d: msg("You have {item} already.", item=Bold(d["name"])),
    "too_late.price_changed": lambda d: msg(
        "The price of {item} has changed to {price}, so nothing was bought.",
        item=Bold(d["name"]),
        price=chips(d["price"]),
    ),
    "out_of_range.items": lambda d: msg(
        "The shop is full, at {most} items. Remove one first.", most=d["most"]
    ),
    "out_of_range.vouchers": lambda d: msg(
        "You have {most} vouchers waiting. A manager must honour one first.", most=d["most"]
    ),
    "bad_option.new_item": lambda d: msg("A new item needs a name and a price."),
    "bad_option.item_name_taken": lambda d: msg("Another item is called {item}.", item=Bold(d["name"])),
    "bad_option.voucher_lasts": lambda d: msg(
        "A voucher lasts until it is honoured, so it takes no duration."
    ),
    "bad_option.role_and_kind": lambda d: msg(
        "An item gives a role, or is a title or a voucher, but not both."
    ),
}


def _help(commands: Commands) -> Card:
    lines: list[Text] = [
        msg("Managers put items on sale, and their price goes to the house."),
        msg("A title shows beside your name, a role is given on Discord, and a manager honours a voucher."),
        "",
        *usage_lines([commands[name] for name in ("shop", "buy", "title", "admin item")]),
    ]
    return Card(lines, msg("🛍️ Shop"), [[Button(msg("Shop"), "shop")]])


async def _export(call: Call, member: Membership) -> Data:
    return {"owned": await inventory(call.services, member.hall, member.player)}


async def _bring_items(call: Call, host: str) -> list[Due]:
    items = await all_items(call)
    adoption = Move("adopt", args=ShopView(items=items), creates=SHOP)
    return [Due(adoption, to=shop_ref(host), hall=host)] if items else []


FEATURE = Feature(
    name="shop",
    machines=[ShopMachine(), InventoryMachine()],
    subscriptions=[RESTOCKING, INVENTORY.following_members()],
    commands=[*buying.COMMANDS, titles.COMMAND, *stocking.COMMANDS, *vouchers.COMMANDS],
    refusals=REFUSALS,
    news=[
        News.plain(SHOP, {"bought": vouchers.bought_card}),
        News.plain(
            INVENTORY.kind, {"honoured": lambda event: Card([vouchers.honoured_line(event, ping=True)])}
        ),
    ],
    log_lines={
        **dict.fromkeys(stocking.ACTS, stocking.log_line),
        vouchers.HONOURED: lambda entry: vouchers.honoured_line(entry.events[0]),
    },
    ledger_lines={
        "purchase": lambda posting: msg("spent in the shop"),
        "shop_refund": lambda posting: msg("refunded by the shop"),
    },
    help={"shop": HelpTopic(msg("Shop"), _help)},
    export=_export,
    on_pairing=_bring_items,
)
