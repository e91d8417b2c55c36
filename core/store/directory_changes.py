"""Changes to the directory that belong to a move. They hold only Playhall's ids, as machines do."""

from dataclasses import dataclass

from core.machines.machine import DirectoryChange, Event


@dataclass(frozen=True)
class PairChat(DirectoryChange):
    """The chat of channel `guest` joins the hall of channel `host`, and its old hall's accounts close.

    Refused while the old hall has anything open. The two channels announce, unless others do already.
    """

    guest: str
    host: str
    fresh_channel: str


@dataclass(frozen=True)
class PartChat(DirectoryChange):
    """A chat starts again in a fresh hall, where it is told `news`. The old hall says no more to it."""

    chat: str
    fresh_hall: str
    fresh_channel: str
    news: Event
    now: int


@dataclass(frozen=True)
class AnnounceIn(DirectoryChange):
    channel: str


@dataclass(frozen=True)
class JoinPlayers(DirectoryChange):
    """The chat accounts of `player` become those of `heir`, and the wallets of `player` close."""

    player: str
    heir: str


@dataclass(frozen=True)
class ErasePlayer(DirectoryChange):
    """Erase a player from the directory. Their names and chat ids go, and their wallets close."""

    player: str


@dataclass(frozen=True)
class HandedOver(DirectoryChange):
    """The member behind a closed wallet has passed on their standing."""

    account: str
