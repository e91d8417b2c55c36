"""What a profile tells of a player's past. It stays the same size however long they play."""

from collections.abc import Collection
from dataclasses import field

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen, replace
from core.players.ratings import Rating

RATINGS_KEPT, PLACES_KEPT = 40, 5


class Placed(TypedDict):
    """A player's place in a tournament."""

    id: str
    name: str
    game: str
    place: int
    entrants: int


class RecordView(TypedDict):
    won: int
    drawn: int
    lost: int
    ratings: list[int]


class CupsView(TypedDict):
    played: int
    won: int
    latest: list[Placed]


class CareerView(TypedDict):
    records: dict[str, RecordView]
    tallies: dict[str, dict[str, int]]
    tournaments: CupsView


def added(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return first | {name: first.get(name, 0) + count for name, count in second.items()}


@frozen
class Record:
    """The rated matches of one game."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    ratings: tuple[int, ...] = (Rating().shown,)


@frozen
class Career:
    """A player's past in one hall.

    `tallies` are what each game chooses to count. `places` are the latest tournaments, newest first.
    """

    records: dict[str, Record] = field(default_factory=dict)
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    cups: int = 0
    cups_won: int = 0
    places: tuple[Placed, ...] = ()

    def after_match(self, game: str, result: str, rating: int) -> "Career":
        """Count a rated match, whose `result` is "won", "drawn" or "lost"."""
        before = self.records.get(game, Record())
        record = Record(
            before.won + (result == "won"),
            before.drawn + (result == "drawn"),
            before.lost + (result == "lost"),
            (*before.ratings, rating)[-RATINGS_KEPT:],
        )
        return replace(self, records={**self.records, game: record})

    def with_tallies(self, game: str, counts: dict[str, int]) -> "Career":
        if not counts:
            return self
        return replace(self, tallies={**self.tallies, game: added(self.tallies.get(game, {}), counts)})

    def merged(self, other: "Career", own_ratings: Collection[str]) -> "Career":
        """Two careers as one. A game's chart is this one's if it is in `own_ratings`."""
        records = dict(self.records)
        for game, theirs in other.records.items():
            own = records.get(game, Record())
            chart = own.ratings if game in own_ratings else theirs.ratings
            records[game] = Record(
                own.won + theirs.won, own.drawn + theirs.drawn, own.lost + theirs.lost, chart
            )
        tallies = {game: added(self.tallies.get(game, {}), counts) for game, counts in other.tallies.items()}
        return Career(
            records,
            self.tallies | tallies,
            self.cups + other.cups,
            self.cups_won + other.cups_won,
            (*self.places, *other.places)[:PLACES_KEPT],
        )

    def after_cup(self, placed: Placed) -> "Career":
        return replace(
            self,
            cups=self.cups + 1,
            cups_won=self.cups_won + (placed["place"] == 1),
            places=(placed, *self.places)[:PLACES_KEPT],
        )

    def view(self) -> CareerView:
        return {
            "records": {
                game: RecordView(
                    won=record.won, drawn=record.drawn, lost=record.lost, ratings=list(record.ratings)
                )
                for game, record in self.records.items()
            },
            "tallies": self.tallies,
            "tournaments": {"played": self.cups, "won": self.cups_won, "latest": list(self.places)},
        }
