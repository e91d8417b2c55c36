"""Running a hall: its settings, chips and house."""

from dataclasses import replace

from bots.cards import Button, Card, rows
from bots.commands.call import Call
from bots.commands.lookups import ANY, Match, Player
from bots.commands.options import Amount, Choice, Duration, Number, Option, Phrase, RoleId, Switch, TimeZone
from bots.commands.table import Access, Command
from bots.news import hall_news
from bots.text import Bold, Code, Lasting, Text, Who, chips, msg
from core import ledger
from core.journal import Outcome
from core.queries import Balance

_SETTINGS = [
    Amount("starting_chips", msg("Chips in a new wallet"), most=ledger.MAX_AMOUNT),
    Amount("daily_chips", msg("Chips that /daily gives, once in 24 hours"), most=ledger.MAX_AMOUNT),
    Amount("max_amount", msg("The largest stake, gift or grant"), least=1, most=ledger.MAX_AMOUNT),
    Duration("give_wait", msg("How long a new wallet must wait before it can give")),
    Switch("house_bots", msg("Whether house bots play at free tables")),
    Duration("lobby_expiry", msg("How long a table waits for players"), least=10),
    Number("max_matches", msg("Matches that a player may have running"), 1, 1000),
    TimeZone("timezone", msg("The time zone of tournaments, and of times that cannot be shown as local")),
    RoleId("organiser_role", msg("The Discord role that may set up tournaments")),
]
SETTINGS: dict[str, Option] = {setting.name: setting for setting in _SETTINGS}


def setting_value(name: str, value: int | str) -> Text:
    setting = SETTINGS[name]
    if isinstance(setting, Duration):
        return Lasting(int(value))
    return setting.carry(bool(value)) if isinstance(setting, Switch) else value


async def change_setting(call: Call) -> Card | Outcome:
    name = call["setting"]
    if name is None or call["value"] is None:
        return _settings_card(call, [name] if name else list(SETTINGS))
    return await call.administer("set", setting=name, value=await SETTINGS[name].read(call["value"], call))


def _settings_card(call: Call, names: list[str]) -> Card:
    values = {name: getattr(call.settings, name) for name in names}
    lines = [
        msg(
            "{name} is {value}. {meaning}.",
            name=Code(name),
            value=Bold(setting_value(name, value)),
            meaning=SETTINGS[name].description,
        )
        for name, value in values.items()
    ]
    buttons = [Button(name, "admin set", {"setting": name}, asks=["value"]) for name in names]
    return Card(lines, title=msg("Hall settings"), buttons=rows(buttons, 2), data=values)


async def setting_receipt(call: Call, outcome: Outcome) -> Card:
    name, value = (outcome.events[0].data[key] for key in ("setting", "value"))
    line = msg("{name} is now {value}.", name=Code(name), value=Bold(setting_value(name, value)))
    return Card([line], data={name: value})


async def grant(call: Call) -> Outcome:
    return await call.administer("grant", **call.given("player", "amount"))


async def withdraw(call: Call) -> Outcome:
    return await call.administer("withdraw", player=call["player"] or call.player, amount=call["amount"])


async def name_treasurer(call: Call) -> Outcome:
    return await call.administer("treasurer", player=call["player"])


async def announced_receipt(call: Call, outcome: Outcome) -> Card:
    return replace(hall_news(outcome.events[0], ping=False), quiet=True)


async def void(call: Call) -> Outcome:
    return await call.administer("void", match=call["match"])


async def void_receipt(call: Call, outcome: Outcome) -> Card:
    view = await call.match_view(outcome.events[0].data["match"])
    return Card([msg("You voided {match}.", match=Code(view["id"]))], quiet=True).about(view)


async def house(call: Call) -> Card:
    held = await call.read(Balance(ledger.house(call.hall)))
    keeper = (
        msg("Its treasurer is {player}.", player=Who(call.treasurer))
        if call.treasurer
        else msg("No treasurer is named, so the managers may spend it.")
    )
    return Card([msg("The house holds {chips}.", chips=Bold(chips(held))), keeper], data={"balance": held})


COMMANDS = [
    Command(
        "admin set",
        msg("See or change the hall's settings"),
        change_setting,
        [
            Choice("setting", msg("The setting to change"), list(SETTINGS)),
            Phrase("value", msg("Its new value")),
        ],
        receipt=setting_receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin grant",
        msg("Mint chips for a player, or take some"),
        grant,
        [
            Player("player", msg("Whose wallet to change"), required=True),
            Amount("amount", msg("Chips to add, or with a minus sign, to take"), least=-1, required=True),
        ],
        receipt=announced_receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin void",
        msg("End a match and refund its stakes"),
        void,
        [Match(scopes=ANY)],
        receipt=void_receipt,
        access=Access.MANAGER,
    ),
    Command("admin house", msg("See the house's balance"), house, access=Access.MANAGER_OR_TREASURER),
    Command(
        "admin withdraw",
        msg("Pay chips from the house"),
        withdraw,
        [
            Player("player", msg("Who gets the chips; you, if left out")),
            Amount("amount", msg("How many chips to pay"), least=1, required=True),
        ],
        receipt=announced_receipt,
        access=Access.TREASURER,
    ),
    Command(
        "admin treasurer",
        msg("Hand the house to another treasurer"),
        name_treasurer,
        [Player("player", msg("The new treasurer"), required=True)],
        receipt=announced_receipt,
        access=Access.TREASURER,
    ),
]
