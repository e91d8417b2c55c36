"""What a new table makes known to other features."""

from dataclasses import dataclass

from core.machines.machine import Fact
from core.matches.table import Table


@dataclass(frozen=True)
class TableOpened(Fact):
    """Someone has opened a table in a channel, and it waits for anyone to join."""

    hall: str
    match: str
    game: str
    host: str
    channel: str


def opening_facts(table: Table, game: str, hall: str) -> list[Fact]:
    """A table that calls its players as it opens, as a challenge or a rematch does, is meant for them."""
    seating = table.seating
    if not (seating.host and seating.channel) or seating.status != "waiting" or table.needs_move:
        return []
    return [TableOpened(hall, table.id, game, seating.host, seating.channel)]
