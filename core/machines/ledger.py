"""Double-entry chips: a transfer takes from one account exactly what it gives another."""

from collections.abc import Iterable, Mapping

from core.frozen import frozen
from core.machines.refusals import Refusal

MAX_AMOUNT = 10**12
# No hall can mint more than this, so no payout can overflow a 64-bit balance.
MAX_SUPPLY = 10**18


def mint(hall: str) -> str:
    return f"mint:{hall}"


def house(hall: str) -> str:
    return f"house:{hall}"


def wallet(hall: str, player: str) -> str:
    return f"wallet:{hall}:{player}"


def escrow(hall: str, holder: object) -> str:
    return f"escrow:{hall}:{holder}"


def kind_of(account: str) -> str:
    return account.partition(":")[0]


def hall_of(account: str) -> str:
    return account.split(":")[1]


def owner_of(account: str) -> str:
    """The player, match or hall that an account is named after."""
    return account.rpartition(":")[2]


@frozen
class Transfer:
    source: str
    target: str
    amount: int
    reason: str

    def __post_init__(self) -> None:
        if type(self.amount) is not int or self.amount <= 0 or self.source == self.target:
            raise ValueError(f"not a transfer: {self}")


def transfer(source: str, target: str, amount: int, reason: str) -> list[Transfer]:
    """The transfer, or none when there is nothing to move."""
    return [Transfer(source, target, amount, reason)] if amount else []


def minted(hall: str, player: str, change: int, reason: str) -> list[Transfer]:
    """The transfer that adds new chips to a wallet or, for a negative `change`, takes some out of play."""
    ends = (mint(hall), wallet(hall, player))
    return transfer(*(ends if change > 0 else ends[::-1]), abs(change), reason)


def passed_on(account: str, heir: str, amount: int) -> list[Transfer]:
    """The transfers that pass on a closed account's chips.

    Between halls it goes by way of their mints, so that each still adds up to 0.
    """
    old, new = hall_of(account), hall_of(heir)
    if old == new:
        return transfer(account, heir, amount, "erased" if kind_of(heir) == "mint" else "linked")
    return [*transfer(account, mint(old), amount, "paired"), *transfer(mint(new), heir, amount, "paired")]


def balances_after(balances: Mapping[str, int], transfers: Iterable[Transfer]) -> dict[str, int]:
    """The new balance of each account touched, or a refusal if any would be overdrawn on the way."""
    after: dict[str, int] = {}
    for each in transfers:
        held = after.get(each.source, balances.get(each.source, 0))
        _check_funds(each, held)
        after[each.source] = held - each.amount
        after[each.target] = after.get(each.target, balances.get(each.target, 0)) + each.amount
    return after


def _check_funds(payment: Transfer, held: int) -> None:
    kind = kind_of(payment.source)
    if kind == "mint":
        if held - payment.amount < -MAX_SUPPLY:
            raise Refusal("out_of_range", "supply", most=MAX_SUPPLY)
    elif held < payment.amount:
        if kind == "escrow":
            raise ValueError(f"the rules paid out more than was staked: {payment}")
        owner = owner_of(payment.source)
        why = "taking" if kind_of(payment.target) == "mint" else kind
        raise Refusal("insufficient_funds", why, player=owner, balance=held, needed=payment.amount)
