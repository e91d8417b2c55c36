"""A limit on something that is paid for afterwards, or in unequal amounts, such as time."""

from dataclasses import dataclass


@dataclass(slots=True)
class Allowance:
    """Up to `burst` units may be owed, and one is paid off every `seconds_each`.

    Like every limit here, it is given the time, and answers with the seconds to wait or 0.
    """

    burst: float
    seconds_each: float
    clear_at: float = 0  # When nothing will be owed. It is all the state there is to store.

    def seconds_to_wait(self, now: float) -> float:
        return max(0, self.clear_at - now - self.burst * self.seconds_each)

    def charge(self, units: float, now: float) -> None:
        """Count a use, even one that goes past the burst."""
        self.clear_at = max(self.clear_at, now) + units * self.seconds_each
