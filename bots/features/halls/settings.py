"""Seeing and changing a hall's settings."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Feature, Features, RefusalWording
from bots.dispatch.options import Amount, Choice, Duration, Option, Phrase, RoleId, Switch, TimeZone
from bots.dispatch.reasons import REASON
from bots.dispatch.setting_groups import SettingGroup
from bots.dispatch.unclear import Reading, Unclear
from bots.features.halls.join_link import JOIN_LINK
from bots.gamekit.game_feature import GameSwitch
from bots.presentation.cards import Button, Card, rows
from bots.presentation.locales import languages
from bots.presentation.text import Bold, Code, Joined, Lasting, Link, RoleTag, Room, Text, Who, msg
from core.engine.journal import Entry, Outcome
from core.frozen import replace
from core.halls.settings import MOD_LOG, HallSettings, Set, SettingChanged
from core.machines.follow_ups import carrying
from core.machines.refusals import Refusal
from core.store.directory import PRIVATE_ROOM
from core.store.reads import ChatAt
from core.time_zones import zone_named

MOST_BUTTONS = 16
MOST_TABLE_CHANNELS = 20
# Channels are named by being in them: a typed id could be any server's.
ANNOUNCEMENTS = Choice(
    "announcements", msg("Where this chat sees the tables of paired chats"), ["here"], group=SettingGroup.CHAT
)
TABLE_CHANNELS = Choice(
    "table_channels",
    msg("Where in this chat tables may open"),
    ["here", "not_here", "any"],
    group=SettingGroup.CHAT,
)
LOG_CHANNEL = Choice(
    MOD_LOG,
    msg("Where each act of a manager or organiser is posted; dm is your private chat"),
    ["here", "dm", "off"],
    group=SettingGroup.MODERATION,
)
OF_CHANNELS = (ANNOUNCEMENTS.name, TABLE_CHANNELS.name, MOD_LOG)
SETTINGS = [
    TimeZone(
        "timezone",
        msg("The time zone of tournaments, and of times that cannot be shown as local"),
        group=SettingGroup.HALL,
    ),
    Choice(
        "language", msg("The language of cards and announcements"), list(languages()), group=SettingGroup.HALL
    ),
    Choice(
        "chatter",
        msg("How much of each match gets a message of its own"),
        ["normal", "full", "quiet"],
        group=SettingGroup.CHAT,
    ),
    Switch("public", msg("Whether anyone may watch this hall on the web"), group=SettingGroup.HALL),
    Phrase("title", msg("The name of this hall on the web"), longest=48, group=SettingGroup.HALL),
    JOIN_LINK,
    ANNOUNCEMENTS,
    TABLE_CHANNELS,
    LOG_CHANNEL,
]


def settings_in(features: Iterable[Feature]) -> dict[str, Option]:
    """Every hall setting by its name, with roles and then the games' switches last."""
    found = [setting for each in features for setting in each.settings]
    found.sort(key=lambda each: (isinstance(each, GameSwitch), isinstance(each, RoleId)))
    return {each.name: each for each in found}


def value_of(setting: Option, settings: HallSettings, announces: Sequence[str] = ()) -> Any:
    if setting is ANNOUNCEMENTS:
        return announces
    if isinstance(setting, GameSwitch):
        return setting.name not in settings.games_off
    return settings.value(setting.name, setting.default)


def setting_value(setting: Option | None, value: Any) -> Text:
    """A value as people read it. Channels are given as a list of their rooms."""
    if setting in (ANNOUNCEMENTS, TABLE_CHANNELS, LOG_CHANNEL):
        if value:
            return Joined([msg("a private chat") if room == PRIVATE_ROOM else Room(room) for room in value])
        return "any" if setting is TABLE_CHANNELS else "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(setting, RoleId) and value != "none":
        return RoleTag(value)
    return Lasting(value) if isinstance(setting, Duration) else "none" if value == "" else value


def log_line(entry: Entry, features: Iterable[Feature]) -> Text:
    changed, by = entry.events[0].read(SettingChanged), Who(entry.by)
    name = changed["setting"]
    if name in OF_CHANNELS:
        return msg("{by} changed {name}.", by=by, name=Code(name))
    value = Bold(setting_value(settings_in(features).get(name), changed["value"]))
    return msg("{by} set {name} to {value}.", by=by, name=Code(name), value=value)


async def change_setting(settings: dict[str, Option], call: Call) -> Card | Outcome:
    name = call["setting"]
    if name is None and call["group"] is None:
        return await _overview(call, list(settings.values()))
    if name is None:
        group = SettingGroup[call["group"].upper()]
        return await _settings_card(call, [each for each in settings.values() if each.group is group])
    if call["value"] is None:
        return await _settings_card(call, [settings[name]])
    value = await _read(settings[name], call)
    if name == MOD_LOG:
        value = await _log_channel(call, value)
    elif name in OF_CHANNELS:
        value = call.visit.channel if name == ANNOUNCEMENTS.name else _table_channels(call, value)
    change = Set(setting=name, value=value, is_game=isinstance(settings[name], GameSwitch))
    hooks = [each.on_setting for each in call.services[Features] if each.on_setting]
    moves = [due for hook in hooks for due in await hook(call, name, value)]
    return await call.administer("set", {**change, **(carrying(moves) if moves else {})})


