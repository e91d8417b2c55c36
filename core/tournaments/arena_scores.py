"""An arena's points, sides and prizes. A player's `form` has a letter for each game, oldest first."""

from collections import Counter
from collections.abc import Mapping, Sequence

from core.frozen import frozen
from core.tournaments.cup import BY_CHAT, Cup
from core.tournaments.fixtures import Standing
from core.tournaments.ranking import ranked

WON, DRAWN, LOST, MISSED = "WDLM"
POINTS = {WON: 2, DRAWN: 1}
STREAK = WON * 2  # After it, points are doubled.
SCORERS = 5  # How many of a side's players count.


@frozen
class Side:
    """A team's row in the standings. A chat's side has a `platform`, and no name of its own."""

    key: str
    platform: str
    place: int
    points: int
    seeds: tuple[int, ...]


def points_by_game(form: str) -> list[int]:
    return [
        POINTS.get(letter, 0) * (2 if form.endswith(STREAK, 0, index) else 1)
        for index, letter in enumerate(form)
    ]


def has_played(form: str) -> bool:
    return bool(form.strip(MISSED))


def standings(cup: Cup) -> list[Standing]:
    """By points. Those who have not played come last."""
    forms = {seed: each.form for seed, each in enumerate(cup.entrants) if not each.out}
    points = {seed: sum(points_by_game(form)) for seed, form in forms.items()}
    return ranked({seed: (points[seed], has_played(form)) for seed, form in forms.items()}, points)


def sides(cup: Cup, table: Sequence[Standing]) -> list[Side]:
    """A team battle's sides, best first."""
    by_chat = cup.terms.teams == BY_CHAT
    keys = (
        {each.side: each.platform for each in cup.entrants} if by_chat else dict.fromkeys(cup.terms.teams, "")
    )
    rows = {key: [row for row in table if cup.entrants[row.seed].side == key] for key in keys}
    points = {key: int(sum(row.points for row in own[:SCORERS])) for key, own in rows.items()}
    found = [
        Side(
            key,
            platform,
            1 + sum(other > points[key] for other in points.values()),
            points[key],
            tuple(row.seed for row in rows[key]),
        )
        for key, platform in keys.items()
    ]
    return sorted(found, key=lambda side: side.place)


def smallest_side(cup: Cup) -> str:
    """The named team that the next player joins."""
    sizes = Counter(each.side for each in cup.entrants if not each.out)
    return min(cup.terms.teams, key=sizes.__getitem__)


def team_prizes(cup: Cup, table: Sequence[Standing]) -> dict[int, int]:
    """The pool, split among the winning side's players by their points. Level sides win together."""
    winners = {seed for side in sides(cup, table) if side.place == 1 for seed in side.seeds}
    return _split(cup.pot, {row.seed: int(row.points) for row in table if row.seed in winners and row.points})


def _split(pool: int, weights: Mapping[int, int]) -> dict[int, int]:
    total = sum(weights.values())
    shares = {seed: pool * weight // total for seed, weight in weights.items()}
    for seed in sorted(shares)[: pool - sum(shares.values())]:
        shares[seed] += 1
    return {seed: chips for seed, chips in shares.items() if chips}
