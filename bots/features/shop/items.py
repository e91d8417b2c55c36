"""Finding a shop's items, and describing them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.options import Phrase
from bots.dispatch.services import Services
from bots.presentation.text import Bold, Joined, Lasting, RoleTag, Text, chips, msg
from core.machines.machine import View, typed
from core.machines.refusals import Refusal
from core.shop.inventories import INVENTORY, InventoryView
from core.shop.machine import Item, ShopView, is_sold_in, shop_ref
from core.store.directory import name_key


async def all_items(call: Call) -> list[Item]:
    view = await call.view(shop_ref(call.hall))
    return typed(ShopView, view)["items"] if view else []


async def items_here(call: Call) -> list[Item]:
    return [item for item in await all_items(call) if is_sold_in(item, call.visit.chat)]


async def item_by_id(call: Call, item_id: str) -> Item:
    """A manager may also reach the roles of the hall's other chats, to remove them."""
    found = [item for item in await all_items(call) if item["id"] == item_id]
    if not found or not (is_sold_in(found[0], call.visit.chat) or await call.is_manager()):
        raise Refusal("no_such_item")
    return found[0]


async def inventory(services: Services, hall: str, player: str) -> InventoryView:
    view = await services.engine.view(hall, INVENTORY.ref(hall, player))
    return typed(InventoryView, view) if view else InventoryView(titles={}, wearing="", vouchers=[])


@dataclass(frozen=True)
class ItemOption(Phrase):
    """An item's name, or `#` and its id. Its value is the id, so that a repeat outlives the item."""

    completes = True

    async def read(self, text: str, call: Call) -> str:
        for item in await items_here(call):
            if name_key(item["name"]) == name_key(text):
                return item["id"]
        if not text.startswith("#"):
            raise Refusal("no_such_item")
        return text[1:]

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        items = await items_here(call)
        return [
            (Joined([each["name"], chips(each["price"])], " · "), self.carry(each["id"])) for each in items
        ]

    def carry(self, value: str) -> str:
        return f"#{value}"


def item_line(item: Item, chat: str) -> Text:
    return Joined([Bold(item["name"]), chips(item["price"]), *details(item, chat)], " · ")


def details(item: Item, chat: str) -> list[Text]:
    parts: list[Text] = [msg("a voucher") if item["kind"] == "voucher" else msg("a title")]
    if offer := item["offer"]:
        is_here = offer["chat"] == chat
        parts = [
            msg("the role {role}", role=RoleTag(offer["role"])) if is_here else msg("a role in another chat")
        ]
    if item["lasts"]:
        parts.append(msg("lasts {time}", time=Lasting(item["lasts"])))
    if item["stock"] is not None:
        parts.append(msg("left: {count}", count=item["stock"]) if item["stock"] else msg("sold out"))
    return parts


def item_data(item: Item) -> View:
    shown = {key: value for key, value in item.items() if key != "offer"}
    return shown | {"role": item["offer"]["role"] if item["offer"] else None}
