"""A player's own chips."""

from datetime import timedelta

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import RefusalWording
from bots.dispatch.options import Amount
from bots.dispatch.pickers import PAGE
from bots.dispatch.player_option import Player
from bots.dispatch.results import with_result_lines
from bots.features.wallet.history import history
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Joined, Text, When, Who, chips, msg, nmsg
from core.badges.machine import daily_result
from core.engine.journal import Outcome
from core.halls.house import Paid
from core.machines.machine import Move
from core.players.state import member_ref
from core.players.wallets import Daily, DailyPaid, Give
from core.time_zones import date_in, start_of


async def balance(call: Call) -> Card:
    held = await call.balance()
    member = await call.member()
    lines: list[Text] = [msg("You have {chips}.", chips=Bold(chips(held)))]
    for game, plugin in call.services[Games].items():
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
        buttons=[
            [
                Button(msg("Profile"), "profile"),
                Button(msg("Leaderboards"), "top"),
                Button(msg("Shop"), "shop"),
            ]
        ],
        data={"balance": held},
    )


async def daily(call: Call) -> Outcome:
    zone = call.settings.timezone
    today = date_in(zone, call.services.clock.now())
    args = Daily(
        amount=call.settings.daily_chips,
        day=today.toordinal(),
        midnight=start_of(today + timedelta(days=1), zone),
        bonus=call.settings.value("streak_bonus", 0),
    )
    return await call.submit(member_ref(call.hall, call.player), Move("daily", args=args))


async def daily_receipt(call: Call, outcome: Outcome) -> Card:
    held, paid = await call.balance(), outcome.events[0].read(DailyPaid)
    lines: list[Text] = [
        msg(
            "Here are your daily {amount}. You have {chips}.",
            amount=chips(paid["amount"]),
            chips=Bold(chips(held)),
        )
    ]
    days, bonus = paid.get("streak", 0), paid.get("bonus", 0)
    if days > 1 or bonus:
        streak = nmsg("🔥 Your streak: {n} day.", "🔥 Your streak: {n} days.", days)
        lines.append(Joined([streak, msg("It added {chips}.", chips=chips(bonus))], " ") if bonus else streak)
    card = Card(lines, data={"balance": held})
    return await with_result_lines(
        call.services, call.hall, daily_result(paid.get("day", 0)), [call.player], card
    )


async def give(call: Call) -> Outcome:
    args = Give(
        player=call["player"], amount=call["amount"], wait=call.settings.give_wait, channel=call.visit.channel
    )
    return await call.submit(member_ref(call.hall, call.player), Move("give", args=args))


async def give_receipt(call: Call, outcome: Outcome) -> Card:
    held, gift = await call.balance(), outcome.events[0].read(Paid)
    line = msg(
        "You gave {player} {amount}. You have {chips}.",
        player=Who(gift["player"]),
        amount=chips(gift["amount"]),
        chips=Bold(chips(held)),
    )
    return Card([line], data={"balance": held}, quiet=True)


COMMANDS = [
    Command("balance", msg("See how many chips you have"), balance, when_barred=True),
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
    Command("history", msg("See where your chips came from and went"), history, [PAGE], when_barred=True),
]

REFUSALS: RefusalWording = {
    "bad_option.currency": lambda d: msg(
        "Write the singular, the plural and any standard emoji, like {example}. "
        "Each name takes up to {most} letters. {none} brings back the usual name.",
        example=Code("coin, coins, 🪙"),
        most=d["most"],
        none=Code("none"),
    ),
    "bad_option.self_gift": lambda d: msg("Those chips are yours already. Name another player."),
    "not_allowed.daily_off": lambda d: msg("This hall gives no daily chips."),
    "too_early.daily": lambda d: msg("You have had your daily chips. The next: {when}.", when=When(d["at"])),
    "too_early.new_wallet": lambda d: msg(
        "A new wallet can't give chips yet. Yours can from: {when}.", when=When(d["at"])
    ),
}
