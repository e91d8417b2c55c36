"""The rows that Playhall's record and the floor's come to. Each figure is the median of the runs."""

import math
from statistics import median

from tests.bench.report import Row, at_most, spread
from tests.bench.served import usage

PLATFORMS = ("Discord", "Telegram")
CALLS = ("acknowledgements", "posts", "edits", "others")
ALIKE_WITHIN = 0.02
ON_PACE = 0.9


def _percentile(seconds, share):
    """In milliseconds, by nearest rank."""
    return 1000 * sorted(seconds)[math.ceil(share * len(seconds)) - 1] if seconds else math.inf


def _acts(record, before, after):
    return sum(before.at <= act.at < after.at for act in record.tape.acts)


def _cpu(record, name):
    """Milliseconds for each press or command, in each run."""
    return [
        1000 * (after.cpu[name] - before.cpu[name]) / _acts(record, before, after)
        for before, after in record.runs
    ]


def _waits(record, platform):
    return [record.tape.waits(platform, before.at, after.at) for before, after in record.runs]


def _timed(record, waits):
    """Those of each run, from pairs of a moment and a wait."""
    return [[wait for at, wait in waits if before.at <= at < after.at] for before, after in record.runs]


def _p99(runs):
    return median(_percentile(each, 0.99) for each in runs)


def _shown(runs):
    if not all(runs):
        return "too few to time"
    p50 = median(_percentile(each, 0.5) for each in runs)
    p99 = spread([_percentile(each, 0.99) for each in runs], ",.1f", "ms")
    return f"p99 {p99}, p50 {p50:,.1f} ms, of {median(map(len, runs)):.0f} a run"


def _calls(record):
    counts = record.tape.count()
    shown = ", ".join(f"{counts[kind]:,.0f} {kind}" for kind in (*CALLS, "uploads", "KB uploaded"))
    return f"{shown}; {record.tape.polls} polls"


def beside_floor(load, ours, floor, cpu_reach=None, wait_reach=None):
    """With no `floor`, Playhall's figures alone."""

    def row(work, figure, shown, reach):
        if floor is None:
            return Row(f"{load.name}: {work}", shown(ours))
        ratio = figure(ours) / figure(floor)
        return Row(
            f"{load.name}: {work}", shown(ours), f"the floor: {shown(floor)}", ratio, *at_most(ratio, reach)
        )

    yield row(
        "CPU for a press and all that follows",
        lambda record: median(_cpu(record, "bot")),
        lambda record: spread(_cpu(record, "bot"), ".1f", "ms"),
        cpu_reach,
    )
    for platform in PLATFORMS:
        yield row(
            f"to acknowledge, on {platform}",
            lambda record, platform=platform: _p99(_waits(record, platform)),
            lambda record, platform=platform: _shown(_waits(record, platform)),
            wait_reach,
        )
    rate = median(_acts(ours, before, after) / (after.at - before.at) for before, after in ours.runs)
    # Players wait for their cards, so a bot that falls behind would otherwise be timed under a lighter load.
    pace = (f"{ON_PACE * load.rate:g} or more", rate >= ON_PACE * load.rate) if cpu_reach else ("", None)
    yield Row(f"{load.name}: presses and commands made", f"{rate:.1f} a second", "", None, *pace)
    if floor is None:
        yield Row(f"{load.name}: calls under the whole load", _calls(ours))
        return
    own, other = (record.tape.count() for record in (ours, floor))
    is_alike = all(math.isclose(own[kind], other[kind], rel_tol=ALIKE_WITHIN) for kind in own | other)
    reach = f"within {ALIKE_WITHIN:.0%}"
    yield Row(
        f"{load.name}: calls under the whole load",
        _calls(ours),
        f"the floor: {_calls(floor)}",
        None,
        reach,
        is_alike,
    )


def limits(load, ours):
    """What shows where Playhall's time goes, and what it waits for."""
    first, last = ours.readings[0], ours.readings[-1]
    seconds, metrics = last.at - first.at, [usage.parsed(each.metrics) for each in ours.readings]
    before, after = metrics[0], metrics[-1]

    def row(work, figure):
        return Row(f"{load.name}: {work}", figure)

    def histogram(name):
        p50, p99 = (1000 * usage.upper_bound(before[name], after[name], share) for share in (0.5, 0.99))
        return f"p99 up to {p99:,.0f} ms, p50 up to {p50:,.0f} ms"

    if ours.web_waits:
        yield row("to answer an act on the web, with its screen", _shown(_timed(ours, ours.web_waits)))
    names = {"bot": "Playhall", "loop": "of which its event loop", "stand-ins": "the stand-ins"}
    starved = (last.cpu["loop waiting"] - first.cpu["loop waiting"]) / seconds
    shares = (
        f"{names.get(name, name)} {median(_cpu(ours, name)):.2f} ms, "
        f"{(last.cpu[name] - first.cpu[name]) / seconds:.0%}"
        for name in sorted(first.cpu, key=lambda name: name not in ("bot", "loop"))
        if name != "loop waiting"
    )
    yield row("CPU for a press, and share of a core", "; ".join(shares))
    lag = histogram("event_loop_lag_seconds_bucket")
    yield row("event-loop lag", f"{lag}; it waited for a free core {starved:.0%} of the time")
    yield row("deadline lateness", histogram("deadline_lateness_seconds_bucket"))
    for platform in PLATFORMS:
        waits = [(at, wait) for where, at, wait in ours.results if where == platform]
        yield row(f"from a race's last press to its result, on {platform}", _shown(_timed(ours, waits)))
    sent = {
        platform: sum(
            call.platform == platform and first.at <= call.at < last.at and _is_budgeted(call)
            for call in ours.tape.calls
        )
        for platform in PLATFORMS
    }
    depth, age = (max(each[name][""] for each in metrics) for name in ("outbox_depth", "outbox_age_seconds"))
    yield row(
        "calls that wait for a budget",
        ", ".join(f"{count / seconds:.1f} a second on {platform}" for platform, count in sent.items())
        + f"; up to {depth:.0f} notices waiting, the oldest for {age:.0f} s",
    )
    refused = {
        code: count - before["refusals_total"].get(code, 0) for code, count in after["refusals_total"].items()
    }
    yield row(
        "refusals", ", ".join(f"{count:.0f} {code}" for code, count in refused.items() if count) or "none"
    )


def _is_budgeted(call):
    return call.kind != "acknowledgements" and not call.path.startswith("/webhooks")
