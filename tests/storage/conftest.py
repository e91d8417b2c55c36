import threading

import pytest

from storage.sql import on_loop


@pytest.fixture
def never_slow(monkeypatch):
    """A busy machine must not send the loop's work to threads. Ask for it before the store is opened."""
    monkeypatch.setattr(on_loop, "SLOW_SECONDS", 600)


@pytest.fixture
def stall_commits(monkeypatch):
    """Call it for two events: one is set when a commit reaches the disk, and the other lets it through."""

    def stall():
        reached, disk, run = threading.Event(), threading.Event(), on_loop.run_on_sqlite

        def slow(sql, connection):
            if sql == "COMMIT" and threading.current_thread() is not threading.main_thread():
                reached.set()
                assert disk.wait(60)
            return run(sql, connection)

        monkeypatch.setattr(on_loop, "run_on_sqlite", slow)
        return reached, disk

    return stall
