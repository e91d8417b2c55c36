"""A hall's shop: its items, and buying one."""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen
from core.machines import ledger
from core.machines.machine import Context, Due, Event, Machine, Move, Notice, Ref, Step, Subscription, typed
from core.machines.refusals import Refusal
from core.roles.holdings import ROLES, Claim, Offer, Order, OrderRefunded
from core.shop.inventories import INVENTORY, GiveTitle, Voucher
from core.store.directory import name_key

SHOP = "shop"
MOST_ITEMS = 50
Kind: TypeAlias = Literal["title", "voucher", "role"]


def shop_ref(hall: str) -> Ref:
    return Ref(SHOP, hall)


class Item(TypedDict):
    id: str
    name: str
    price: int
    kind: Kind
    lasts: int  # Seconds, or 0 for good.
    stock: int | None  # How many are left, if they are limited.
    offer: Offer | None  # A role's.


class PutItem(TypedDict, total=False):
    """A new item, or the fields of one that are to change."""

    id: str
    name: str
    price: int
    kind: Kind
    lasts: int
    stock: int | None
    offer: Offer | None


class AboutItem(TypedDict):
    id: str


class Buy(AboutItem):
    price: NotRequired[int]  # The one that they were shown.
    chat: str
    channel: str
    voucher: str  # An id for it, should it be one.


class Bought(TypedDict):
    player: str
    item: Item
    voucher: str


class ShopView(TypedDict):
    items: list[Item]


@frozen
class Shop:
    items: dict[str, Item] = field(default_factory=dict)

    def item(self, name: str) -> Item:
        if name not in self.items:
            raise Refusal("no_such_item")
        return self.items[name]

    def with_item(self, item: Item) -> "Shop":
        return Shop(self.items | {item["id"]: item})

    def has_namesake(self, item: Item) -> bool:
        others = (each for each in self.items.values() if each["id"] != item["id"])
        return any(name_key(each["name"]) == name_key(item["name"]) for each in others)


def is_sold_in(item: Item, chat: str) -> bool:
    """A role is sold only in the chat that it belongs to."""
    return item["offer"] is None or item["offer"]["chat"] == chat


def _add(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    if len(shop.items) >= MOST_ITEMS:
        raise Refusal("out_of_range", "items", most=MOST_ITEMS)
    if move.read(AboutItem)["id"] in shop.items:
        raise Refusal("try_again")
    return _put(shop, typed(Item, {"kind": "title", "lasts": 0, "stock": None, "offer": None, **move.args}))


def _change(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    return _put(shop, typed(Item, {**shop.item(move.read(AboutItem)["id"]), **move.args}))


def _put(shop: Shop, item: Item) -> Step[Shop]:
    if shop.has_namesake(item):
        raise Refusal("bad_option", "item_name_taken", name=item["name"])
    if item["kind"] == "voucher" and item["lasts"]:
        raise Refusal("bad_option", "voucher_lasts")
    return Step(shop.with_item(item))


def _remove(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    gone = shop.item(move.read(AboutItem)["id"])
    return Step(Shop({name: item for name, item in shop.items.items() if item is not gone}))


def _buy(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    args, hall, player = move.read(Buy), context.hall, move.actor or ""
    item = shop.item(args["id"])
    name, price = item["name"], item["price"]
    if not is_sold_in(item, args["chat"]):
        raise Refusal("no_such_item")
    if args.get("price", price) != price:
        raise Refusal("too_late", "price_changed", name=name, price=price)
    if item["stock"] == 0:
        raise Refusal("sold_out", name=name)
    shop, events = (
        _stocked(shop, item, -1),
        [Event("bought", Bought(player=player, item=item, voucher=args["voucher"]))],
    )
    if offer := item["offer"]:
        order = Order(item=item["id"], name=name, price=price, lasts=item["lasts"])
        claim = Claim(offer=offer, channel=args["channel"], order=order, season=0)
        return Step(shop, events, sends=[ROLES.send(hall, player, "claim_role", claim)])
    paid = ledger.transfer(ledger.wallet(hall, player), ledger.house(hall), price, "purchase")
    if item["kind"] == "title":
        title = GiveTitle(key=item["id"], name=name, season=0, lasts=item["lasts"])
        return Step(shop, events, paid, [INVENTORY.send(hall, player, "give_title", title)])
    voucher = Voucher(id=args["voucher"], name=name, price=price, at=context.now)
    kept = INVENTORY.send(hall, player, "give_voucher", voucher)
    return Step(shop, events, paid, [kept], [Notice(args["channel"], events[0])])


def _restock(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    item = shop.items.get(move.read(AboutItem)["id"])
    return Step(_stocked(shop, item, 1) if item else shop)


def _stocked(shop: Shop, item: Item, change: int) -> Shop:
    return shop if item["stock"] is None else shop.with_item({**item, "stock": item["stock"] + change})


def _adopt(shop: Shop, move: Move, context: Context) -> Step[Shop]:
    """Take in the items of a hall that joins this one, as far as there is room and their names are free."""
    for item in move.read(ShopView)["items"]:
        if len(shop.items) < MOST_ITEMS and item["id"] not in shop.items and not shop.has_namesake(item):
            shop = shop.with_item(item)
    return Step(shop)


MOVES: Mapping[str, Callable[[Shop, Move, Context], Step[Shop]]] = {
    "add": _add,
    "change": _change,
    "remove": _remove,
    "buy": _buy,
    "restock": _restock,
    "adopt": _adopt,
}


class ShopMachine(Machine[Shop]):
    name = SHOP
    state_type = Shop

    def apply(self, state: Shop | None, move: Move, context: Context) -> Step[Shop]:
        return MOVES[move.name](state or Shop(), move, context)

    def view(self, state: Shop, viewer: str | None) -> ShopView:
        return ShopView(items=sorted(state.items.values(), key=lambda item: item["price"]))


RESTOCKING = Subscription(
    OrderRefunded,
    lambda refunded, views: [
        Due(Move("restock", args=AboutItem(id=refunded.item), creates=SHOP), to=shop_ref(refunded.hall))
    ],
)
