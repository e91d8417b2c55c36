"""A hall's settings and house. Every admin act is a move here, so its journal is the admin log."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

from core.machines import ledger
from core.machines.machine import Context, Data, Due, Event, Listing, Machine, Move, Notice, Ref, Step, View
from core.machines.refusals import Refusal, whole_number
from core.store.directory_changes import AnnounceIn, PartChat

DAY = 86400
MOST_GUESTS = 9
WELCOMED = "welcomed"
OF_ONE_CHAT = ("organiser_role", "cup_role", "table_channels")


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
    language: str = "en"
    public: bool = False
    title: str = ""
    games_off: Sequence[str] = ()
    organiser_role: str = "none"
    cup_role: str = "none"
    table_channels: Sequence[str] = ()  # None means any.

    @classmethod
    def of(cls, hall: View, chat: str = "") -> "HallSettings":
        return cls(**hall["settings"] | hall["chats"].get(chat, {}))


@dataclass(frozen=True, slots=True)
class Hall:
    """`settings` holds only what an admin has set, so the rest follow the defaults.

    `chats` has each chat's own settings, and `guests` the chats that have joined the one that founded it.
    `barred_marks` are the keyed hashes of chat accounts that were erased while barred.
    """

    settings: Data = field(default_factory=dict)
    treasurer: str | None = None
    barred: tuple[str, ...] = ()
    chats: dict[str, Data] = field(default_factory=dict)
    guests: dict[str, Data] = field(default_factory=dict)
    has_joined: bool = False  # Another hall has taken its place.
    barred_marks: tuple[str, ...] = ()


def is_treasurer(treasurer: str | None, player: str | None, *, manager: bool) -> bool:
    return manager if treasurer is None else player == treasurer


class HallMachine(Machine[Hall]):
    name = "hall"
    state_type = Hall

    def apply(self, state: Hall | None, move: Move, context: Context) -> Step[Hall]:
        hall = state or Hall()
        match move.name:
            case "set":
                return _set(hall, move.args)
            case "welcome":
                return _welcome(state, move.args)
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
            case "join":
                return _join(hall, move)
            case "admit":
                return _admit(hall, move.args, context.now)
            case "part":
                return _part(hall, move.args, context.now)
            case "succeed":
                return _succeed(hall, move.args["player"], move.args["heir"], move.args["marks"])
            case "returned":
                return _returned(hall, move.args["player"], move.args["marks"])
            case "bequeath":
                house = ledger.house(context.hall)
                return Step(hall, transfers=ledger.passed_on(house, move.args["heir"], move.args["amount"]))
        raise Refusal("unknown_command")

    def view(self, state: Hall, viewer: str | None) -> View:
        return {
            "settings": state.settings,
            "treasurer": state.treasurer,
            "barred": list(state.barred),
            "barredMarks": list(state.barred_marks),
            "chats": state.chats,
            "guests": state.guests,
        }

    def listings(self, state: Hall) -> list[Listing]:
        return [Listing("public", "", 0)] if state.settings.get("public") else []


def _set(hall: Hall, args: Data) -> Step[Hall]:
    """A setting that is `is_game` switches the game of that name."""
    setting, value = args["setting"], args["value"]
    events = [Event("setting_changed", {"setting": setting, "value": value})]
    if setting == "announcements":
        return Step(hall, events, directory_changes=[AnnounceIn(value)])
    if args.get("is_game"):
        others = [game for game in hall.settings.get("games_off", ()) if game != setting]
        setting, value = "games_off", others if value else [*others, setting]
    if setting not in {each.name for each in fields(HallSettings)}:
        raise Refusal("bad_option", option="setting")
    if setting in OF_ONE_CHAT and (chat := args.get("chat")):
        own = {**hall.chats.get(chat, {}), setting: value}
        return Step(replace(hall, chats={**hall.chats, chat: own}), events)
    return Step(replace(hall, settings={**hall.settings, setting: value}), events)


def _welcome(hall: Hall | None, args: Data) -> Step[Hall]:
    """Only a new hall takes its language from the chat."""
    event = Event(WELCOMED, {"lacks": args["lacks"]})
    hall = hall or Hall(settings={"language": args["language"]})
    return Step(hall, notices=[Notice(args["channel"], event)])


def _join(hall: Hall, move: Move) -> Step[Hall]:
    """Its bars and its chat's own settings go with it."""
    if hall.guests or hall.has_joined:
        raise Refusal("not_allowed", "paired_already")
    args, host = move.args, move.args["host"]
    roles = {name: value for name, value in hall.chats.get(args["chat"], {}).items() if name.endswith("role")}
    bars = {"barred": list(hall.barred), "barred_marks": list(hall.barred_marks)}
    guest = {"chat": args["chat"], "platform": args["platform"], "roles": roles} | bars
    admit = Move("admit", host["issuer"], guest | {"channel": host["channel"]}, creates="hall")
    event = Event("joined_hall")
    return Step(
        # Nobody could switch it off afterwards.
        replace(hall, has_joined=True, settings={**hall.settings, "public": False}),
        [event],
        sends=[Due(admit, to=hall_ref(host["hall"]), hall=host["hall"])],
        notices=[Notice(args["channel"], event)],
    )


def _admit(hall: Hall, args: Data, now: int) -> Step[Hall]:
    if hall.has_joined:
        raise Refusal("no_such_code")
    if len(hall.guests) >= MOST_GUESTS:
        raise Refusal("not_allowed", "too_many_chats", most=MOST_GUESTS + 1)
    event = Event("paired", {"platform": args["platform"]})
    grown = replace(
        hall,
        barred=_union(hall.barred, args["barred"]),
        barred_marks=_union(hall.barred_marks, args["barred_marks"]),
        chats={**hall.chats, args["chat"]: args["roles"]},
        guests={**hall.guests, args["chat"]: {"platform": args["platform"], "since": now}},
    )
    return Step(grown, [event], notices=[Notice(args["channel"], event)])


def _part(hall: Hall, args: Data, now: int) -> Step[Hall]:
    """A guest can part only itself, and the founding chat any guest."""
    guest = args["guest"]
    if guest not in hall.guests:
        raise Refusal("not_allowed", "not_paired")
    if args["chat"] in hall.guests and args["chat"] != guest:
        raise Refusal("not_allowed", "founder")
    event = Event("parted", {"platform": hall.guests[guest]["platform"]})
    return Step(
        replace(hall, guests={chat: each for chat, each in hall.guests.items() if chat != guest}),
        [event],
        notices=[Notice(args["channel"], event)],
        directory_changes=[
            PartChat(guest, args["fresh_hall"], args["fresh_channel"], Event("left_hall"), now)
        ],
    )


def _succeed(hall: Hall, player: str, heir: str | None, marks: Sequence[str]) -> Step[Hall]:
    """With no heir the house goes back to the managers, and a bar waits on their accounts' `marks`."""
    if player in hall.barred:
        others = [each for each in hall.barred if each != player]
        barred = _union(others, [heir] if heir else [])
        hall = replace(hall, barred=barred, barred_marks=_union(hall.barred_marks, marks))
    return Step(replace(hall, treasurer=heir if hall.treasurer == player else hall.treasurer))


def _returned(hall: Hall, player: str, marks: Sequence[str]) -> Step[Hall]:
    waiting = tuple(each for each in hall.barred_marks if each not in marks)
    barred = hall.barred if waiting == hall.barred_marks else _union(hall.barred, [player])
    return Step(replace(hall, barred=barred, barred_marks=waiting))


def _union(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*first, *second]))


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
