from collections import defaultdict

from core.machines.machine import EXTEND
from core.store.writes import HOLD_SECONDS, OUTAGE_SECONDS, Beat

from .promise import Promise

_CHATS = "SELECT key, platform FROM chat WHERE hall = ?"
_PLAYS_IN = """
    SELECT chat FROM attendance JOIN identity ON identity.platform = attendance.platform AND id = account
    WHERE player = ? AND attendance.channel IS NOT NULL
"""


class Deadlines(Promise):
    """A timer fires once, not early, and not through an outage, unless its machine replaces it first."""

    def __init__(self, model):
        super().__init__(model)
        self._pending = {}
        self._owned = defaultdict(list)
        self._clocks = {}
        self._people = {}
        self._made_up_to = {}
        self._beats = {}
        self._outages = []

    def attended(self, seconds):
        """Time passes with every connection up."""
        self._beats = {platform: at + seconds for platform, at in self._beats.items()}

    def write_done(self, write, context):
        if isinstance(write, Beat):
            platform = write.connection.platform
            last = self._beats.get(platform, write.now)
            if write.may_rewind and last - write.now > OUTAGE_SECONDS:
                self._rewind(write.now)
                return
            if write.now - last > OUTAGE_SECONDS:
                self._outages.append((platform, last, write.now))
                self.model.tally["outages"] += 1
            self._beats[platform] = max(last, write.now)

    def _rewind(self, now):
        self._beats = {platform: min(at, now) for platform, at in self._beats.items()}
        self._outages = [
            (platform, start, min(end, now)) for platform, start, end in self._outages if start < now
        ]
        self.model.tally["rewinds"] += 1

    def committed(self, change, context):
        if change.fires:
            self._fired(change)
        now = int(self.model.latest_time)  # This worker's clock may be behind the one that ended an outage.
        if not change.fires and change.journal and change.journal[0][0].move == "claim":
            self._claimed(change.writes[0].stored, change.journal[0][0].at)
        extended = [row.ref for row, _ in change.journal if row.move == EXTEND]
        for write in change.writes:
            if write.stored.ref.kind == "match":
                self._clock_set(self.model.machines[write.stored.ref], write.stored.ref in extended)
            for replaced in self._owned.pop(write.stored.ref, ()):
                self._pending.pop(replaced, None)
            self._owned[write.stored.ref] = [timer.id for timer in write.timers]
            if write.stored.ref.kind == "match":
                seating = self.model.machines[write.stored.ref].state.seating
                self._people[write.stored.ref] = [*seating.people, *[seating.host] * seating.is_standing]
        for timer in (*change.sends, *(each for write in change.writes for each in write.timers)):
            self._pending[timer.id] = (timer, now)
        for notice in change.notices:
            if notice.then:
                self._pending[notice.then.id] = (None, now)

    def _platforms_of(self, hall, match):
        """Those that its players used before this move. A hall of one chat has only that one."""
        chats = dict(self.sql(_CHATS, hall))
        used = {chat for player in self._people.get(match, ()) for (chat,) in self.sql(_PLAYS_IN, player)}
        return {platform for chat, platform in chats.items() if chat in used or len(chats) == 1}

    def _clock_set(self, match, is_extension):
        countdown = match.state.seating.countdown
        old, seen_at = self._clocks.get(match.ref, (None, None))
        self._clocks[match.ref] = (countdown, int(self.model.latest_time))
        was_made_up_to, self._made_up_to[match.ref] = self._made_up_to.get(match.ref), match.watched_since
        if not (is_extension and old):
            return
        platforms = self._platforms_of(match.hall, match.ref)
        self.require(platforms, f"{match.ref} was extended for an outage that none of its players had")
        # An outage that was recorded while this move was being decided is left to the next extension.
        made_up_to = match.watched_since or self.model.latest_time
        if any(end > made_up_to and platform in platforms for platform, _, end in self._outages):
            self._clocks[match.ref] = (countdown, max(seen_at, made_up_to))
        lost = [
            end - max(start, seen_at)
            for platform, start, end in self._outages
            if start < old.deadline and seen_at < end <= made_up_to and platform in platforms
        ]
        if was_made_up_to and was_made_up_to >= old.deadline:  # Its time ran out before the clock went back.
            return
        # A connection may fall silent just before another comes back, too briefly to be waited for.
        owed, given = max(lost, default=0) - HOLD_SECONDS * (len(lost) > 1), countdown.deadline - old.deadline
        self.require(given >= owed, f"{match.ref} lost {owed} s to an outage, and got {given} back")

    def _claimed(self, match, now):
        """In a paired hall, a player can still claim while the one awaited is cut off."""
        deadline = max(self._pending[each][0].at for each in self._owned[match.ref] if each in self._pending)
        for platform, last in self._beats.items():
            if last < deadline and now - last > OUTAGE_SECONDS:
                is_hit = platform in self._platforms_of(match.hall, match.ref)
                self.require(not is_hit, f"{match.ref} was claimed while {platform} was down")

    def _fired(self, change):
        name = change.fires
        self.require(name in self._pending, f"{name} fired twice, or after it was replaced")
        timer, set_at = self._pending.pop(name, (None, None))
        self.model.tally["timers fired"] += 1
        if timer is None:
            return
        self.require(timer.at <= self.model.latest_time, f"{name} fired before {timer.at}")
        if not change.journal:
            # A house bot can be too late for its turn, as anyone can. The deadline then moves the match on.
            others = [self._pending[each][0] for each in self._owned[timer.owner] if each in self._pending]
            is_moot = timer.owner is None or any(each.at <= self.model.latest_time for each in others)
            self.require(is_moot, f"{name} was dropped, though its machine still waits for it")
        elif change.journal[0][0].move == "claim":
            for platform, start, end in self._outages:
                if set_at < end and start < timer.at:
                    is_hit = platform in self._platforms_of(timer.hall, timer.target)
                    self.require(not is_hit, f"{name} took no account of the outage from {start} to {end}")

    def finish(self):
        stored = {name for (name,) in self.sql("SELECT id FROM timer")}
        self.require(stored == set(self._pending), f"timers differ: {sorted(stored ^ set(self._pending))}")
        for ref, now in self.model.running.items():
            view = now.view(None)
            may_wait = (
                view["phase"] in ("signup", "paused") or view.get("mode") == "pot" or view.get("tournament")
            )
            self.require(may_wait, f"{ref} never ended: it is {view['phase']}")
