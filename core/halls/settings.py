"""A hall's settings, and the moves that change them."""

from collections.abc import Sequence
from dataclasses import field, fields
from typing import Any, TypedDict

from core.frozen import frozen, replace
from core.halls.state import Hall, HallView
from core.machines import ledger
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Data, Event, Move, Notice, Step
from core.store.directory_changes import AnnounceIn

DAY = 86400
WELCOMED = "welcomed"
MOD_LOG = "mod_log"
OF_ONE_CHAT = ("organiser_role", "cup_role", "champion_role", "table_channels", MOD_LOG)


@frozen
class HallSettings:
    """The settings in force in one chat of a hall.

    Those that a feature adds are in `added`, once they are set.
    """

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
    chatter: str = "normal"
    games_off: Sequence[str] = ()
    organiser_role: str = "none"
    cup_role: str = "none"
    table_channels: Sequence[str] = ()  # With none, tables may open anywhere.
    mod_log: Sequence[str] = ()  # The channel, if any, that is told of each act in the admin log.
    added: Data = field(default_factory=dict)

    @classmethod
    def of(cls, hall: HallView, chat: str = "") -> "HallSettings":
        chosen = hall["settings"] | hall["chats"].get(chat, {})
        built_in = {name: chosen.pop(name) for name in _BUILT_IN & chosen.keys()}
        return cls(**built_in, added=chosen)

    def value(self, name: str, default: Any = None) -> Any:
        """Any setting by its name. `default` is for one that a feature adds."""
        return getattr(self, name) if name in _BUILT_IN else self.added.get(name, default)


_BUILT_IN = {each.name for each in fields(HallSettings)} - {"added"}


class SettingChanged(TypedDict):
    setting: str
    value: Any


class Set(SettingChanged, total=False):
    is_game: bool  # The setting is a game's name, and switches it on or off.
    chat: str


class Welcomed(TypedDict):
    lacks: list[str]  # Permissions, by the platform's names.


class Welcome(Welcomed):
    channel: str
    language: str


def change_setting(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    args = move.read(Set)
    setting, value = args["setting"], args["value"]
    events = [Event("setting_changed", SettingChanged(setting=setting, value=value))]
    if setting == "announcements":
        return Step(hall, events, directory_changes=[AnnounceIn(value)])
    if args.get("is_game"):
        others = [game for game in hall.settings.get("games_off", ()) if game != setting]
        setting, value = "games_off", others if value else [*others, setting]
    if setting in OF_ONE_CHAT and (chat := args.get("chat")):
        own = {**hall.chats.get(chat, {}), setting: value}
        return Step(replace(hall, chats={**hall.chats, chat: own}), events, sends=carried_by(move))
    return Step(replace(hall, settings={**hall.settings, setting: value}), events, sends=carried_by(move))


def keep_chatter(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """A hall from before there was a choice goes on being told everything."""
    return Step(replace(hall, settings={"chatter": "full", **hall.settings}))


def welcome(hall: Hall | None, move: Move) -> Step[Hall]:
    """Greet a chat that has added the bot. Only a new hall takes its language from the chat."""
    args = move.read(Welcome)
    notice = Notice(args["channel"], Event(WELCOMED, Welcomed(lacks=args["lacks"])), reach="chat")
    return Step(hall or Hall(settings={"language": args["language"]}), notices=[notice])
