"""What the store should hold, kept beside it and compared with it after every transaction."""

import asyncio
import hashlib
from collections import Counter

from core.store.port import Change
from core.store.writes import AdoptCard, ReleaseChannel, Settle

from .promises import Books, Community, Deadlines, Notices, Requests, Violation


class Model:
    def __init__(self, database, codec, chats, echo=None):
        self.failure = asyncio.get_running_loop().create_future()
        self.sql = lambda query, *values: database.execute(query, values).fetchall()
        self.machines = {}
        self.running = {}
        self.tally = Counter()
        self.trace = hashlib.sha256()
        self.latest_time = 0
        self.requests = Requests(self)
        self.deadlines = Deadlines(self)
        self._notices = Notices(self, chats)
        self._promises = [self.requests, Books(self), self.deadlines, self._notices, Community(self, chats)]
        self._codec = codec
        self._echo = echo
        self._contexts = {}

    def fail(self, promise, detail):
        """Not raised, because the app would catch it and carry on."""
        if not self.failure.done():
            self.note(f"BROKEN {promise}: {detail}")
            self.failure.set_result(Violation(promise, detail))

    def note(self, line):
        line = f"{asyncio.get_running_loop().time():.6f} {line}"
        self.trace.update(line.encode())
        if self._echo:
            self._echo(line)

    def clock_read(self, now):
        self.latest_time = max(self.latest_time, now)
        return now

    def rev(self, ref):
        return self.machines[ref].rev if ref in self.machines else 0

    def asked(self, job):
        """Called in the task that wants the write, which a group commit no longer knows."""
        if isinstance(job, Change | Settle | ReleaseChannel):
            self._contexts[id(job)] = [each.context(job) for each in self._promises]

    def written(self, jobs, results):
        done = []
        for job, result in zip(jobs, results, strict=True):
            contexts = self._contexts.pop(id(job), None) or [None] * len(self._promises)
            if isinstance(result, Exception):
                self.tally[type(result).__name__] += 1
            elif result is False and isinstance(job, Settle):
                self.note(f"too late: {job}")
                self._notices.lease_lost(job)
            else:
                done.append((job, contexts))
        # The store does a group's plain writes first.
        for job, contexts in sorted(done, key=lambda each: isinstance(each[0], Change)):
            if isinstance(job, Change):
                self._keep(job)
            elif isinstance(job, Settle | AdoptCard):
                self.note(job)
            for promise, context in zip(self._promises, contexts, strict=True):
                (promise.committed if isinstance(job, Change) else promise.write_done)(job, context)
        for promise in self._promises:
            promise.compare()

    def finish(self):
        for promise in self._promises:
            promise.finish()

    def _keep(self, change):
        revs = {}
        for row, _ in change.journal:
            revs[row.ref] = revs.get(row.ref, self.rev(row.ref)) + 1
            self.note(f"{row.ref}#{row.rev} {row.move} by {row.actor} at {row.at}")
            if row.rev != revs[row.ref]:
                self.fail("requests", f"{row.ref} went to revision {row.rev}, not {revs[row.ref]}")
            self.tally["moves"] += 1
            self.tally[f"{row.ref.kind} {row.move}"] += 1
        for write in change.writes:
            now = self.machines[write.stored.ref] = self._codec.snapshot(write.stored)
            self.trace.update(write.stored.blob)
            if now.ref.kind not in ("match", "tournament"):
                continue
            if now.is_live:
                self.running[now.ref] = now
            else:
                self.running.pop(now.ref, None)
                view = now.view(None)
                self.tally[f"{now.machine.name} {view.get('status', view['phase'])}"] += 1
