"""The shapes of the site's JSON answers, where they are more than a view. docs/web.md describes them."""

from typing import NotRequired, TypedDict

from core.machines.machine import Fields
from core.tournaments.view import CupView


class HistoryPlayer(TypedDict):
    addr: str
    char: NotRequired[str]  # Their character, in a game that has them.


class History(TypedDict):
    id: str
    turn: int
    phase: str
    players: list[HistoryPlayer]
    turns: list[Fields]  # Each in the game's own shape.
    nextPage: int | None


class Plan(TypedDict):
    """A seat's choice in the current round, before the game adds what may be known of it."""

    id: str
    turn: int
    seat: int  # -1 for someone who has none.
    committed: bool
    revealed: bool
    plan: str


class MatchLists(TypedDict):
    """Summaries of matches, each in its game's own shape."""

    open: list[Fields]
    live: list[Fields]
    ended: list[Fields]
    mine: list[Fields]


class PlayersGames(MatchLists):
    addr: str
    name: str
    hall: str
    nextPage: int | None


class CupPage(CupView):
    """A tournament with one page of its `tables`."""

    nextPage: int | None


class Failure(TypedDict):
    refusal: str
    message: str
