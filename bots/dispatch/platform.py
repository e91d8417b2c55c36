"""How a platform describes itself. Code outside an adapter asks what it can do, never which one it is."""

from core.frozen import frozen


@frozen
class Limits:
    """The most that a platform takes."""

    button_id_bytes: int
    buttons_in_row: int
    button_rows: int
    command_name: int  # Characters, as for the next two.
    description: int
    form_label: int
    file_bytes: int


# What every platform takes, and so what any command or card may count on.
EVERYWHERE = Limits(
    button_id_bytes=64,
    buttons_in_row=5,
    button_rows=5,
    command_name=32,
    description=100,
    form_label=45,
    file_bytes=10 * 2**20,
)


@frozen
class Platform:
    name: str  # Stored with each of its chats and accounts.
    limits: Limits = EVERYWHERE
    mentions_at_once: int = 50  # How many people one message can notify.
    merges_news: bool = True  # Whether messages are scarce enough to send a backlog as a digest.
    has_threads: bool = False  # Whether a tournament's table can have a room of its own.
    has_roles: bool = False
    has_private_answers: bool = False  # Whether it can answer one person inside the chat.
    has_attachments: bool = True  # Whether people can send it files.
    account_ids: str = r"[^:]{1,64}"  # A pattern for its accounts' ids.
    shows_data: bool = True  # Whether a message's view is given out too, and so needs its players' names.


def platform_title(name: str) -> str:
    """What people call the platform that has this stored name."""
    return name.capitalize()
