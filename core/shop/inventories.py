"""What one member owns: titles, of which they wear one, and vouchers that have yet to be honoured."""

from collections.abc import Callable, Mapping
from dataclasses import field

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen, replace
from core.machines.machine import Context, Due, Event, Listing, Machine, Move, Notice, Step
from core.machines.refusals import Refusal
from core.players.heirs import BEQUEATH, INHERIT, Bequeath, Heir, PerMember
from core.roles.holdings import FOR_GOOD, extended
from core.store.reads import TITLE_BOARD

INVENTORY = PerMember("inventory")
VOUCHER_BOARD = "vouchers"
MOST_VOUCHERS = 10


class Title(TypedDict):
    name: str  # As it was when they bought it. A champion's has none, and is worded from its season.
    season: int
    until: int


class GiveTitle(TypedDict):
    key: str
    name: str
    season: int
    lasts: int  # Seconds, or 0 for good.


class Wear(TypedDict):
    key: str  # "" for none.


class Voucher(TypedDict):
    id: str
    name: str
    price: int
    at: int


class Honour(TypedDict):
    voucher: str
    channel: str


class Honoured(TypedDict):
    by: str | None
    player: str
    name: str


class InventoryView(TypedDict):
    titles: dict[str, Title]
    wearing: str
    vouchers: list[Voucher]


@frozen
class Inventory:
    player: str
    titles: dict[str, Title] = field(default_factory=dict)
    wearing: str = ""
    vouchers: tuple[Voucher, ...] = ()
    is_closed: bool = False
    heir: Heir | None = None


def _give_title(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    """A title that is bought is put on at once, and a champion's if they wear no other."""
    args = move.read(GiveTitle)
    key = args["key"]
    had = owned.titles[key]["until"] if key in owned.titles else 0
    if had == FOR_GOOD and not args["season"]:
        raise Refusal("already_owned", name=args["name"])
    title = Title(name=args["name"], season=args["season"], until=extended(had, args["lasts"], context.now))
    worn = owned.titles.get(owned.wearing)
    wearing = owned.wearing if args["season"] and worn and not worn["season"] else key
    return Step(
        replace(owned, titles=owned.titles | {key: title}, wearing=wearing), sends=_lapses({key: title})
    )


def _wear(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    key = move.read(Wear)["key"]
    if key and key not in owned.titles:
        raise Refusal("no_such_title")
    return Step(replace(owned, wearing=key))


def _lapse(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    titles = {key: title for key, title in owned.titles.items() if title["until"] > context.now}
    if titles == owned.titles:
        raise Refusal("too_early")
    return Step(replace(owned, titles=titles, wearing=owned.wearing if owned.wearing in titles else ""))


def _give_voucher(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    if len(owned.vouchers) >= MOST_VOUCHERS:
        raise Refusal("out_of_range", "vouchers", most=MOST_VOUCHERS)
    return Step(replace(owned, vouchers=(*owned.vouchers, move.read(Voucher))))


def _honour(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    args = move.read(Honour)
    voucher = next((each for each in owned.vouchers if each["id"] == args["voucher"]), None)
    if voucher is None:
        raise Refusal("no_such_voucher")
    event = Event("honoured", Honoured(by=move.actor, player=owned.player, name=voucher["name"]))
    rest = tuple(each for each in owned.vouchers if each is not voucher)
    return Step(replace(owned, vouchers=rest), [event], notices=[Notice(args["channel"], event)])


def _bequeath(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    heir = move.read(Bequeath)["heir"]
    closed = Inventory(owned.player, is_closed=True, heir=heir)
    return Step(closed, sends=INVENTORY.to_heir(heir, INHERIT, _view(owned)))


def _inherit(owned: Inventory, move: Move, context: Context) -> Step[Inventory]:
    other = move.read(InventoryView)
    longer = {
        key: title
        for key, title in other["titles"].items()
        if key not in owned.titles or owned.titles[key]["until"] < title["until"]
    }
    merged = replace(
        owned,
        titles=owned.titles | longer,
        wearing=owned.wearing or other["wearing"],
        vouchers=(*owned.vouchers, *other["vouchers"]),
    )
    return Step(merged, sends=_lapses(longer))


def _lapses(titles: Mapping[str, Title]) -> list[Due]:
    return [Due(Move("lapse"), title["until"]) for title in titles.values() if title["until"] < FOR_GOOD]


def _view(owned: Inventory) -> InventoryView:
    return InventoryView(titles=owned.titles, wearing=owned.wearing, vouchers=list(owned.vouchers))


MOVES: Mapping[str, Callable[[Inventory, Move, Context], Step[Inventory]]] = {
    "give_title": _give_title,
    "wear": _wear,
    "lapse": _lapse,
    "give_voucher": _give_voucher,
    "honour": _honour,
    BEQUEATH: _bequeath,
    INHERIT: _inherit,
}


class InventoryMachine(Machine[Inventory]):
    name = INVENTORY.kind
    state_type = Inventory

    def apply(self, state: Inventory | None, move: Move, context: Context) -> Step[Inventory]:
        owned = state or Inventory(INVENTORY.owner(context.ref))
        if owned.is_closed and move.name in ("give_title", "give_voucher", INHERIT):
            return Step(owned, sends=INVENTORY.to_heir(owned.heir, move.name, move.args))
        return MOVES[move.name](owned, move, context)

    def view(self, state: Inventory, viewer: str | None) -> InventoryView:
        return _view(state)

    def listings(self, state: Inventory) -> list[Listing]:
        # Lists put the highest rank first, and the longest wait should be.
        rows = (
            [Listing(VOUCHER_BOARD, "", -min(each["at"] for each in state.vouchers))]
            if state.vouchers
            else []
        )
        if worn := state.titles.get(state.wearing):
            rows.append(Listing(TITLE_BOARD, worn["name"], worn["season"], player=state.player))
        return rows
