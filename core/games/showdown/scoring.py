"""Victory points, and the pot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from core.games.showdown.rule_data import GAME, VP
from core.games.showdown.sheets import CharacterSheet, Street

Score = TypeVar("Score", int, tuple[int, ...])


@dataclass(frozen=True, slots=True)
class Award:
    """Victory points won or lost by seat `p`."""

    p: int
    reason: str
    points: int


def for_turn(before: Street, after: Street, killers: Mapping[int, Sequence[int]]) -> Iterator[Award]:
    for seat in before.alive:
        sheet = after.sheets[seat]
        if sheet.status == "killed":
            yield _award(seat, "killed")
            points = VP["kill_enemy" if len(killers[seat]) == 1 else "kill_enemy_shared"]
            yield from (Award(killer, "kill_enemy", points) for killer in killers[seat])
        elif sheet.status == "passed_out":
            yield from _knock_out(sheet)
        elif sheet.status == "ran_away":
            yield _award(seat, "run_away")


def for_ending(street: Street) -> Iterator[Award]:
    one_left = len(street.alive) == 1
    for seat, sheet in enumerate(street.sheets):
        if sheet.is_alive:
            yield _award(seat, "survive")
            if one_left:
                yield _award(seat, "hold_field")
        if sheet.status == "out":
            yield _award(seat, "surrender")
            yield from _knock_out(sheet)
        if sheet.status in ("out", "passed_out") and one_left:
            yield _award(seat, "captured")


def totals(awards: Sequence[Award], seats: int) -> list[int]:
    return [sum(award.points for award in awards if award.p == seat) for seat in range(seats)]


def leaders(points: Sequence[Score]) -> list[int]:
    return [seat for seat, total in enumerate(points) if total == max(points)]


def share(pot: int, winners: int) -> int:
    """What each winner gets. The house keeps the rest."""
    return (pot - pot * GAME["house_cut_percent"] // 100) // winners


def _award(seat: int, reason: str) -> Award:
    return Award(seat, reason, VP[reason])


def _knock_out(sheet: CharacterSheet) -> Iterator[Award]:
    if sheet.top_attacker is not None:
        yield _award(sheet.top_attacker, "knock_out_enemy")
