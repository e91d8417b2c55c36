"""What a process has used so far, from Linux and from Playhall's own metrics."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import aiohttp
from prometheus_client.parser import text_string_to_metric_families


def cpu_seconds(pid):
    """Of all its threads and all its descendants, whether or not they have ended."""
    folder = Path(f"/proc/{pid}")
    seconds = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
    seconds /= os.sysconf("SC_CLK_TCK")
    for thread in (folder / "task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            seconds += sum(map(cpu_seconds, (thread / "children").read_text().split()))
    return seconds


def loop_seconds(pid):
    """How long its first thread, the event loop's, has run, and how long it has waited for a core."""
    running, waiting, _ = Path(f"/proc/{pid}/task/{pid}/schedstat").read_text().split()
    return {"loop": int(running) / 1e9, "loop waiting": int(waiting) / 1e9}


async def metrics_text(worker):
    async with aiohttp.request("GET", f"http://127.0.0.1:{worker.monitor_port}/metrics") as response:
        return await response.text()


def parsed(text):
    """Each metric's values, by its one label or else by ""."""
    values = defaultdict(dict)
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            values[sample.name.removeprefix("playhall_")][next(iter(sample.labels.values()), "")] = (
                sample.value
            )
    return values


def upper_bound(before, after, share):
    """The bucket of a histogram that holds this share of what was counted between two readings."""
    counts = {float(bound): after[bound] - before[bound] for bound in after}
    return min(bound for bound in counts if counts[bound] >= share * max(counts.values()))
