import json
from collections import Counter
from dataclasses import dataclass

from bots.background.announcer import CLOSED_SECONDS
from bots.dispatch.sending import Unreachable
from bots.features.matches.audience import ends_on_its_card
from bots.presentation.messages import Message
from core.machines.machine import Ref
from core.store.writes import NEWS_SECONDS, ReleaseChannel, Settle
from storage.sql.tables import FOR_GOOD

from ..platforms import HEARD
from .promise import Promise

# Other news calls someone to act, and is dropped once they need not.
ALWAYS_TOLD = {
    "gave",
    "granted",
    "taken",
    "finished",
    "cancelled",
    "settled",
    "removed",
    "started",
    "paired",
    "bought",
    "season_ended",
}


@dataclass
class Owed:
    channel: str
    ref: Ref
    event: dict | None
    rev: int
    fallback: str | None
    at: int


class Notices(Promise):
    """A notice leaves the outbox once a platform has shown it, or has said that its channel is closed."""

    def __init__(self, model, chats):
        super().__init__(model)
        self._chats = chats
        self._owed = {}
        self._last_id = 0
        self._expected = Counter()
        self._closed_until = {}
        self._abandoned = set()
        self._told_by_card = []

    def context(self, job):
        if not isinstance(job, Settle | ReleaseChannel):
            return None
        heard = HEARD.get()
        HEARD.set(())
        return heard

    def committed(self, change, context):
        self._expected.update((notice.channel, notice.ref) for notice in change.notices)

    def write_done(self, write, heard):
        if isinstance(write, ReleaseChannel) and any(isinstance(each, Unreachable) for each in heard):
            self._closed_until[write.channel] = self.model.latest_time + CLOSED_SECONDS
        if not isinstance(write, Settle) or write.put_off:
            return
        for notice in filter(None, [self._owed.pop(each, None) for each in write.notices]):
            if write.given_up:
                self._given_up(notice, write.now)
            else:
                self._delivered(notice, [each for each in heard if isinstance(each, Message)])

    def lease_lost(self, write):
        if write.shown and write.shown.card:
            post = self._chats.posts[write.shown.card.message]
            post.is_known = post.message.data["rev"] == write.shown.card.rev

    def compare(self):
        new = "SELECT id, channel, ref, event, fallback, at FROM notice WHERE id > ? ORDER BY id"
        for number, channel, name, event, fallback, at in self.sql(new, self._last_id):
            self._last_id = number
            ref = Ref.parse(name)
            self._owed[number] = Owed(
                channel, ref, event and json.loads(event), self.model.rev(ref), fallback, at
            )
            self._expected[channel, ref] -= 1
        self.require(not +self._expected, f"never queued: {+self._expected}")
        self._expected.clear()

    def finish(self):
        self.require(not self._owed, f"never delivered: {list(self._owed.values())[:3]}")
        for ref, channel, message, rev in self.sql("SELECT ref, channel, message, rev FROM card"):
            self.require(
                Ref.parse(ref) in self.model.running or (Ref.parse(ref), channel) in self._abandoned,
                f"{ref} has ended, but its card in {channel} is still live",
            )
            post = self._chats.posts[message]
            shown = max(post.message.data["rev"], post.newest_rev)
            self.require(shown >= rev, f"the card of {ref} in {channel} shows revision {shown}, not {rev}")
        abandoned = {ref.id for ref, _ in self._abandoned}
        for notice in self._told_by_card:
            revs = [
                max(post.newest_rev, post.message.data["rev"])
                for post in self._chats.posts.values()
                if post.message.data.get("id") == notice.ref.id
            ]
            is_shown = max(revs, default=0) >= notice.rev
            self.require(is_shown or notice.ref.id in abandoned, f"never told on its card: {notice}")
        for post in self._chats.posts.values():
            shown = post.message.data
            if post.is_known and not post.is_deleted and shown["id"] not in abandoned:
                self.require(shown["rev"] >= post.newest_rev, f"a late edit left {shown['id']} behind")

    def _given_up(self, notice, now):
        self.model.tally["notices given up"] += 1
        is_too_old = notice.event and notice.at < now - NEWS_SECONDS
        if not is_too_old and now >= self._closed_until.get(notice.channel, 0):
            [(until,)] = self.sql("SELECT closed_until FROM channel WHERE id = ?", notice.channel)
            self.require(until == FOR_GOOD, f"given up for no reason: {notice}")
        if notice.fallback:
            self._expected[notice.fallback, notice.ref] += 1
        self._abandoned.add((notice.ref, notice.channel))

    def _delivered(self, notice, messages):
        self.model.tally["notices delivered"] += 1
        if self._is_for_onlookers(notice):
            return
        if notice.event is None:
            card = "SELECT message FROM card WHERE ref = ? AND channel = ?"
            posts = [self._chats.posts[each] for (each,) in self.sql(card, str(notice.ref), notice.channel)]
            # A late edit may have covered it since. `finish` checks that this gets mended.
            revs = [max(post.newest_rev, post.message.data["rev"]) for post in posts]
            is_shown = max([*revs, *(each.data["rev"] for each in messages)], default=0) >= notice.rev
            self.require(is_shown or not self.model.machines[notice.ref].is_live, f"never shown: {notice}")
        elif notice.event["name"] == "finished" and self._ends_on_its_card(notice.ref):
            if not any(_tells(each, notice) for each in messages):
                self._told_by_card.append(notice)
        elif self._must_be_told(notice):
            self.require(any(_tells(each, notice) for each in messages), f"never told: {notice}")

    def _is_for_onlookers(self, notice):
        """Of a match that has begun, a paired chat is sure to hear only the result."""
        if notice.ref.kind != "match" or (notice.event and notice.event["name"] in ("finished", "cancelled")):
            return False
        seating = self.model.machines[notice.ref].state.seating
        return notice.channel != seating.channel and (seating.status != "waiting" or notice.event is not None)

    def _ends_on_its_card(self, ref):
        return ref.kind == "match" and ends_on_its_card(self.model.machines[ref].view(None))

    def _must_be_told(self, notice):
        name = notice.event["name"]
        if name == "tables":
            return any("match" not in line for line in notice.event["data"]["lines"])
        if name == "finished" and self.model.machines[notice.ref].view(None).get("mode") == "pot":
            return False  # Its last kick tells it.
        if name == "settled":  # Unless the hall is told everything, a lost attempt is shown on the card.
            return notice.event["data"]["attempt"]["status"] == "won"
        return name in ALWAYS_TOLD


def _tells(message, notice):
    if notice.ref.kind in ("match", "tournament"):
        return notice.ref.id == message.data.get("id") or notice.ref.id in message.text
    amount = notice.event["data"].get("amount")
    return amount is None or f"{amount:,} chip" in message.text
