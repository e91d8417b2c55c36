"""One member's scores in the running season and the one before, and their rows on those boards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen, replace
from core.machines.machine import Context, Fact, Listing, Machine, Move, Step
from core.players.careers import added
from core.players.heirs import BEQUEATH, INHERIT, Bequeath, Heir, PerMember
from core.store.reads import Best

STANDING = PerMember("standing")
CHIPS, CUPS = "chips", "cups"  # The other boards are named after their games.
MATCHES_A_DAY = 3  # Between the same people.
MOST_MEETINGS = 200
# Of the two that the store ranks, the one whose rank is the score itself. A tag tells seasons from games.
LISTED_UNDER = "rating"


def board_query(hall: str, season: int, board: str, player: str, limit: int) -> Best:
    return Best(hall, LISTED_UNDER, _tag(season, board), player, limit, STANDING.kind)


def _tag(season: int, board: str) -> str:
    return f"season {season} {board}"


class Meeting(TypedDict):
    """A match that counts: who played, as a hash, and on which day it was opened."""

    match: str
    people: str
    day: int
    is_over: bool


class AddScores(TypedDict):
    season: int
    scores: dict[str, int]  # By board.
    meeting: Meeting | None  # None for what is not limited.


class Retire(Bequeath):
    season: int


class Scores(TypedDict):
    scores: dict[str, int]


class StandingView(TypedDict):
    seasons: dict[str, dict[str, int]]


@dataclass(frozen=True)
class ScoresInherited(Fact):
    """Scores have come from a closed member. They count in whichever season the heir's hall is in."""

    hall: str
    player: str
    scores: dict[str, int]


@frozen
class Standing:
    seasons: dict[int, dict[str, int]] = field(default_factory=dict)
    meetings: tuple[Meeting, ...] = ()
    is_closed: bool = False
    heir: Heir | None = None


def _add(standing: Standing, move: Move, context: Context) -> Step[Standing]:
    args = move.read(AddScores)
    season, meeting = args["season"], args["meeting"]
    if standing.is_closed:
        return Step(standing, sends=STANDING.to_heir(standing.heir, INHERIT, Scores(scores=args["scores"])))
    if meeting:
        others = [each for each in standing.meetings if each["match"] != meeting["match"]]
        alike = sum((each["people"], each["day"]) == (meeting["people"], meeting["day"]) for each in others)
        if alike >= MATCHES_A_DAY:
            return Step(standing)
        kept = [each for each in others if not each["is_over"] or each["day"] >= meeting["day"] - 1]
        standing = replace(standing, meetings=(*kept, meeting)[-MOST_MEETINGS:])
    seasons = {number: scores for number, scores in standing.seasons.items() if number >= season - 1}
    return Step(replace(standing, seasons=seasons | {season: added(seasons.get(season, {}), args["scores"])}))


def _bequeath(standing: Standing, move: Move, context: Context) -> Step[Standing]:
    args = move.read(Retire)
    scores = standing.seasons.get(args["season"])
    sends = STANDING.to_heir(args["heir"], INHERIT, Scores(scores=scores)) if scores else []
    return Step(Standing(is_closed=True, heir=args["heir"]), sends=sends)


def _inherit(standing: Standing, move: Move, context: Context) -> Step[Standing]:
    inherited = ScoresInherited(context.hall, STANDING.owner(context.ref), move.read(Scores)["scores"])
    return Step(standing, facts=[inherited])


MOVES: Mapping[str, Callable[[Standing, Move, Context], Step[Standing]]] = {
    "add": _add,
    BEQUEATH: _bequeath,
    INHERIT: _inherit,
}


class StandingMachine(Machine[Standing]):
    name = STANDING.kind
    state_type = Standing

    def apply(self, state: Standing | None, move: Move, context: Context) -> Step[Standing]:
        return MOVES[move.name](state or Standing(), move, context)

    def view(self, state: Standing, viewer: str | None) -> StandingView:
        return StandingView(seasons={str(number): scores for number, scores in state.seasons.items()})

    def listings(self, state: Standing) -> list[Listing]:
        return [
            Listing(LISTED_UNDER, _tag(season, board), score)
            for season, scores in state.seasons.items()
            for board, score in scores.items()
            if score > 0
        ]
