"""A tournament as its pictures show it: the view, with names that the font can draw."""

from bots.features.tournaments.names import side_names
from bots.presentation.drawing.lettering import drawable_name, wording
from bots.presentation.text import Words, msg
from core.frozen import frozen
from core.tournaments.view import CupView, EntrantView, StandingView


@frozen
class ShownEntrant:
    """An entrant's number and name."""

    number: int  # The seed or, before the start, the place in the queue.
    name: str
    status: str
    side: int | None = None  # An index into the `sides`.

    @property
    def has_left(self) -> bool:
        return self.status in ("dropped", "no_show")


@frozen
class ShownTable:
    """A table or a bye, with its players and any winners."""

    round: int
    bracket: str
    players: tuple[ShownEntrant, ...]
    winners: tuple[ShownEntrant, ...]
    is_open: bool
    is_bye: bool


@frozen
class ShownStanding:
    """A row of the standings."""

    place: int
    entrant: ShownEntrant
    points: float
    prize: int
    row: StandingView  # For its record and tie-breaks.


@frozen
class ShownSide:
    name: str
    place: int
    points: int
    players: int


@frozen
class ShownCup:
    """All that a picture needs of a tournament."""

    name: str
    format: str
    phase: str
    pot: int
    size: int
    entrants: tuple[ShownEntrant, ...]  # Once it has started, only those who were given a seed.
    tables: tuple[ShownTable, ...]
    standings: tuple[ShownStanding, ...]
    sides: tuple[ShownSide, ...]
    has_started: bool

    @property
    def is_finished(self) -> bool:
        return self.phase == "finished"


def shown_cup(view: CupView, words: Words) -> ShownCup:
    """Read a view for drawing, in the reader's language."""
    entrants = {
        entry["addr"]: _entrant(entry, position, words) for position, entry in enumerate(view["entrants"], 1)
    }
    seeded = tuple(entrants[entry["addr"]] for entry in view["entrants"] if entry["seed"])
    tables = tuple(
        ShownTable(
            table["round"],
            table["bracket"],
            tuple(entrants[addr] for addr in table["players"]),
            tuple(entrants[addr] for addr in table["winners"]),
            is_open=table["open"] and view["phase"] != "cancelled",
            is_bye=table["match"] is None and len(table["players"]) == 1,
        )
        for table in view["tables"]
        if not table["opensAt"]
    )
    standings = tuple(
        ShownStanding(row["place"], entrants[row["addr"]], row["points"] or 0, row["prize"] or 0, row)
        for row in view["standings"]
    )
    return ShownCup(
        name=drawable_name(view["name"]) or wording(words, msg("Tournament")),
        format=view["format"],
        phase=view["phase"],
        pot=view["pot"],
        size=view["size"],
        entrants=seeded or tuple(entrants.values()),
        tables=tables,
        standings=standings,
        sides=tuple(
            ShownSide(drawable_name(name) or str(index), side["place"], side["points"], len(side["players"]))
            for index, (name, side) in enumerate(zip(side_names(view), view["sides"], strict=True), 1)
        ),
        has_started=bool(seeded),
    )


def _entrant(entry: EntrantView, position: int, words: Words) -> ShownEntrant:
    number = entry["seed"] or position
    name = drawable_name(words.names.get(entry["addr"], ""))
    return ShownEntrant(
        number, name or wording(words, msg("Player {number}", number=number)), entry["status"], entry["side"]
    )
