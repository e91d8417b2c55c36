"""A member's points, tallies and tournament places, and their rows on the leaderboards."""

from typing import TypedDict

from core.frozen import replace
from core.machines.machine import Context, Listing, Move, Step
from core.players.careers import Placed, added
from core.players.state import Member

MERIT_PER_POINT = 2**24  # Stored in listings, so a change needs a migration.


class AddScore(TypedDict):
    game: str
    points: int
    played: int
    tallies: dict[str, int]


def add_score(member: Member, move: Move, context: Context) -> Step[Member]:
    args = move.read(AddScore)
    scored = with_points(member, args["game"], args["points"], args["played"])
    return Step(replace(scored, career=member.career.with_tallies(args["game"], args["tallies"])))


def add_place(member: Member, move: Move, context: Context) -> Step[Member]:
    return Step(replace(member, career=member.career.after_cup(move.read(Placed))))


def with_points(member: Member, game: str, points: int, played: int = 0) -> Member:
    if points or played:
        member = replace(member, points=added(member.points, {game: points}))
    return replace(member, played=added(member.played, {game: played})) if played else member


def leaderboard_rows(member: Member) -> list[Listing]:
    ratings = {game: rating.shown for game, rating in member.ratings.items()}
    merits = {game: _merit(points, member.played.get(game, 0)) for game, points in member.points.items()}
    boards = {"points": merits, "rating": ratings}
    return [Listing(board, *score) for board, scores in boards.items() for score in scores.items()]


def _merit(points: int, played: int) -> int:
    """One number that orders by points, and then by games played."""
    return points * MERIT_PER_POINT + min(played, MERIT_PER_POINT - 1)
