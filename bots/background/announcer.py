"""Works through the outbox: leases each channel that is owed something, and retries or gives up."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeAlias, TypeVar

from bots.background.delivery import Delivered, Delivery
from bots.background.leases import LEASE_SECONDS, Lease
from bots.dispatch.platform import Platform
from bots.dispatch.requests import Reply
from bots.dispatch.sending import (
    USED_UP_UNTIL,
    ChatMoved,
    Posted,
    Rejected,
    RetryLater,
    RoomFound,
    Sender,
    Unavailable,
    Unreachable,
)
from bots.dispatch.services import Services
from core.engine.loaded import Loaded
from core.frozen import replace
from core.matches.match import match_ref
from core.store.directory import Channel, Place
from core.store.port import StorageDown, Write
from core.store.reads import Backlog, PostedCard, QueuedNotice
from core.store.writes import (
    NEWS_SECONDS,
    AdoptCard,
    LeaseChannels,
    MoveChat,
    MoveRoom,
    ReleaseChannel,
    Settle,
)

log = logging.getLogger(__name__)

R = TypeVar("R")
Then: TypeAlias = Literal["go on", "released"] | ReleaseChannel  # What is to become of a channel's lease.
CHANNELS_AT_ONCE = 50  # On each platform.
FOR_ONE_HALL = 10  # Or a big tournament's threads would take every place, and other halls would wait.
BACKLOG_READ = 100
MAX_BACK_OFF_SECONDS = 300
UNAVAILABLE_ATTEMPTS = 300  # About a day of backing off.
FAULT_ATTEMPTS = 3
# Refused requests count towards a ban on Discord, so a closed channel is left alone for a while.
CLOSED_SECONDS = 600
STOP_SECONDS = 3
NOTHING = Delivered()
GATHER_SECONDS = 0.15  # Long enough for house bots to answer a move, so that one edit shows it all.


class Announcer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._senders: dict[str, Sender] = {}
        self._serving: dict[asyncio.Task[None], Channel] = {}
        self._wake = asyncio.Event()
        self._loop: asyncio.Task[None] | None = None
        self._stopping = False
        services.engine.on_commit.append(lambda change: self._wake.set() if change.notices else None)

    def add(self, sender: Sender) -> None:
        self._senders[sender.platform.name] = sender

    def remove(self, platform: str) -> None:
        """Stop delivering to a platform. Its notices wait until a sender is added again."""
        self._senders.pop(platform, None)

    def platform(self, name: str) -> Platform:
        """What a platform can do or, if this worker does not serve it, what any can."""
        return self._senders[name].platform if name in self._senders else Platform(name)

    def start(self) -> None:
        self._loop = asyncio.create_task(self._run())

    async def stop(self) -> None:
        """Sends under way get a moment to finish, so that they are not repeated after a restart."""
        self._stopping = True
        self._wake.set()
        if self._loop:
            await self._loop
        if self._serving:
            _, unfinished = await asyncio.wait(self._serving, timeout=STOP_SECONDS)
            for task in unfinished:
                task.cancel()

    async def drain(self) -> None:
        """Deliver all that can be delivered now."""
        while await self._lease() or self._serving:
            await asyncio.wait(self._serving)

    async def adopt(self, reply: Reply, place: Place, posted: Posted) -> None:
        """Make a reply that was posted in a channel the match's live card there."""
        message = reply.message
        # A private table tells no channel of its moves, so its card would never be kept up.
        if not (reply.live and message.match and message.data["channel"]):
            return
        card = PostedCard(posted.id, message.data["rev"], posted.has_picture)
        write = AdoptCard(match_ref(message.match), reply.channel, card, int(self._services.clock.now()))
        try:
            replaced = await self._services.store.run(write)
        except StorageDown:
            return  # The reply stays a copy, and its buttons work all the same.
        if replaced and replaced.message != posted.id and place.platform in self._senders:
            await self._senders[place.platform].remove(place, replaced.message)

    async def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            try:
                await self._lease()
            except StorageDown as error:
                log.warning("Notices must wait for storage: %s", error)
            except Exception:
                log.exception("Leasing channels failed")
            with suppress(TimeoutError):  # Other workers' commits and ended back-offs set no event.
                await asyncio.wait_for(self._wake.wait(), 1)
                await asyncio.sleep(GATHER_SECONDS)

    async def _lease(self) -> bool:
        return any(await asyncio.gather(*map(self._lease_on, list(self._senders))))

    async def _lease_on(self, platform: str) -> bool:
        """Lease the channels that one platform has room for.

        Each platform has places of its own, so that one's rate limit holds up no other.
        """
        now, holder = self._services.clock.now(), secrets.token_hex(8)
        in_hand = [each.hall for each in self._serving.values() if each.place.platform == platform]
        room = CHANNELS_AT_ONCE - len(in_hand)
        write = LeaseChannels(platform, holder, now, now + LEASE_SECONDS, room, FOR_ONE_HALL, in_hand)
        asked_at = asyncio.get_running_loop().time()
        channels = await self._write(write)
        for channel in channels:
            task = asyncio.create_task(
                self._serve(channel, Lease(self._services, channel.id, holder, asked_at))
            )
            self._serving[task] = channel
            task.add_done_callback(self._served)
        return bool(channels)

    def _served(self, task: asyncio.Task[None]) -> None:
        del self._serving[task]
        self._wake.set()  # A notice may have come between its last look and the release.

    async def _write(self, write: Write[R]) -> R:
        """It may wait to share a move's commit, but not for `drain`, which delivers at once."""
        return await self._services.store.run(write, can_wait=self._loop is not None)

    async def _serve(self, channel: Channel, lease: Lease) -> None:
        services = self._services
        try:
            then: Then = "go on"
            while then == "go on" and not self._stopping:
                if self._loop:
                    await services.priority.wait_for_requests()
                backlog = await services.store.read(Backlog(channel.id, BACKLOG_READ, services.clock.now()))
                if not backlog:
                    break
                if not await lease.is_held():  # The waits above may have outlasted it.
                    return
                then = await self._attempt(channel, lease, backlog)
            if then != "released":
                release = ReleaseChannel(channel.id, lease.holder) if then == "go on" else then
                # The next worker to deliver there has not heard of the limit.
                await self._write(replace(release, retry_at=max(release.retry_at, USED_UP_UNTIL.get())))
        except StorageDown as error:
            log.warning("Channel %s must wait for storage and its lease: %s", channel.id, error)

    async def _attempt(self, channel: Channel, lease: Lease, backlog: Sequence[QueuedNotice]) -> Then:
        """Try the oldest notice."""
        services, place, holder = self._services, channel.place, lease.holder
        if place.platform not in self._senders:
            return ReleaseChannel(channel.id, holder)
        if channel.closed_until > services.clock.now():
            return await self._settle(channel, holder, backlog, given_up=True, as_closed=True)
        if stale := [
            each for each in backlog if each.event and each.at < services.clock.now() - NEWS_SECONDS
        ]:
            log.warning("Giving up on %s notices for channel %s, as too old", len(stale), channel.id)
            return await self._settle(channel, holder, stale, given_up=True)
        delivery = Delivery(services, self._senders[place.platform], channel)
        try:
            async with lease.kept():
                with Loaded():
                    delivered = await delivery.oldest(backlog)
        except RetryLater as limit:
            return ReleaseChannel(channel.id, holder, retry_at=services.clock.now() + limit.seconds)
        except ChatMoved as moved:
            await services.store.run(
                MoveChat(place.platform, place.chat, moved.chat, int(services.clock.now()))
            )
            return ReleaseChannel(channel.id, holder)
        except RoomFound as found:
            await services.store.run(MoveRoom(channel.id, found.room))
            return ReleaseChannel(channel.id, holder)
        except Unreachable as error:
            log.debug("Giving up on channel %s for now: %s", channel.id, error)
            return ReleaseChannel(channel.id, holder, closed_until=services.clock.now() + CLOSED_SECONDS)
        except StorageDown:
            raise
        except (Unavailable, TimeoutError) as error:
            log.warning("A notice for channel %s must wait: %r", channel.id, error)
            return await self._failed(channel, holder, delivery.notices, UNAVAILABLE_ATTEMPTS)
        except Rejected as error:  # Alone next time, so that a bad notice cannot take others down with it.
            log.warning("A notice about %s was refused: %s", backlog[0].ref, error)
            return await self._failed(channel, holder, backlog[:1], FAULT_ATTEMPTS)
        except Exception:
            log.exception("A notice about %s failed", backlog[0].ref)
            return await self._failed(channel, holder, backlog[:1], FAULT_ATTEMPTS)
        # What has come since can wait for the next lease, and gather meanwhile.
        is_done = len(delivery.notices) == len(backlog) and not (delivered.rest or USED_UP_UNTIL.get())
        return await self._settle(channel, holder, delivery.notices, delivered, releases=is_done)

    async def _failed(
        self, channel: Channel, holder: str, notices: Sequence[QueuedNotice], allowed: int
    ) -> Then:
        notice = notices[0]
        if notice.attempts + 1 >= allowed:
            log.error("Giving up on a notice about %s", notice.ref)
            return await self._settle(channel, holder, [notice], given_up=True)
        retry_at = self._services.clock.now() + min(2**notice.attempts, MAX_BACK_OFF_SECONDS)
        return ReleaseChannel(channel.id, holder, retry_at, failed=[each.id for each in notices])

    async def _settle(
        self,
        channel: Channel,
        holder: str,
        notices: Sequence[QueuedNotice],
        delivered: Delivered = NOTHING,
        *,
        given_up: bool = False,
        as_closed: bool = False,
        releases: bool = False,
    ) -> Then:
        now = self._services.clock.now()
        write = Settle(
            channel.id,
            holder,
            [notice.id for notice in notices],
            int(now),
            now + LEASE_SECONDS,
            delivered.shown,
            given_up,
            as_closed,
            delivered.rest,
            delivered.put_off,
            releases,
        )
        if not await self._write(write):
            return ReleaseChannel(channel.id, holder)
        return "released" if releases else "go on"
