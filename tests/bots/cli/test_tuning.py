import gc

import pytest

from bots.cli import tuning


@pytest.fixture(autouse=True)
def tuned(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(tuning, "SOON_SECONDS", 600)
    monkeypatch.setattr(tuning, "LATE_SECONDS", 600)
    tuning.tune_garbage_collection()


def test_collections_grow_rarer_while_they_find_nothing_and_shorter_again_once_there_is_garbage():
    in_use = [[] for _ in range(10 * tuning.MOST_YOUNG)]
    assert gc.get_threshold()[0] == tuning.MOST_YOUNG
    del in_use
    for _ in range(10 * tuning.MOST_YOUNG):
        circle = []
        circle.append(circle)
    assert gc.get_threshold()[0] == tuning.FEWEST_YOUNG
