"""Tells when reads come in such numbers that they should wait for each other, and go in batches."""

import asyncio
import time

LONE_READS = 8  # In one turn of the loop: about what one press makes.
CROWD, CROWD_SECONDS = 16, 1  # After a batch of so many reads, all go in batches for so long.


class Crowding:
    """A lone read saves a turn of the loop. But under load batches take half the time, and keep requests in
    step, so that they share their commits too.
    """

    def __init__(self) -> None:
        self._lone_reads = 0
        self._crowded_until = 0.0

    @property
    def is_crowded(self) -> bool:
        return time.monotonic() < self._crowded_until

    def note_batch(self, reads: int) -> None:
        if reads >= CROWD:
            self._crowded_until = time.monotonic() + CROWD_SECONDS

    def admits_lone_read(self) -> bool:
        """Count one."""
        if self.is_crowded:
            return False
        if not self._lone_reads:
            asyncio.get_running_loop().call_soon(setattr, self, "_lone_reads", 0)
        self._lone_reads += 1
        return self._lone_reads <= LONE_READS
