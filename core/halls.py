"""A hall's settings and house. Every admin act is a move here, so its journal is the admin log."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from core import ledger
from core.machine import Context, Data, Due, Event, Machine, Move, Notice, Ref, Step, View
from core.refusals import Refusal, whole_number

DAY = 86400


def hall_ref(hall: str) -> Ref:
    return Ref("hall", hall)


@dataclass(frozen=True, slots=True)
class HallSettings:
    starting_chips: int = 1000
    daily_chips: int = 100
    max_amount: int = ledger.MAX_AMOUNT
    give_wait: int = DAY
    house_bots: bool = True
    lobby_expiry: int = DAY
    max_matches: int = 20
    timezone: str = "UTC"
    organiser_role: str = "none"

    @classmethod
    def of(cls, hall: View | None) -> "HallSettings":
        return cls(**hall["settings"]) if hall else cls()


@dataclass(frozen=True, slots=True)
class Hall:
    """`settings` holds only what an admin has set, so the rest follow the defaults."""

    settings: Data = field(default_factory=dict)
    treasurer: str | None = None
    barred: tuple[str, ...] = ()


def is_treasurer(treasurer: str | None, player: str | None, *, manager: bool) -> bool:
    return manager if treasurer is None else player == treasurer


class HallMachine(Machine[Hall]):
    name = "hall"
    state_type = Hall

    def apply(self, state: Hall | None, move: Move, context: Context) -> Step[Hall]:
        hall = state or Hall()
        match move.name:
            case "set":
                return _set(hall, move.args["setting"], move.args["value"])
            case "grant":
                return _grant(hall, move, context)
            case "withdraw":
                return _withdraw(hall, move, context)
            case "treasurer":
                _require_treasurer(hall, move)
                return _announced(replace(hall, treasurer=move.args["player"]), move, "treasurer_named")
            case "ban":
                return _ban(hall, move.args["player"], move.actor)
            case "unban":
                return _unban(hall, move.args["player"])
            case "void":
                void = Due(Move("void", move.actor), to=Ref("match", move.args["match"]))
                return Step(hall, [Event("voided", {"match": move.args["match"]})], sends=[void])
        raise Refusal("unknown_command")

    def view(self, state: Hall, viewer: str | None) -> View:
        return {"settings": state.settings, "treasurer": state.treasurer, "barred": list(state.barred)}


def _set(hall: Hall, setting: str, value: Any) -> Step[Hall]:
    if setting not in {each.name for each in fields(HallSettings)}:
        raise Refusal("bad_option", option="setting")
    changed = replace(hall, settings={**hall.settings, setting: value})
    return Step(changed, [Event("setting_changed", {"setting": setting, "value": value})])


def _ban(hall: Hall, player: str, by: str | None) -> Step[Hall]:
    if player == by:
        raise Refusal("bad_option", "self_ban")
    if player in hall.barred:
        raise Refusal("bad_option", "barred_already", player=player)
    return Step(replace(hall, barred=(*hall.barred, player)), [Event("banned", {"player": player})])


def _unban(hall: Hall, player: str) -> Step[Hall]:
    if player not in hall.barred:
        raise Refusal("bad_option", "not_barred", player=player)
    barred = tuple(each for each in hall.barred if each != player)
    return Step(replace(hall, barred=barred), [Event("unbanned", {"player": player})])


def _grant(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    amount = whole_number("amount", move.args["amount"], -ledger.MAX_AMOUNT, ledger.MAX_AMOUNT)
    mint, wallet = ledger.mint(context.hall), ledger.wallet(context.hall, move.args["player"])
    if amount == 0:
        raise Refusal("out_of_range", "zero")
    if amount > 0:
        return _announced(hall, move, "granted", ledger.Transfer(mint, wallet, amount, "grant"))
    return _announced(hall, move, "taken", ledger.Transfer(wallet, mint, -amount, "grant"))


def _withdraw(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    _require_treasurer(hall, move)
    amount = whole_number("amount", move.args["amount"], 1, ledger.MAX_AMOUNT)
    wallet = ledger.wallet(context.hall, move.args["player"])
    payment = ledger.Transfer(ledger.house(context.hall), wallet, amount, "withdrawal")
    return _announced(hall, move, "withdrawn", payment)


def _require_treasurer(hall: Hall, move: Move) -> None:
    if not is_treasurer(hall.treasurer, move.actor, manager=move.args["manager"]):
        raise Refusal("not_allowed", "treasurer")


def _announced(hall: Hall, move: Move, name: str, *payments: ledger.Transfer) -> Step[Hall]:
    amount = sum(payment.amount for payment in payments)
    event = Event(name, {"by": move.actor, "player": move.args["player"], "amount": amount})
    return Step(hall, [event], payments, notices=[Notice(move.args["channel"], event)])
