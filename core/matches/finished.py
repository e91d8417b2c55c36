"""What a match makes known to other features.

Ratings, records and the like subscribe, and it knows none of them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from core.frozen import frozen
from core.halls.settings import HallSettings
from core.halls.state import hall_ref, viewed
from core.machines.machine import Due, Event, Fact, Move, Subscription
from core.matches.views import MatchView
from core.players.records import AddScore
from core.players.rerating import rate_match
from core.players.state import member_ref


@frozen
class Score:
    """What a game adds to one player's record."""

    player: str
    points: int = 0
    played: int = 0
    tallies: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Scored(Fact):
    """Players have scored at a table that goes on, as when an attempt at a pot ends."""

    hall: str
    at: int
    view: MatchView
    scores: Sequence[Score]
    events: Sequence[Event]  # Those of the move that made it known.


@dataclass(frozen=True)
class MatchFinished(Scored):
    """A match has ended with a result. It is told once, by its last move."""

    is_rated: bool  # It was among people only, and was neither left by all nor given up unplayed.


def on_match_finished(
    react: Callable[[MatchFinished, HallSettings], Sequence[Due]],
) -> Subscription[MatchFinished]:
    """Subscribe to every finished match, with its hall's settings at that moment.

    A move without `at` is made in the same transaction, so its refusal would undo the match's last move.
    """
    return Subscription(
        MatchFinished,
        lambda finished, views: react(finished, HallSettings.of(viewed(views[0]))),
        lambda finished: [hall_ref(finished.hall)],
    )


def _rate(finished: MatchFinished, _views: object) -> list[Due]:
    view = finished.view
    return [rate_match(finished.hall, view["game"], view["placings"])] if finished.is_rated else []


def _add_scores(scored: Scored, _views: object) -> list[Due]:
    def adding(score: Score) -> Move:
        game, tallies = scored.view["game"], dict(score.tallies)
        return Move(
            "score", args=AddScore(game=game, points=score.points, played=score.played, tallies=tallies)
        )

    return [Due(adding(each), to=member_ref(scored.hall, each.player)) for each in scored.scores]


RATINGS = Subscription(MatchFinished, _rate)
RECORDS = Subscription(Scored, _add_scores)
