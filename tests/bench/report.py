"""A benchmark's figure beside its baseline from the same run."""

from dataclasses import dataclass
from statistics import median

RUNS = 3


@dataclass(frozen=True)
class Row:
    """`figure`, `baseline` and `reach` are text, with units. `met` is None if there is no target."""

    work: str
    figure: str
    baseline: str = ""
    ratio: float | None = None
    reach: str = ""
    met: bool | None = None

    def __str__(self):
        ratio = "" if self.ratio is None else f"{self.ratio:.3g}x"
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return f"| {self.work} | {self.figure} | {self.baseline} | {ratio} | {self.reach} | {verdict} |"


def spread(runs, style, unit):
    """The median of some runs' figures, with their range."""
    middle = f"{median(runs):{style}} {unit}"
    return f"{middle} ({min(runs):{style}} to {max(runs):{style}})" if len(runs) > 1 else middle


def at_most(ratio, reach):
    """A row's `reach` and `met`."""
    return (f"{reach:g}x or less", ratio <= reach) if reach else ("", None)


def at_least(ratio, reach):
    return f"{reach:g}x or more", ratio >= reach
