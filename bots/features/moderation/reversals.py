"""/admin reverse: undoes a gift, a grant, a payout or a whole farm, by new transfers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import LogLines, RefusalWording
from bots.dispatch.ledger_lines import signed
from bots.dispatch.options import Option
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.dispatch.reasons import REASON
from bots.features.moderation.confirming import CONFIRM, confirm_buttons, is_confirmed
from bots.features.moderation.farms import DAYS_LOOKED_AT, dealings_of, party
from bots.features.moderation.inspecting import MEMBER
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Text, When, Who, chips, msg, quoted
from core.engine.journal import Entry, Outcome
from core.frozen import replace
from core.machines import ledger
from core.machines.refusals import Refusal
from core.order.flows import farm_of, flows
from core.order.machine import Reverse, correction
from core.order.reversals import Undoing, undoings
from core.store.dealings import Deal, DealById, DealKind
from core.store.reads import Balance

MOST_AT_ONCE, CHANGES_SHOWN, IDS_SHOWN, PARTIES_SHOWN = 200, 12, 8, 3
KINDS: Mapping[DealKind, Text] = {
    "gift": msg("a gift"),
    "grant": msg("a grant"),
    "match": msg("a match"),
    "tournament": msg("a tournament"),
}


class Reversed(TypedDict, total=False):
    """The event of a reversal. `player` is whoever gave back the most."""

    ids: list[str]
    changes: dict[str, int]
    amount: int
    short: int
    player: str


@dataclass(frozen=True)
class DealId(Option):
    async def read(self, text: str, call: Call) -> str:
        name = text.lower().removeprefix("#")
        if not (name.isascii() and name.isalnum()):
            raise Refusal("bad_option", "no_such_deal", given=text)
        return name


async def reverse(call: Call) -> Card | Outcome:
    if call["id"] is None:
        return _asking_which(call)
    return await _make(call, await _planned(call, [await _deal(call)]))


async def reverse_picked(call: Call) -> Card | Outcome:
    return await _confirmed(call, [await _deal(call)])


async def reverse_farm(call: Call) -> Card | Outcome:
    with call.waiting_long():
        farm = farm_of(await dealings_of(call, call["player"]))
    if farm is None:
        raise Refusal("too_late", "no_farm", player=call["player"])
    return await _confirmed(call, farm.deals[:MOST_AT_ONCE])


async def list_deals(call: Call) -> Card:
    with call.waiting_long():
        dealings = await dealings_of(call, call["player"])
    window = page_window(call)
    found = [each for each in dealings.deals if dealings.wallet in each.nets][window["offset"] :][
        : window["limit"]
    ]
    shown = found[:PAGE_SIZE]
    picks = [Button(each.id, "admin undo", {"id": each.id}) for each in shown]
    back = Button(msg("Back"), "admin player", call.carried("player"), replaces=True)
    return Card(
        [_deal_line(dealings.wallet, each) for each in shown]
        or [msg("There is nothing to reverse from the last {days} days.", days=DAYS_LOOKED_AT)],
        msg("What to reverse for {player}", player=Who(call["player"])),
        [*rows(picks), [*page_buttons(call, len(found)), back]],
        data={
            "items": [
                {"id": each.id, "kind": each.kind, "amount": each.nets[dealings.wallet]} for each in shown
            ]
        },
    )


async def _deal(call: Call) -> Deal:
    deal = await call.read(DealById(call.hall, call["id"]))
    if deal is None:
        raise Refusal("bad_option", "no_such_deal", given=call["id"])
    if deal.is_running:
        raise Refusal("too_early", "running_deal", id=deal.id)
    if not deal.nets:
        raise Refusal("too_late", "reversed" if deal.reversals else "no_gain", id=deal.id)
    return deal


async def _planned(call: Call, deals: Sequence[Deal]) -> list[Undoing]:
    gainers = {account for deal in deals for account, net in deal.nets.items() if net > 0}
    planned = undoings(deals, {account: await call.read(Balance(account)) for account in sorted(gainers)})
    if not any(each["changes"] for each in planned):
        raise Refusal("insufficient_funds", "spent")
    return planned


async def _confirmed(call: Call, deals: Sequence[Deal]) -> Card | Outcome:
    planned = await _planned(call, deals)
    if is_confirmed(call, planned):
        return await _make(call, planned)
    totals = _totals(planned)
    lines = [msg("Reversing {ids} would do this:", ids=_ids(totals)), *_effect_lines(totals)]
    return Card(lines, buttons=[confirm_buttons(call, planned)], data=totals)


async def _make(call: Call, planned: Sequence[Undoing]) -> Outcome:
    args = Reverse(undoings=[each for each in planned if each["changes"]])
    return await call.log_act("reversed", _totals(planned), [correction(call.hall, "reverse", args)])


def _totals(planned: Sequence[Undoing]) -> Reversed:
    changes: Counter[str] = Counter()
    for each in planned:
        changes.update(each["changes"])
    totals = Reversed(
        ids=[each["id"] for each in planned if each["changes"]],
        changes={account: change for account, change in changes.items() if change},
        amount=(+changes).total(),
        short=sum(each["short"] for each in planned),
    )
    if wallets := [account for account in changes if ledger.kind_of(account) == "wallet"]:
        totals["player"] = ledger.owner_of(min(wallets, key=changes.__getitem__))
    return totals


async def receipt(call: Call, outcome: Outcome) -> Card:
    totals = outcome.events[0].read(Reversed)
    return Card([msg("You reversed {ids}.", ids=_ids(totals)), *_effect_lines(totals)], data=totals)


def _ids(totals: Reversed) -> Text:
    ids = totals["ids"]
    return Joined([*map(Code, ids[:IDS_SHOWN]), *["…"] * (len(ids) > IDS_SHOWN)])


def _effect_lines(totals: Reversed) -> list[Text]:
    changes = sorted(totals["changes"].items(), key=lambda each: (each[1] > 0, -abs(each[1])))
    lines: list[Text] = [Joined([Bold(signed(change)), party(account)], " ") for account, change in changes]
    if len(lines) > CHANGES_SHOWN:
        lines[CHANGES_SHOWN:] = ["…"]
    if totals["short"]:
        lines.append(
            msg(
                "No longer there: {chips}. If they come back, reverse it again for the rest.",
                chips=chips(totals["short"]),
            )
        )
    return lines


def _deal_line(wallet: str, deal: Deal) -> Text:
    others = [party(account) for account in flows(wallet, [deal])][:PARTIES_SHOWN]
    parts: list[Text] = [
        Code(deal.id),
        Bold(signed(deal.nets[wallet])),
        KINDS[deal.kind],
        Joined(others),
        When(deal.at),
    ]
    return Joined(parts, " · ")


def _asking_which(call: Call) -> Card:
    buttons = [
        Button(msg("Choose a member"), "admin deals", replaces=True),
        Button(msg("Type an id…"), "admin undo", call.carried(), asks=["id"], replaces=True),
    ]
    return Card(
        [msg("Undo a gift, a grant or a payout, as far as the chips are still there.")], buttons=[buttons]
    )


def _log_line(entry: Entry) -> Text:
    totals = entry.events[0].read(Reversed)
    values: dict[str, Text] = {"by": Who(entry.by), "ids": _ids(totals), "chips": chips(totals["amount"])}
    if "player" in totals:
        return msg("{by} reversed {ids} for {player}: {chips}.", **values, player=Who(totals["player"]))
    return msg("{by} reversed {ids}: {chips}.", **values)


ID = DealId("id", msg("A match's id, or a gift's or grant's number"))
ABOUT = msg("Undo a gift, a grant or a match's payout")
COMMANDS = [
    Command(
        "admin reverse", ABOUT, reverse, [ID, REASON], receipt=receipt, access=Access.MANAGER, in_menu=False
    ),
    Command("admin deals", ABOUT, list_deals, [MEMBER, PAGE], access=Access.MANAGER, hidden=True),
    Command(
        "admin undo",
        ABOUT,
        reverse_picked,
        [replace(ID, required=True), CONFIRM, REASON],
        receipt=receipt,
        access=Access.MANAGER,
        hidden=True,
    ),
    Command(
        "admin farm",
        ABOUT,
        reverse_farm,
        [MEMBER, CONFIRM, REASON],
        receipt=receipt,
        access=Access.MANAGER,
        hidden=True,
    ),
]

LOG_LINES: LogLines = {"reversed": _log_line}

REFUSALS: RefusalWording = {
    "bad_option.no_such_deal": lambda d: msg(
        "{given} is not a gift, a grant or a match for chips in this hall. {command} shows their ids.",
        given=quoted(d["given"]),
        command=Code("/admin player"),
    ),
    "too_early.running_deal": lambda d: msg(
        "{id} has not ended. {void} ends a match with refunds.", id=Code(d["id"]), void=Code("/admin void")
    ),
    "too_late.reversed": lambda d: msg("{id} has been reversed already.", id=Code(d["id"])),
    "too_late.no_gain": lambda d: msg("Nobody gained any chips from {id}.", id=Code(d["id"])),
    "too_late.no_farm": lambda d: msg(
        "{player} no longer has most of their chips from new wallets.", player=Who(d["player"])
    ),
    "insufficient_funds.spent": lambda d: msg(
        "None of those chips are still there. {command} shows where they went.", command=Code("/admin player")
    ),
    "try_again.changed": lambda d: msg("Chips moved just then, so I did nothing. Please try again."),
}
