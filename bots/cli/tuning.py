"""Settings of the interpreter that save time."""

import gc
import time

FEWEST_YOUNG, MOST_YOUNG = 1000, 64_000  # A collection stops everything for about a microsecond each.
FULL_AFTER = 500_000  # New objects, however large the young collections are.
LITTLE_GARBAGE = 0.05  # As a share of what a collection looks through.
SOON_SECONDS, LATE_SECONDS = 1, 4  # After the last collection.


def tune_garbage_collection() -> None:
    """Make the garbage collector take less time, in short pauses.

    By default it takes a fifth of a busy process's time, mostly looking through the libraries again.
    """
    gc.freeze()
    _collect_after(FEWEST_YOUNG)
    gc.callbacks[:] = [*(each for each in gc.callbacks if not isinstance(each, _Pace)), _Pace()]


def _collect_after(young: int) -> None:
    """Every third collection takes in the middle generation, so that one is short too."""
    gc.set_threshold(young, 1, FULL_AFTER // (3 * young))


class _Pace:
    """Keeps collections short, but makes them rarer in a rush.

    Then they would look through the requests under way again and again, and find next to nothing.
    """

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, phase: str, details: dict[str, int]) -> None:
        if phase == "stop":
            now, young = time.monotonic(), gc.get_threshold()[0]
            if details["collected"] > LITTLE_GARBAGE * young or now - self._last > LATE_SECONDS:
                _collect_after(max(FEWEST_YOUNG, young // 2))
            elif now - self._last < SOON_SECONDS:
                _collect_after(min(MOST_YOUNG, 2 * young))
            self._last = now
