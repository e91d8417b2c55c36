"""What an operator can watch. No label holds an id or anything that a user typed."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from core.store.port import Change

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._moves_of = cache(self._counter("moves", "Moves committed", "machine").labels)
        self.refusals = self._counter("refusals", "Requests refused", "code")
        self.web_requests = self._counter("web_requests", "Requests to the site", "status")
        self.answer_time = self._histogram(
            "answer_seconds", "From a request's arrival to its answer being ready"
        )
        self.lateness = self._histogram("deadline_lateness_seconds", "From a timer falling due to its move")
        self.loop_lag = self._histogram("event_loop_lag_seconds", "How late the event loop wakes a sleeper")
        self.outbox_depth = Gauge("playhall_outbox_depth", "Notices waiting", registry=self.registry)
        self.outbox_age = Gauge(
            "playhall_outbox_age_seconds", "The oldest notice's wait", registry=self.registry
        )
        self.parked_timers = Gauge(
            "playhall_parked_timers",
            "Timers that keep failing, and are no longer tried",
            registry=self.registry,
        )

    def count_moves(self, change: Change) -> None:
        for row, _ in change.journal:
            self._moves_of(row.ref.kind).inc()

    def _counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(f"playhall_{name}", meaning, [label], registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"playhall_{name}", meaning, buckets=SECONDS, registry=self.registry)
