"""What each game's balance module works with: a target, and a way to play many matches at once."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

MATCHES = 2000  # The fewest behind any figure.
_pool = ContextVar("pool", default=None)


@dataclass(frozen=True)
class Target:
    """A measured figure beside the one wanted. Both are text, with units."""

    name: str
    figure: str
    wanted: str
    met: bool

    def __str__(self):
        return f"| {self.name} | {self.figure} | {self.wanted} | {'met' if self.met else 'MISSED'} |"


@contextmanager
def processes(jobs):
    """Let `spread` use this many processes."""
    with ProcessPoolExecutor(jobs) as pool:
        token = _pool.set(pool if jobs > 1 else None)
        try:
            yield
        finally:
            _pool.reset(token)


def spread(play, seeds):
    """`play(seed)` for each seed, in order. `play` must pickle, and depend on nothing but its seed."""
    pool = _pool.get()
    return list(pool.map(play, seeds, chunksize=25) if pool else map(play, seeds))
