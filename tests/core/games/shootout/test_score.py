from itertools import product

import pytest

from core.games.shootout.score import verdict


def lead(goals):
    return sum(goals[::2]) - sum(goals[1::2])


def by_trying_every_finish(goals, win_by):
    """It is over once no way of taking the remaining kicks can change the result."""
    if len(goals) > 10:
        return None if len(goals) % 2 or lead(goals) == 0 else "won" if lead(goals) > 0 else "lost"
    leads = {lead(goals + rest) for rest in product((False, True), repeat=10 - len(goals))}
    results = {"won" if each >= win_by else None if (each, win_by) == (0, 1) else "lost" for each in leads}
    return results.pop() if len(results) == 1 else None


@pytest.mark.parametrize("win_by", [1, 2, 3])
def test_every_score_sequence(win_by):
    live = [()]
    for _ in range(19):  # Up to four rounds of sudden death.
        for goals in live:
            assert verdict(goals, win_by) == by_trying_every_finish(goals, win_by), goals
        live = [(*goals, goal) for goals in live if not verdict(goals, win_by) for goal in (False, True)]
    assert bool(live) == (win_by == 1)


def test_four_all_after_four_rounds_cannot_be_won_by_two():
    assert [verdict([True] * 8, win_by) for win_by in (1, 2)] == [None, "lost"]


def test_sudden_death_has_no_limit_and_waits_for_both_kicks():
    level = [True] * 2000
    assert [verdict([*level, goal], 1) for goal in (True, False)] == [None, None]
    assert verdict([*level, True, False], 1) == "won"
    assert verdict([*level, False, True], 1) == "lost"
