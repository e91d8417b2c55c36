"""A hall's own chips: minting and taking them, the house, and its treasurer."""

from typing import TypedDict

from core.frozen import replace
from core.halls.state import AboutPlayer, Hall, ManagersAct
from core.machines import ledger
from core.machines.machine import Context, Event, Move, Notice, Step
from core.machines.refusals import Refusal, whole_number


class Payment(TypedDict):
    player: str
    amount: int


class Paid(TypedDict):
    """The event of a gift, a grant, a withdrawal or a new treasurer."""

    by: str | None
    player: str
    amount: int


class Fund(TypedDict):
    amount: int


class NameTreasurer(AboutPlayer, total=False):
    absent: str  # The treasurer whom a manager replaces, since they have left or are barred.


class PassOn(TypedDict):
    """A closed account's chips go to its `heir`, another account."""

    heir: str
    amount: int


def is_treasurer(treasurer: str | None, player: str | None, *, manager: bool) -> bool:
    return manager if treasurer is None else player == treasurer


def grant(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(Payment)
    amount = whole_number("amount", args["amount"], -ledger.MAX_AMOUNT, ledger.MAX_AMOUNT)
    mint, wallet = ledger.mint(context.hall), ledger.wallet(context.hall, args["player"])
    if amount == 0:
        raise Refusal("out_of_range", "zero")
    if amount > 0:
        return _announced(hall, move, "granted", ledger.Transfer(mint, wallet, amount, "grant"))
    return _announced(hall, move, "taken", ledger.Transfer(wallet, mint, -amount, "grant"))


def withdraw(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    _require_treasurer(hall, move)
    args = move.read(Payment)
    amount = whole_number("amount", args["amount"], 1, ledger.MAX_AMOUNT)
    wallet = ledger.wallet(context.hall, args["player"])
    return _announced(
        hall, move, "withdrawn", ledger.Transfer(ledger.house(context.hall), wallet, amount, "withdrawal")
    )


def fund(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    amount = whole_number("amount", move.read(Fund)["amount"], 1, ledger.MAX_AMOUNT)
    minted = ledger.Transfer(ledger.mint(context.hall), ledger.house(context.hall), amount, "fund")
    return Step(hall, [Event("funded", Fund(amount=amount))], [minted])


def name_treasurer(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    if hall.treasurer is None or move.read(NameTreasurer).get("absent") != hall.treasurer:
        _require_treasurer(hall, move)
    return _announced(replace(hall, treasurer=move.read(AboutPlayer)["player"]), move, "treasurer_named")


def pass_on(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """The house of a hall that has joined another goes to that one's."""
    args = move.read(PassOn)
    return Step(hall, transfers=ledger.passed_on(ledger.house(context.hall), args["heir"], args["amount"]))


def _require_treasurer(hall: Hall, move: Move) -> None:
    if not is_treasurer(hall.treasurer, move.actor, manager=move.read(ManagersAct)["manager"]):
        raise Refusal("not_allowed", "treasurer")


def _announced(hall: Hall, move: Move, name: str, *payments: ledger.Transfer) -> Step[Hall]:
    player, amount = move.read(AboutPlayer)["player"], sum(payment.amount for payment in payments)
    event = Event(name, Paid(by=move.actor, player=player, amount=amount))
    return Step(hall, [event], payments, notices=[Notice(move.read(ManagersAct)["channel"], event)])
