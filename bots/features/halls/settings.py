"""Seeing and changing a hall's settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Amount, Choice, Duration, Number, Option, Phrase, RoleId, Switch, TimeZone
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.locales import languages
from bots.presentation.text import Bold, Code, Joined, Lasting, Link, RoleTag, Room, Text, msg
from core.engine.journal import Outcome
from core.halls.hall import HallSettings
from core.machines import ledger
from core.machines.refusals import Refusal
from core.store.reads import ChatAt

MOST_BUTTONS = 20
MOST_TABLE_CHANNELS = 20
# Channels are named by being in them: a typed id could be any server's.
ANNOUNCEMENTS = Choice("announcements", msg("Where this chat sees the tables of paired chats"), ["here"])
TABLE_CHANNELS = Choice(
    "table_channels", msg("Where in this chat tables may open"), ["here", "not_here", "any"]
)
OF_CHANNELS = (ANNOUNCEMENTS.name, TABLE_CHANNELS.name)
_SHARED = [
    Amount("starting_chips", msg("Chips in a new wallet"), most=ledger.MAX_AMOUNT),
    Amount("daily_chips", msg("Chips that /daily gives, once in 24 hours"), most=ledger.MAX_AMOUNT),
    Amount("max_amount", msg("The largest stake, gift or grant"), least=1, most=ledger.MAX_AMOUNT),
    Duration("give_wait", msg("How long a new wallet must wait before it can give")),
    Switch("house_bots", msg("Whether house bots play at free tables")),
    Duration("lobby_expiry", msg("How long a table waits for players"), least=10),
    Number("max_matches", msg("Matches that a player may have running"), 1, 1000),
    TimeZone("timezone", msg("The time zone of tournaments, and of times that cannot be shown as local")),
    Choice("language", msg("The language of cards and announcements"), list(languages())),
    Switch("public", msg("Whether anyone may watch this hall on the web")),
    Phrase("title", msg("The name of this hall on the web"), longest=48),
    ANNOUNCEMENTS,
    TABLE_CHANNELS,
    RoleId("organiser_role", msg("The Discord role that may set up tournaments")),
    RoleId("cup_role", msg("The Discord role that is told of each new tournament")),
]


def settings_for(plugins: Sequence[Plugin]) -> dict[str, Option]:
    games = [
        Switch(game.name, msg("Whether new {game} tables may open", game=game.title)) for game in plugins
    ]
    return {setting.name: setting for setting in (*_SHARED, *games)}


def value_of(name: str, settings: HallSettings, announces: Sequence[str] = ()) -> Any:
    if name == ANNOUNCEMENTS.name:
        return announces
    return (
        getattr(settings, name)
        if any(name == each.name for each in _SHARED)
        else name not in settings.games_off
    )


def setting_value(name: str, value: Any) -> Text:
    """Channels are given as a list of their rooms."""
    setting = next((each for each in _SHARED if each.name == name), None)
    if name in OF_CHANNELS:
        return (
            Joined([Room(room) for room in value])
            if value
            else "any"
            if setting is TABLE_CHANNELS
            else "none"
        )
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(setting, RoleId) and value != "none":
        return RoleTag(value)
    return Lasting(value) if isinstance(setting, Duration) else "none" if value == "" else value


async def change_setting(settings: dict[str, Option], call: Call) -> Card | Outcome:
    name = call["setting"]
    if name is None or call["value"] is None:
        return await _settings_card(call, [settings[name]] if name else list(settings.values()))
    value = await settings[name].read(call["value"], call)
    if name in OF_CHANNELS:
        value = call.visit.channel if name == ANNOUNCEMENTS.name else _table_channels(call, value)
    return await call.administer("set", setting=name, value=value, is_game=settings[name] not in _SHARED)


def _table_channels(call: Call, change: str) -> list[str]:
    others = [each for each in call.settings.table_channels if each != call.visit.channel]
    if change == "not_here" and not others:
        raise Refusal("bad_option", "last_table_channel")
    if change == "here" and len(others) >= MOST_TABLE_CHANNELS:
        raise Refusal("out_of_range", "table_channels", most=MOST_TABLE_CHANNELS)
    return {"here": [*others, call.visit.channel], "not_here": others, "any": []}[change]


async def _settings_card(call: Call, shown: Sequence[Option]) -> Card:
    assert call.place is not None
    chat = await call.read(ChatAt(call.place))
    announces = [chat.announces] if chat and chat.announces else []
    values = {each.name: value_of(each.name, call.settings, announces) for each in shown}
    values |= {name: await call.rooms(values[name]) for name in OF_CHANNELS if name in values}
    lines = [
        msg(
            "{name} is {value}. {meaning}.",
            name=Code(each.name),
            value=Bold(setting_value(each.name, values[each.name])),
            meaning=each.description,
        )
        for each in shown
    ]
    if len(shown) == 1 and isinstance(only := shown[0], Choice):
        buttons = [Button(each, "admin set", {"setting": only.name, "value": each}) for each in only.choices]
    else:
        buttons = [
            Button(
                each.name,
                "admin set",
                {"setting": each.name},
                asks=[] if isinstance(each, Choice) else ["value"],
            )
            for each in shown[:MOST_BUTTONS]
        ]
    return Card(lines, title=msg("Hall settings"), buttons=rows(buttons), data=values)


async def receipt(call: Call, outcome: Outcome) -> Card:
    name, value = (outcome.events[0].data[key] for key in ("setting", "value"))
    if name == "language":
        call.settings = replace(call.settings, language=value)
    if name in OF_CHANNELS:
        value = await call.rooms([value] if name == ANNOUNCEMENTS.name else value)
    line = msg("{name} is now {value}.", name=Code(name), value=Bold(setting_value(name, value)))
    if (name, value) != ("public", True):
        return Card([line], data={name: value})
    site, path = call.services.settings, f"/hall/{call.hall}"
    where = msg(
        "Its players' names, balances and matches are there for anyone to see: {link}",
        link=Link(site.public_url + path) if site.public_url else Code(path),
    )
    off = msg("It will appear once the bot's operator switches the site on.")
    return Card([line, where if site.web or site.public_url else off], data={name: value, "hall": call.hall})


def command(plugins: Sequence[Plugin]) -> Command:
    settings = settings_for(plugins)
    return Command(
        "admin set",
        msg("See or change the hall's settings"),
        partial(change_setting, settings),
        [
            Choice("setting", msg("The setting to change"), list(settings)),
            Phrase("value", msg("Its new value")),
        ],
        receipt=receipt,
        access=Access.MANAGER,
    )
