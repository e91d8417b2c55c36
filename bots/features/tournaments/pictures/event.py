"""A tournament's view, read into what the pictures need."""

from dataclasses import dataclass

from bots.presentation.drawing.lettering import drawable_name, wording
from bots.presentation.text import Words, msg
from core.tournaments.view import CupView, EntrantView


@dataclass(frozen=True, slots=True)
class Entrant:
    number: int  # The seed or, before the start, the place in the queue.
    name: str
    status: str

    @property
    def has_left(self) -> bool:
        return self.status in ("dropped", "no_show")


@dataclass(frozen=True, slots=True)
class Table:
    round: int
    bracket: str
    players: tuple[Entrant, ...]
    winners: tuple[Entrant, ...]
    is_open: bool
    is_bye: bool


@dataclass(frozen=True, slots=True)
class Standing:
    place: int
    entrant: Entrant
    points: float
    prize: int


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    format: str
    phase: str
    pot: int
    size: int
    entrants: tuple[Entrant, ...]  # Once it has started, only those who were given a seed.
    tables: tuple[Table, ...]
    standings: tuple[Standing, ...]

    @property
    def is_finished(self) -> bool:
        return self.phase == "finished"


def read_event(view: CupView, words: Words) -> Event:
    entrants = {
        entry["addr"]: _entrant(entry, position, words) for position, entry in enumerate(view["entrants"], 1)
    }
    seeded = tuple(entrants[entry["addr"]] for entry in view["entrants"] if entry["seed"])
    tables = tuple(
        Table(
            table["round"],
            table["bracket"],
            tuple(entrants[addr] for addr in table["players"]),
            tuple(entrants[addr] for addr in table["winners"]),
            is_open=table["open"] and view["phase"] != "cancelled",
            is_bye=table["match"] is None and len(table["players"]) == 1,
        )
        for table in view["tables"]
    )
    standings = tuple(
        Standing(row["place"], entrants[row["addr"]], row["points"] or 0, row["prize"] or 0)
        for row in view["standings"]
    )
    return Event(
        name=drawable_name(view["name"]) or wording(words, msg("Tournament")),
        format=view["format"],
        phase=view["phase"],
        pot=view["pot"],
        size=view["size"],
        entrants=seeded or tuple(entrants.values()),
        tables=tables,
        standings=standings,
    )


def _entrant(entry: EntrantView, position: int, words: Words) -> Entrant:
    number = entry["seed"] or position
    name = drawable_name(words.names.get(entry["addr"], ""))
    return Entrant(number, name or wording(words, msg("Player {number}", number=number)), entry["status"])
