"""A league's standings, by FIDE's tie-break regulations (C.07, as of 2024). Articles are given in brackets.

Halves and quarters are exact as floats, so equal scores compare equal.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from core.frozen import replace
from core.tournaments.fixtures import DrawnFixture, Standing, TieBreaks
from core.tournaments.ranking import ranked


class Game(NamedTuple):
    """One player's side of a settled table."""

    opponent: int | None  # None for a bye.
    points: float
    came: bool
    was_played: bool  # Both came.


Sheets: TypeAlias = Mapping[int, Mapping[int, Game]]  # By seed, then by round.


def swiss_standings(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Standing]:
    """By points, Buchholz, results among the tied, and Sonneborn-Berger."""
    sheets = _sheets(size, tables)
    points = _points(sheets)
    rounds = max((table.fixture.round for table in tables), default=0)
    playing = {seed for table in tables if table.places is None for seed in table.fixture.players}
    missed = {
        seed: [number for number in range(1, rounds + 1 - (seed in playing)) if number not in sheet]
        for seed, sheet in sheets.items()
    }
    # To their opponents, the rounds after someone withdrew count as draws (16.3).
    worth = dict(points)
    for seed in gone:
        last = max((number for number, game in sheets[seed].items() if game.came), default=0)
        worth[seed] += sum(number > last for number in missed[seed]) / 2

    def opposition(seed: int, game: Game) -> float:
        """An unplayed round is a game against someone on the player's own score (16.4)."""
        return worth[game.opponent] if game.was_played and game.opponent is not None else points[seed]

    buchholz, berger, met = {}, {}, {}
    for seed in set(sheets) - set(gone):
        games = sheets[seed].values()
        buchholz[seed] = sum(opposition(seed, game) for game in games) + len(missed[seed]) * points[seed]
        berger[seed] = sum(opposition(seed, game) * game.points for game in games)
        met[seed] = {game.opponent: game.points for game in games if game.was_played}
    return _ranked(points, buchholz, met, berger)


def round_robin_standings(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[Standing]:
    """By points, results among the tied, and Sonneborn-Berger. A forfeit counts as any game does (15.2)."""
    sheets = _sheets(size, counted(size, tables, gone))
    points = _points(sheets)
    met: dict[int, dict[int | None, float]] = {
        seed: {game.opponent: game.points for game in sheet.values() if game.opponent is not None}
        for seed, sheet in sheets.items()
        if seed not in gone
    }
    # A bye is a point for everyone alike, and no part of an opponent's worth.
    worth = {
        seed: sum(game.points for game in sheet.values() if game.opponent is not None)
        for seed, sheet in sheets.items()
    }
    berger = {
        seed: sum(worth[other] * score for other, score in games.items() if other is not None)
        for seed, games in met.items()
    }
    return _ranked(points, {}, met, berger, all_meet=True)


def struck(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> set[int]:
    """Who dropped out of a round robin having played under half their games."""
    sheets = _sheets(size, tables)
    return {
        seed
        for seed in gone
        if 2 * sum(game.came and game.opponent is not None for game in sheets[seed].values()) < size - 1
    }


def counted(size: int, tables: Sequence[DrawnFixture], gone: Collection[int]) -> list[DrawnFixture]:
    """A round robin's tables, less those of anyone who is struck from it."""
    left_out = struck(size, tables, gone)
    return [table for table in tables if left_out.isdisjoint(table.fixture.players)]


def _sheets(size: int, tables: Sequence[DrawnFixture]) -> Sheets:
    sheets: dict[int, dict[int, Game]] = {seed: {} for seed in range(size)}
    for table in tables:
        if table.places is None:
            continue
        came = [seed for place in table.places for seed in place]
        best = table.places[0] if table.places else ()
        for seed in table.fixture.players:
            opponent = next((other for other in table.fixture.players if other != seed), None)
            points = 1 / len(best) if seed in best else 0.0
            sheets[seed][table.fixture.round] = Game(opponent, points, seed in came, len(came) == 2)
    return sheets


def _points(sheets: Sheets) -> dict[int, float]:
    return {seed: float(sum(game.points for game in sheet.values())) for seed, sheet in sheets.items()}


def _ranked(
    points: Mapping[int, float],
    buchholz: Mapping[int, float],
    met: Mapping[int, Mapping[int | None, float]],
    berger: Mapping[int, float],
    *,
    all_meet: bool = False,
) -> list[Standing]:
    level: dict[tuple[float, float], list[int]] = defaultdict(list)
    for seed in sorted(met):
        level[points[seed], buchholz.get(seed, 0.0)].append(seed)
    merit, figures = {}, {}
    for standing, tied in level.items():
        among = _among(tied, met)
        for rank, group in enumerate(_by_direct_encounter(tied, met, all_meet)):
            for seed in group:
                merit[seed] = (*standing, -rank, berger[seed])
                direct = sum(among[seed]) if among[seed] else None
                figures[seed] = TieBreaks(buchholz.get(seed), direct, berger[seed])
    return [replace(row, tie_breaks=figures[row.seed]) for row in ranked(merit, points)]


def _among(tied: Sequence[int], met: Mapping[int, Mapping[int | None, float]]) -> dict[int, list[float]]:
    """Each one's points from each game against another of them."""
    group = set(tied)
    return {seed: [score for other, score in met[seed].items() if other in group] for seed in tied}


def _by_direct_encounter(
    tied: Sequence[int], met: Mapping[int, Mapping[int | None, float]], all_meet: bool
) -> Iterator[Sequence[int]]:
    """The tied in groups, best first. The same test is made again within each group (6.2, 6.3)."""
    among = _among(tied, met)
    score = {seed: sum(games) for seed, games in among.items()}
    unplayed = {seed: 0 if all_meet else len(tied) - 1 - len(games) for seed, games in among.items()}
    order = sorted(tied, key=lambda seed: -score[seed])
    if any(unplayed.values()):  # Then a player goes ahead only if no missing result could have changed that.
        groups = []
        while len(order) > 1 and all(score[order[0]] > score[each] + unplayed[each] for each in order[1:]):
            groups.append([order.pop(0)])
        groups.append(order)
    else:
        groups = [list(group) for _, group in groupby(order, key=score.__getitem__)]
    if len(groups) == 1:
        yield tied
        return
    for group in groups:
        yield from _by_direct_encounter(group, met, all_meet)
