"""Skill ratings, with OpenSkill."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from core.frozen import frozen

_MODEL = PlackettLuce()
BASE, SCALE = 1000, 40


@frozen
class Rating:
    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def shown(self) -> int:
        """A cautious estimate, which starts at 1,000, so that one lucky game does not top the list."""
        return BASE + round(SCALE * (self.mu - 3 * self.sigma))


def rated(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after one match. Equal places are draws."""
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in ratings]
    return [
        Rating(player.mu, player.sigma) for (player,) in _MODEL.rate(teams, ranks=list(map(float, places)))
    ]
