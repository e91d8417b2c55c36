"""A benchmark's figure beside its baseline from the same run."""

from dataclasses import dataclass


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
