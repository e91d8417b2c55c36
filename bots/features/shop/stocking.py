"""How managers add, change and remove a shop's items."""

from dataclasses import dataclass
from typing import Any

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Amount, Choice, Duration, Option, Phrase
from bots.dispatch.reasons import REASON
from bots.dispatch.role_offers import NO_ROLE, RoleToGive, offer_of
from bots.dispatch.values import looks_like_amount, parse_whole
from bots.features.shop.buying import item_card, shop_card
from bots.features.shop.items import ItemOption, all_items, item_by_id
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Text, Who, chips, msg
from core.engine.journal import Entry, Outcome
from core.halls.settings import DAY
from core.machines import ledger
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal, whole_number
from core.shop.machine import SHOP, AboutItem, Item, PutItem, is_sold_in, shop_ref
from core.store.directory import name_key

ITEM_ID_LENGTH = 4
LONGEST_NAME = 24
MOST_STOCK = 1_000_000
UNLIMITED = "none"


@dataclass(frozen=True)
class ItemName(Phrase):
    def continues(self, word: str) -> bool:
        return not looks_like_amount(word)


@dataclass(frozen=True)
class Lasts(Duration):
    async def read(self, text: str, call: Call) -> int:
        return 0 if text.lower() == UNLIMITED else await super().read(text, call)


@dataclass(frozen=True)
class Stock(Option):
    async def read(self, text: str, call: Call) -> Any:
        return (
            UNLIMITED
            if text.lower() == UNLIMITED
            else whole_number(self.name, parse_whole(text), 0, MOST_STOCK)
        )


async def put_item(call: Call) -> Card | Outcome:
    old = await _meant(call)
    if old and not is_sold_in(old, call.visit.chat):
        raise Refusal("bad_option", "item_name_taken", name=old["name"])
    is_change = call.given("price", "role", "lasts", "stock", "kind") or (call["item"] and call["name"])
    if not is_change and (old or not call["name"]):
        return await item_card(call, old) if old else await shop_card(call)
    if old is None and not (call["name"] and call["price"] is not None):
        raise Refusal("bad_option", "new_item")
    fields = await _fields(call, old)
    shown = {"item": fields["id"], "name": call["name"], "amount": call["price"]}
    if old:
        shown = {
            "item": old["id"],
            "name": fields.get("name", old["name"]),
            "amount": fields.get("price", old["price"]),
        }
    change = Due(Move("change" if old else "add", call.player, fields, creates=SHOP), to=shop_ref(call.hall))
    return await call.log_act("item_changed" if old else "item_added", shown, [change])


async def _meant(call: Call) -> Item | None:
    if call["item"]:
        return await item_by_id(call, call["item"])
    named = (item for item in await all_items(call) if name_key(item["name"]) == name_key(call["name"] or ""))
    return next(named, None)


async def _fields(call: Call, old: Item | None) -> PutItem:
    fields = PutItem(id=old["id"] if old else call.services.entropy.id(ITEM_ID_LENGTH))
    if call["name"]:
        fields["name"] = call["name"]
    if call["price"] is not None:
        fields["price"] = call["price"]
    if call["stock"] is not None:
        fields["stock"] = None if call["stock"] == UNLIMITED else call["stock"]
    if call["role"] not in (None, NO_ROLE):
        if call["kind"]:
            raise Refusal("bad_option", "role_and_kind")
        fields["kind"], fields["offer"] = "role", await offer_of(call, call["role"])
    elif call["kind"] or (call["role"] and old and old["offer"]):
        fields["kind"], fields["offer"] = call["kind"] or "title", None
    if call["lasts"] is not None or call["kind"] == "voucher":
        fields["lasts"] = call["lasts"] or 0
    return fields


async def put_receipt(call: Call, outcome: Outcome) -> Card:
    event = outcome.events[0]
    done = msg("It is on sale.") if event.name == "item_added" else msg("It is changed.")
    return await item_card(call, await item_by_id(call, event.data["item"]), done)


async def remove_item(call: Call) -> Outcome:
    item = await item_by_id(call, call["item"] or "")
    removal = Due(Move("remove", call.player, AboutItem(id=item["id"])), to=shop_ref(call.hall))
    return await call.log_act("item_removed", {"item": item["id"], "name": item["name"]}, [removal])


async def remove_receipt(call: Call, outcome: Outcome) -> Card:
    name = Bold(outcome.events[0].data["name"])
    return Card(
        [msg("{item} is no longer for sale. Those who bought it keep it.", item=name)],
        buttons=[[Button(msg("Shop"), "shop", replaces=True)]],
    )


def log_line(entry: Entry) -> Text:
    event = entry.events[0]
    by, item, price = Who(entry.by), Bold(event.data["name"]), chips(event.data.get("amount", 0))
    lines = {
        "item_added": msg("{by} put {item} on sale for {price}.", by=by, item=item, price=price),
        "item_changed": msg("{by} changed {item}, which costs {price}.", by=by, item=item, price=price),
        "item_removed": msg("{by} removed {item} from the shop.", by=by, item=item),
    }
    return lines[event.name]


ACTS = ("item_added", "item_changed", "item_removed")
ITEM = ItemOption("item", msg("The item that a button is for"), hidden=True)
COMMANDS = [
    Command(
        "admin item",
        msg("Put an item on sale, or change one"),
        put_item,
        [
            ItemName("name", msg("The item's name"), longest=LONGEST_NAME),
            Amount("price", msg("Its price"), most=ledger.MAX_AMOUNT, share_of=None),
            RoleToGive("role", msg("The role that it gives, or none")),
            Lasts("lasts", msg("How long it lasts, like 30d, or none"), least=60, most=366 * DAY),
            Stock("stock", msg("How many are for sale, or none for no limit")),
            Choice(
                "kind",
                msg("What it is without a role; a title, if left out"),
                ["title", "voucher"],
                by_name=True,
            ),
            ITEM,
            REASON,
        ],
        receipt=put_receipt,
        access=Access.MANAGER,
        in_menu=False,
    ),
    Command(
        "remove_item",
        msg("Take an item off sale"),
        remove_item,
        [ITEM],
        receipt=remove_receipt,
        access=Access.MANAGER,
        hidden=True,
    ),
]
