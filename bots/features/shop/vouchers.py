"""Vouchers: telling managers of one, listing those that wait, and marking one as honoured."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Option
from bots.dispatch.pickers import PAGE_SIZE
from bots.features.shop.items import inventory
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Joined, Text, When, Who, msg
from core.engine.journal import Outcome
from core.machines.machine import Due, Event, Move
from core.machines.refusals import Refusal
from core.shop.inventories import INVENTORY, VOUCHER_BOARD, Honour, Honoured
from core.shop.machine import Bought
from core.store.reads import Listed, PlayersNow

HONOURED = "voucher_honoured"


def bought_card(event: Event) -> Card:
    bought = event.read(Bought)
    line = msg(
        "🎟️ {player} bought {item}. It waits for a manager.",
        player=Who(bought["player"]),
        item=Bold(bought["item"]["name"]),
    )
    return Card(
        [line],
        buttons=[
            [Button(msg("Honour"), "honour", {"owner": bought["player"], "voucher": bought["voucher"]})]
        ],
    )


def honoured_line(event: Event, *, ping: bool = False) -> Text:
    honoured = event.read(Honoured)
    return msg(
        "🎟️ {by} honoured {item} for {player}.",
        by=Who(honoured["by"] or ""),
        item=Bold(honoured["name"]),
        player=Who(honoured["player"], ping),
    )


async def waiting(call: Call, *first_lines: Text) -> Card:
    """The oldest vouchers. Later ones come into sight as those are honoured."""
    owners = map(INVENTORY.owner, await call.read(Listed(call.hall, [VOUCHER_BOARD], limit=PAGE_SIZE + 1)))
    found = [
        (owner, voucher)
        for owner in owners
        for voucher in (await inventory(call.services, call.hall, owner))["vouchers"]
    ]
    shown = list(enumerate(sorted(found, key=lambda each: each[1]["at"])[:PAGE_SIZE], start=1))
    lines: list[Text] = [
        Joined([Joined([number, Bold(voucher["name"])], ". "), Who(owner), When(voucher["at"])], " · ")
        for number, (owner, voucher) in shown
    ]
    lines += ["…"] if len(found) > PAGE_SIZE else []
    buttons = [
        Button(
            msg("Honour {number}", number=number),
            "honour",
            {"owner": owner, "voucher": voucher["id"]},
            replaces=True,
        )
        for number, (owner, voucher) in shown
    ]
    return Card(
        [*first_lines, *(lines or [msg("No voucher is waiting.")])],
        msg("Vouchers"),
        [*rows(buttons), [Button(msg("Shop"), "shop", replaces=True)]],
        data={"items": [{**voucher, "player": {"addr": owner}} for _, (owner, voucher) in shown]},
    )


async def honour(call: Call) -> Outcome:
    for owner in (await call.read(PlayersNow(call.hall, [call["owner"] or ""]))).values():
        for voucher in (await inventory(call.services, call.hall, owner))["vouchers"]:
            if voucher["id"] == call["voucher"]:
                move = Move("honour", call.player, Honour(voucher=voucher["id"], channel=call.visit.channel))
                honoured = Honoured(by=call.player, player=owner, name=voucher["name"])
                return await call.log_act(HONOURED, honoured, [Due(move, to=INVENTORY.ref(call.hall, owner))])
    raise Refusal("no_such_voucher")


COMMANDS = [
    Command("vouchers", msg("See the vouchers that wait"), waiting, access=Access.MANAGER, hidden=True),
    Command(
        "honour",
        msg("Mark a voucher as honoured"),
        honour,
        [
            Option("owner", msg("Whose voucher it is"), hidden=True),
            Option("voucher", msg("Which voucher"), hidden=True),
        ],
        receipt=lambda call, outcome: waiting(call, honoured_line(outcome.events[0]), ""),
        access=Access.MANAGER,
        hidden=True,
    ),
]