async def _read(setting: Option, call: Call) -> Any:
    if isinstance(setting, Amount):
        setting = replace(setting, share_of=None)
    try:
        return await setting.read(call["value"], call)
    except Unclear as unclear:
        readings = [
            Reading(each.label, {"setting": setting.name, "value": each.options[setting.name]})
            for each in unclear.readings
        ]
        raise unclear.with_readings(readings) from None


def _time_there(zone: str, now: float) -> list[Text]:
    """What a zone's clocks show, so that a wrong one is noticed at once."""
    local = datetime.fromtimestamp(now, zone_named(zone))
    offset = str(timezone(local.utcoffset() or timedelta()))
    lines: list[Text] = [
        msg("It is {time} there now ({offset}).", time=Bold(f"{local:%H:%M}"), offset=offset)
    ]
    if reversed_sign := re.fullmatch(r"Etc/GMT([+-][1-9][0-9]?)", zone):
        wording = msg(
            "In that name, plus means behind UTC and minus means ahead. For the opposite, write {other}.",
            other=Code(f"UTC{reversed_sign[1]}"),
        )
        lines.append(wording)
    return lines


async def _log_channel(call: Call, choice: str) -> list[str]:
    if choice == "off":
        return []
    # In a private chat, the call's channel is a public one of the hall's.
    is_private = choice == "dm" or call.request.place is None
    return [await call.private_channel() if is_private else call.visit.channel]


def _table_channels(call: Call, change: str) -> list[str]:
    others = [each for each in call.settings.table_channels if each != call.visit.channel]
    if change == "not_here" and not others:
        raise Refusal("bad_option", "last_table_channel")
    if change == "here" and len(others) >= MOST_TABLE_CHANNELS:
        raise Refusal("out_of_range", "table_channels", most=MOST_TABLE_CHANNELS)
    return {"here": [*others, call.visit.channel], "not_here": others, "any": []}[change]


async def _values(call: Call, shown: Sequence[Option]) -> dict[str, Any]:
    assert call.place is not None
    chat = await call.read(ChatAt(call.place))
    announces = [chat.announces] if chat and chat.announces else []
    values = {each.name: value_of(each, call.settings, announces) for each in shown}
    return values | {name: await call.rooms(values[name]) for name in OF_CHANNELS if name in values}


async def _overview(call: Call, settings: Sequence[Option]) -> Card:
    """Every value in brief, with a button for each group."""
    values = await _values(call, settings)
    lines: list[Text] = []
    buttons = []
    for group in SettingGroup:
        if found := [each for each in settings if each.group is group]:
            lines += ["", Bold(group.value)]
            lines += [
                Joined([Code(each.name), setting_value(each, values[each.name])], ": ") for each in found
            ]
            buttons.append(Button(group.value, "admin set", {"group": group.name.lower()}, replaces=True))
    return Card(lines[1:], title=msg("Hall settings"), buttons=rows(buttons, 3), data=values)


async def _settings_card(call: Call, shown: Sequence[Option]) -> Card:
    values = await _values(call, shown)
    lines = [
        msg(
            "{name} is {value}. {meaning}.",
            name=Code(each.name),
            value=Bold(setting_value(each, values[each.name])),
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
    back = Button(msg("All settings"), "admin set", replaces=True)
    return Card(lines, title=msg("Hall settings"), buttons=[*rows(buttons), [back]], data=values)


async def receipt(call: Call, outcome: Outcome) -> Card:
    changed = outcome.events[0].read(SettingChanged)
    name, value = changed["setting"], changed["value"]
    if name == "language":
        call.settings = replace(call.settings, language=value)
    if name in OF_CHANNELS:
        value = await call.rooms([value] if name == ANNOUNCEMENTS.name else value)
    line = msg(
        "{name} is now {value}.",
        name=Code(name),
        value=Bold(setting_value(settings_in(call.services[Features])[name], value)),
    )
    if name == "timezone":
        return Card([line, *_time_there(value, call.services.clock.now())], data={name: value})
    if (name, value) != ("public", True):
        return Card([line], data={name: value})
    site, path = call.services.settings, f"/hall/{call.hall}"
    where = msg(
        "Its players' names, balances and matches are there for anyone to see: {link}",
        link=Link(site.public_url + path) if site.public_url else Code(path),
    )
    off = msg("It will appear once the bot's operator switches the site on.")
    lines = [line, where if site.web or site.public_url else off]
    if not value_of(JOIN_LINK, call.settings):
        lines.append(msg("Show visitors the way in with {command}.", command=Code("/admin set join_link")))
    return Card(lines, data={name: value, "hall": call.hall})


def command(features: Sequence[Feature]) -> Command:
    settings = settings_in(features)
    return Command(
        "admin set",
        msg("See or change the hall's settings"),
        partial(change_setting, settings),
        [
            Choice("setting", msg("The setting to change"), list(settings)),
            Phrase("value", msg("Its new value")),
            Choice("group", msg("Hall settings"), [each.name.lower() for each in SettingGroup], hidden=True),
            REASON,
        ],
        receipt=receipt,
        access=Access.MANAGER,
    )


REFUSALS: RefusalWording = {
    "bad_option.join_link": lambda d: msg(
        "Give an https link such as {example}, or up to {most} with spaces between them, or write none.",
        example=Code("https://discord.gg/abc123"),
        most=d["most"],
    ),
    "bad_option.last_table_channel": lambda d: msg(
        "First choose {here} in each channel where tables may open.", here=Code("here")
    ),
    "out_of_range.table_channels": lambda d: msg("At most {most} channels can be named.", most=d["most"]),
}
