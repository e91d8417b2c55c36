"""/shop and /buy."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE
from bots.features.shop.items import (
    ItemOption,
    all_items,
    details,
    inventory,
    item_by_id,
    item_data,
    item_line,
    items_here,
)
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Joined, Text, chips, msg
from core.engine.journal import Outcome
from core.machines import ledger
from core.machines.machine import Move, typed
from core.machines.refusals import Refusal
from core.roles.holdings import FOR_GOOD, ROLES, RolesView, key_of
from core.shop.machine import Bought, Buy, Item, is_sold_in, shop_ref

VOUCHER_ID_LENGTH = 6
EXPLAINED = {
    "title": msg("It is shown beside your name on cards and boards."),
    "voucher": msg("A manager will honour it."),
    "role": msg("If I cannot give it, you are refunded."),
}


async def shop(call: Call) -> Card:
    if call["item"]:
        return await item_card(call, await item_by_id(call, call["item"]))
    return await shop_card(call, call["page"])


async def shop_card(call: Call, page: int = 1) -> Card:
    is_manager = await call.is_manager()
    items = await (all_items(call) if is_manager else items_here(call))
    shown = items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    lines = [item_line(item, call.visit.chat) for item in shown] or [msg("There is nothing for sale here.")]
    lines += ["", msg("You have {chips}.", chips=Bold(chips(await call.balance())))]
    if held := (await inventory(call.services, call.hall, call.player))["vouchers"]:
        lines.append(msg("Your vouchers: {names}", names=Joined([each["name"] for each in held])))
    choices = [Button(item["name"], "shop", {"item": f"#{item['id']}"}, replaces=True) for item in shown]
    turns = [(msg("Previous"), page - 1, page > 1), (msg("Next"), page + 1, len(items) > page * PAGE_SIZE)]
    others = [Button(label, "shop", {"page": to}, replaces=True) for label, to, possible in turns if possible]
    others.append(Button(msg("Titles"), "title", replaces=True))
    if is_manager:
        others += [
            Button(msg("Add an item"), "admin item", asks=["name", "price"]),
            Button(msg("Vouchers"), "vouchers", replaces=True),
        ]
    data = {"items": [item_data(item) for item in shown]}
    return Card(lines, msg("🛍️ Shop"), [*rows(choices), *rows(others)], data=data)


async def item_card(call: Call, item: Item, *first_lines: Text) -> Card:
    named, chat = {"item": f"#{item['id']}"}, call.visit.chat
    lines = [
        *first_lines,
        Joined([Bold(chips(item["price"])), *details(item, chat)], " · "),
        EXPLAINED[item["kind"]],
    ]
    buttons = [[Button(msg("Shop"), "shop", replaces=True)]]
    if item["stock"] != 0 and is_sold_in(item, chat):
        options: dict[str, str | int] = {**named, "price": item["price"]}
        label = msg("Buy for {price}", price=item["price"])
        buttons[0].insert(0, Button(label, "buy", options, replaces=True, once=call.token, style="primary"))
    if await call.is_manager():
        buttons += [list(row) for row in rows(_changes(call, item), 3)]
    return Card(lines, item["name"], buttons, data=item_data(item))


def _changes(call: Call, item: Item) -> list[Button]:
    named = {"item": f"#{item['id']}"}
    remove = Button(msg("Take off sale"), "remove_item", named, replaces=True, style="danger")
    if not is_sold_in(item, call.visit.chat):
        return [remove]
    fields = {"name": msg("Rename"), "price": msg("Price"), "stock": msg("Stock")}
    fields |= {"lasts": msg("Duration")} if item["kind"] != "voucher" else {}
    fields |= {"role": msg("Role")} if call.request.platform.has_roles else {}
    kinds = {"title": msg("Make a title"), "voucher": msg("Make a voucher")}
    return [
        *(Button(label, "admin item", named, asks=[field], replaces=True) for field, label in fields.items()),
        *(
            Button(label, "admin item", {**named, "kind": kind}, replaces=True)
            for kind, label in kinds.items()
            if kind != item["kind"]
        ),
        remove,
    ]


async def buy(call: Call) -> Card | Outcome:
    if call["item"] is None:
        return await shop_card(call)
    await _refuse_held_role(call, await item_by_id(call, call["item"]))
    voucher = call.services.entropy.id(VOUCHER_ID_LENGTH)
    args = Buy(id=call["item"], chat=call.visit.chat, channel=call.visit.channel, voucher=voucher)
    return await call.submit(shop_ref(call.hall), Move("buy", args={**args, **call.given("price")}))


async def _refuse_held_role(call: Call, item: Item) -> None:
    """Only a role that the bot would take back can be bought again, to keep it for longer."""
    if not (item["offer"] and item["offer"]["role"] in call.request.roles):
        return
    view = await call.view(ROLES.ref(call.hall, call.player))
    holding = typed(RolesView, view)["roles"].get(key_of(item["offer"])) if view else None
    if holding is None or holding["until"] == FOR_GOOD:
        raise Refusal("already_owned", name=item["name"])


async def receipt(call: Call, outcome: Outcome) -> Card:
    item, held = outcome.events[0].read(Bought)["item"], await call.balance()
    line = msg(
        "You bought {item} for {price}. You have {chips}.",
        item=Bold(item["name"]),
        price=chips(item["price"]),
        chips=Bold(chips(held)),
    )
    buttons = [Button(msg("Shop"), "shop"), *([Button(msg("Titles"), "title")] * (item["kind"] == "title"))]
    return Card([line, EXPLAINED[item["kind"]]], buttons=[buttons], data={"balance": held})


COMMANDS = [
    Command(
        "shop",
        msg("See what your chips can buy"),
        shop,
        [
            ItemOption("item", msg("The item to look at")),
            Number("page", PAGE.description, 1, PAGE.most, default=1, hidden=True),
        ],
    ),
    Command(
        "buy",
        msg("Buy something from the shop"),
        buy,
        [
            ItemOption("item", msg("The item to buy")),
            Number("price", msg("The price that a button shows"), most=ledger.MAX_AMOUNT, hidden=True),
        ],
        receipt=receipt,
        in_menu=False,
    ),
]
