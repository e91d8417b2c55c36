"""/admin player: one member's wallet, dealings and bars, with buttons for what a manager can do next."""

from collections import Counter
from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Features
from bots.dispatch.leavers import find_leavers
from bots.dispatch.ledger_lines import ledger_item, ledger_lines
from bots.dispatch.logged_acts import LoggedAct, worded_acts
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.dispatch.player_option import Player
from bots.features.moderation.farms import DAYS_LOOKED_AT, dealings_of, farm_item, farm_line, party
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Text, When, Who, chips, msg
from core.machines import ledger
from core.machines.machine import View
from core.machines.refusals import Refusal
from core.order.flows import Farm, farm_of, flows
from core.store.dealings import SINGLE_DEALS, FormerIds, HallMoves
from core.store.order import OffBoards
from core.store.reads import Balance, Posting, Statement

LINES_SHOWN, PARTIES_SHOWN, BARS_SHOWN, BARS_SEARCHED = 5, 6, 3, 2000
MEMBER = Player("player", msg("Which member"), required=True)


async def inspect(call: Call) -> Card:
    player = call["player"]
    member, wallet = await call.services.member_view(call.hall, player), ledger.wallet(call.hall, player)
    if member is None:
        raise Refusal("bad_option", "no_such_player", given=player)
    with call.waiting_long():
        dealings, bars = await dealings_of(call, player), await _bars(call, player)
        standing = await _standing(call, player)
    balance, latest = await call.read(Balance(wallet)), await call.read(Statement(wallet, 0, LINES_SHOWN))
    nets, farm = flows(wallet, dealings.deals), farm_of(dealings)
    sections: list[Sequence[Text]] = [
        [
            msg("{chips} · first here: {when}", chips=Bold(chips(balance)), when=When(member["since"])),
            *standing,
            *([farm_line(player, farm)] if farm else []),
        ],
        _headed(msg("On balance, in the last {days} days", days=DAYS_LOOKED_AT), _flow_lines(nets, farm)),
        _headed(msg("Bars"), [msg("{when} · {act}", when=When(act.entry.at), act=act.line) for act in bars]),
        _headed(msg("Latest ledger lines"), _lines(call, latest)),
    ]
    data = {
        "player": {"addr": player},
        "since": member["since"],
        "balance": balance,
        "barred": player in call.barred,
        "bars": [{"at": act.entry.at, "act": act.entry.events[0].name, "reason": act.reason} for act in bars],
        "from": _flow_items(+nets),
        "to": _flow_items(-nets),
        "farm": farm_item(player, farm) if farm else None,
        "items": list(map(_item, latest)),
    }
    lines = [line for section in sections if section for line in ("", *section)][1:]
    return Card(lines, msg("Member: {player}", player=Who(player)), _buttons(call, farm), data=data)


async def whole_ledger(call: Call) -> Card:
    found = await call.read(Statement(ledger.wallet(call.hall, call["player"]), **page_window(call)))
    back = Button(msg("Back"), "admin player", call.carried("player"), replaces=True)
    return Card(
        _lines(call, found[:PAGE_SIZE]) or [msg("There is nothing on this page.")],
        msg("The chips of {player}, newest first", player=Who(call["player"])),
        [[*page_buttons(call, len(found)), back]],
        data={"items": list(map(_item, found[:PAGE_SIZE]))},
    )


async def _standing(call: Call, player: str) -> list[Text]:
    lines: list[Text] = [msg("They are the treasurer.")] if player == call.treasurer else []
    if player in call.barred:
        end = (await call.services.hall_view(call.hall))["barEnds"].get(player)
        return [*lines, msg("⛔ Barred until {when}.", when=When(end)) if end else msg("⛔ Barred for good.")]
    await find_leavers(call.services, call.hall, [player])
    return (
        [*lines, msg("They have left the chat.")]
        if await call.read(OffBoards(call.hall, [player]))
        else lines
    )


async def _bars(call: Call, player: str) -> list[LoggedAct]:
    ids = {player, *await call.read(FormerIds(call.hall, player))}
    entries = map(
        call.services.codec.entry, await call.read(HallMoves(call.hall, ["ban", "unban"], BARS_SEARCHED))
    )
    theirs = [entry for entry in entries if entry.events[0].data["player"] in ids]
    return await worded_acts(call.services, theirs[:BARS_SHOWN])


def _headed(heading: Text, lines: Sequence[Text]) -> list[Text]:
    return [Bold(heading), *lines] if lines else []


def _flow_lines(nets: Counter[str], farm: Farm | None) -> list[Text]:
    def listed(amounts: Counter[str]) -> Text:
        parts: list[Text] = [
            msg(
                "{name} ({amount})",
                name=Joined(["🆕", party(account)], " ")
                if farm and account in farm.feeders
                else party(account),
                amount=amount,
            )
            for account, amount in amounts.most_common(PARTIES_SHOWN)
        ]
        return Joined([*parts, "…"] if len(amounts) > PARTIES_SHOWN else parts)

    return [
        *([msg("Came from: {players}", players=listed(+nets))] if +nets else []),
        *([msg("Went to: {players}", players=listed(-nets))] if -nets else []),
    ]


def _flow_items(amounts: Counter[str]) -> list[View]:
    return [
        {
            "kind": ledger.kind_of(account),
            "player": {"addr": ledger.owner_of(account)} if ledger.kind_of(account) == "wallet" else None,
            "amount": amount,
        }
        for account, amount in amounts.most_common(PARTIES_SHOWN)
    ]


def _lines(call: Call, postings: Sequence[Posting]) -> list[Text]:
    """A gift's or grant's line ends with its id. A match's names the match already."""
    return [
        Joined([line, Code(str(posting.id))], " · ") if posting.reason in SINGLE_DEALS else line
        for posting, line in zip(postings, ledger_lines(call.services[Features], postings), strict=True)
    ]


def _item(posting: Posting) -> View:
    item = ledger_item(posting)
    return item | {"id": str(posting.id) if posting.reason in SINGLE_DEALS else item["match"]}


def _buttons(call: Call, farm: Farm | None) -> list[Sequence[Button]]:
    who = call.carried("player")
    buttons = [
        Button(msg("Whole ledger"), "admin ledger", who, replaces=True),
        Button(msg("Reverse…"), "admin deals", who, replaces=True),
        Button(msg("Reset…"), "admin reset", who),
    ]
    if call["player"] in call.barred:
        buttons.append(Button(msg("Let back in"), "admin unban", who))
    elif call["player"] != call.player:
        buttons.append(Button(msg("Bar…"), "admin barring", who))
    if farm is None:
        return rows(buttons, 2)
    feeders = [ledger.owner_of(each) for each in farm.feeders][:PARTIES_SHOWN]
    return [
        [Button(msg("Reverse the farm…"), "admin farm", who, style="danger")],
        *rows(buttons, 2),
        *rows([Button(Who(each), "admin player", {"player": MEMBER.carry(each)}) for each in feeders], 3),
    ]


COMMANDS = [
    Command(
        "admin player",
        msg("Look into one member's chips and bars"),
        inspect,
        [MEMBER],
        access=Access.MANAGER,
    ),
    Command(
        "admin ledger", msg("Whole ledger"), whole_ledger, [MEMBER, PAGE], access=Access.MANAGER, hidden=True
    ),
]
