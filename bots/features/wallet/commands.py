"""A player's own chips."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Amount
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.gamekit.lookups import Player
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Joined, Text, When, Who, chips, msg
from core.engine.journal import Outcome
from core.machines import ledger
from core.machines.machine import Move, View
from core.players.member import member_ref
from core.store.reads import Posting, Statement


async def balance(call: Call) -> Card:
    held = await call.balance()
    member = await call.member()
    lines: list[Text] = [msg("You have {chips}.", chips=Bold(chips(held)))]
    for game, plugin in call.services.games.items():
        if game in member["ratings"]:
            lines.append(msg("{game} · Rating: {rating}", game=plugin.title, rating=member["ratings"][game]))
        if game in member["points"]:
            points = member["points"][game]
            lines.append(
                msg("{game} · {name}: {points}", game=plugin.title, name=plugin.points_name, points=points)
            )
    if call.player in call.barred:
        return Card(lines, data={"balance": held})
    if call.settings.daily_chips and member["dailyAt"] <= call.services.clock.now():
        lines.append(
            msg("{daily} has {chips} for you.", daily=Code("/daily"), chips=chips(call.settings.daily_chips))
        )
    return Card(
        lines,
        buttons=[[Button(msg("Profile"), "profile"), Button(msg("Leaderboards"), "top")]],
        data={"balance": held},
    )


async def daily(call: Call) -> Outcome:
    move = Move("daily", args={"amount": call.settings.daily_chips})
    return await call.submit(member_ref(call.hall, call.player), move)


async def daily_receipt(call: Call, outcome: Outcome) -> Card:
    held, amount = await call.balance(), outcome.events[0].data["amount"]
    line = msg(
        "Here are your daily {amount}. You have {chips}.", amount=chips(amount), chips=Bold(chips(held))
    )
    return Card([line], data={"balance": held})


async def give(call: Call) -> Outcome:
    args = call.given("player", "amount") | {"wait": call.settings.give_wait, "channel": call.visit.channel}
    return await call.submit(member_ref(call.hall, call.player), Move("give", args=args))


async def give_receipt(call: Call, outcome: Outcome) -> Card:
    held, gift = await call.balance(), outcome.events[0].data
    line = msg(
        "You gave {player} {amount}. You have {chips}.",
        player=Who(gift["player"]),
        amount=chips(gift["amount"]),
        chips=Bold(chips(held)),
    )
    return Card([line], data={"balance": held}, quiet=True)


async def history(call: Call) -> Card:
    found = await call.read(Statement(ledger.wallet(call.hall, call.player), **page_window(call)))
    shown = found[:PAGE_SIZE]
    return Card(
        [_line(posting) for posting in shown] or [msg("There is nothing on this page.")],
        title=msg("Your chips, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [_item(posting) for posting in shown]},
    )


def _line(posting: Posting) -> Text:
    return msg(
        "{change} {reason} → {balance} · {when}",
        change=Bold(Joined(["+" if posting.amount > 0 else "−", abs(posting.amount)], "")),
        reason=_reason(posting),
        balance=posting.balance,
        when=When(posting.at),
    )


def _reason(posting: Posting) -> Text:
    other, gained = ledger.owner_of(posting.other), posting.amount > 0
    reasons: dict[str, Text] = {
        "start": msg("starting chips"),
        "daily": msg("daily chips"),
        "gift": msg("from {player}", player=Who(other)) if gained else msg("to {player}", player=Who(other)),
        "grant": msg("granted by a manager") if gained else msg("taken by a manager"),
        "withdrawal": msg("from the house"),
        "paired": msg("carried over when chats were paired"),
        "linked": msg("from your linked account"),
        "stake": msg("staked in {match}", match=Code(other)),
        "fee": msg("entry to {match}", match=Code(other)),
        "topup": msg("added to {match}", match=Code(other)),
        "refund": msg("refunded from {match}", match=Code(other)),
        "prize": msg("won in {match}", match=Code(other)),
    }
    return reasons.get(posting.reason, Joined([posting.reason, Code(other)], " "))


def _item(posting: Posting) -> View:
    kind, other = ledger.kind_of(posting.other), ledger.owner_of(posting.other)
    return {
        "amount": posting.amount,
        "balance": posting.balance,
        "reason": posting.reason,
        "at": posting.at,
        "match": other if kind == "escrow" else None,
        "player": {"addr": other} if kind == "wallet" else None,
    }


COMMANDS = [
    Command("balance", msg("See how many chips you have"), balance),
    Command("daily", msg("Collect your daily chips"), daily, receipt=daily_receipt),
    Command(
        "give",
        msg("Give chips to another player"),
        give,
        [
            Player("player", msg("Who gets the chips"), others=True, required=True),
            Amount("amount", msg("How many chips to give"), least=1, required=True),
        ],
        receipt=give_receipt,
    ),
    Command("history", msg("See where your chips came from and went"), history, [PAGE]),
]
