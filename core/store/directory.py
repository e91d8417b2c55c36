"""Chat accounts and places, and Playhall's own ids for them. Machines never see the former."""

from core.frozen import frozen

PRIVATE_ROOM = "private"
ROLES_ROOM = "roles"  # No place for messages: its notices give and take a chat's roles, in order.
SIDE_MARK = "/"
NO_HALL = ""  # Where codes live, and the names of those who enter them.


@frozen
class Person:
    platform: str
    id: str
    name: str
    handle: str = ""

    @property
    def account(self) -> str:
        return f"{self.platform}:{self.id}"


@frozen
class Place:
    """A server or group (`chat`) and a channel or topic in it (`room`).

    `route` modulo the platform's shard count is the connection that serves it. A side room's `home` is the
    room that it was opened beside.
    """

    platform: str
    chat: str
    room: str = ""
    route: int = 0
    home: str | None = None

    @property
    def side_of(self) -> str | None:
        """For a side room that its platform has not yet found a place for, the room that it belongs to."""
        return self.room.partition(SIDE_MARK)[0] if SIDE_MARK in self.room else None

    @property
    def is_private(self) -> bool:
        """Whether `chat` is a person's account rather than a server or group."""
        return self.room == PRIVATE_ROOM


@frozen
class Channel:
    id: str
    hall: str
    place: Place
    closed_until: float = 0


@frozen
class Visit:
    """Who is acting and where. `chat` is Playhall's key for the server or group."""

    player: str
    hall: str
    channel: str
    chat: str = ""


@frozen
class Connection:
    platform: str
    shard: int = 0
    shards: int = 1


@frozen
class Problem:
    """Something that a platform refuses, in words for an operator. With no `chat`, it is the whole bot's."""

    platform: str
    chat: str
    room: str
    kind: str
    text: str
    fix: str
    at: int  # When it was last met, to within an hour.


def name_key(name: str) -> str:
    """How names and handles are compared when someone types one."""
    return " ".join(name.casefold().split())
