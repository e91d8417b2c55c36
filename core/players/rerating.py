"""Rating a finished match.

The move passes from player to player, so each rating is changed as it was read.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

from core.frozen import replace
from core.machines.machine import Context, Due, Event, Move, Step
from core.players.ratings import Rating, rated
from core.players.state import Member, member_ref


class Rate(TypedDict):
    game: str
    places: list[list[Any]]  # Each a player and their place, from 0.
    found: list[list[float]]  # The mu and sigma of those whom it has passed.


class Rated(TypedDict):
    game: str
    result: str
    mu: float
    sigma: float


def rate_match(hall: str, game: str, placings: Sequence[Sequence[str]]) -> Due:
    places: list[list[Any]] = [[player, place] for place, tied in enumerate(placings) for player in tied]
    return Due(
        Move("rate", args=Rate(game=game, places=places, found=[])), to=member_ref(hall, placings[0][0])
    )


def gather(member: Member, move: Move, context: Context) -> Step[Member]:
    """Add this member's rating and pass the move on. The last one works out everyone's new rating."""
    args = move.read(Rate)
    game, places, own = args["game"], args["places"], member.ratings.get(args["game"], Rating())
    found = [*args["found"], [own.mu, own.sigma]]
    if len(found) < len(places):
        onward = Move("rate", args=Rate(game=game, places=places, found=found))
        return Step(member, sends=[Due(onward, to=member_ref(context.hall, places[len(found)][0]))])
    after = rated([Rating(*each) for each in found], [place for _, place in places])
    first = "won" if sum(place == 0 for _, place in places) == 1 else "drawn"
    sends = [
        Due(
            Move(
                "rated", args=Rated(game=game, result="lost" if place else first, mu=new.mu, sigma=new.sigma)
            ),
            to=member_ref(context.hall, player),
        )
        for (player, place), new in zip(places, after, strict=True)
    ]
    return Step(member, sends=sends)


def set_rating(member: Member, move: Move, context: Context) -> Step[Member]:
    args = move.read(Rated)
    game, rating = args["game"], Rating(args["mu"], args["sigma"])
    career = member.career.after_match(game, args["result"], rating.shown)
    event = Event("rated", {"game": game, "rating": rating.shown})
    return Step(replace(member, ratings={**member.ratings, game: rating}, career=career), [event])
