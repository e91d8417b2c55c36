"""Carries requests to workers as a platform does: late, out of order, twice, and again if unanswered."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from yarl import URL

from bots.dispatch.requests import Audience, Pressed, Request
from bots.dispatch.sending import Posted
from bots.platforms.web.play.limits import PlayerLimit
from bots.platforms.web.play.sessions import Sessions, Visitor
from bots.platforms.web.spectator import PageError
from core.store.directory import Connection
from core.store.port import StorageDown
from tests.clubs.direct import PLATFORMS

from .promises import ASKING

REDELIVERY_SECONDS = 86400


class Traffic:
    def __init__(self, world):
        self._world, self._chaos, self._random = world, world.chaos, world.random
        self._keys = count(1)

    async def ask(self, player, said, channel=None, attached=None):
        """The answer, if one came."""
        if player.token and not attached and self._random.random() < 0.6:
            answer = await self._browse(player, said)
            if player.token and not (answer and answer.refusal == "not_allowed"):
                return answer
        if isinstance(said, Pressed) and self._chaos.strikes("button pressed twice"):
            self._world.spawn(self._send(player, said, channel))
        answer = await self._send(player, said, channel, attached)
        if answer and "url" in answer.data:
            await self._in_browser(partial(_sign_in, player, URL(answer.data["url"]).fragment))
        return answer

    async def _browse(self, player, said):
        """As the page does: whether or not the chat is up, and again with the same key if unanswered."""
        key = f"request:{next(self._keys)}"
        self._world.model.note(f"{key} from the browser of {player.person.name}: {said}")

        async def act(app, sessions):
            try:
                visitor = Visitor(app, await sessions.session(player.token), "")
            except PageError:
                player.token = ""
                return None
            # The model knows people by their names too, which a session does not hold.
            ASKING.set(replace(request := visitor.request(key), person=player.person))
            reply = await app.dispatcher.handle(request, said)
            self._world.requests.answered(request, reply)
            self._world.model.tally["from browsers"] += 1
            return reply

        if self._chaos.strikes("request repeated"):
            self._world.spawn(self._in_browser(act))
        for _ in range(3):
            if (reply := await self._in_browser(act)) and not reply.storage_down:
                return reply.message
        return None

    async def _in_browser(self, work):
        await self._chaos.lag(0.02)
        if not (workers := [worker for worker in self._world.workers if worker.app]):
            return None
        worker = self._random.choice(workers)
        handling = worker.spawn(work(worker.app, Sessions(worker.app, PlayerLimit(worker.now))))
        await asyncio.wait([handling])
        return (
            None
            if handling.cancelled() or isinstance(handling.exception(), StorageDown)
            else handling.result()
        )

    async def _send(self, player, said, channel, attached=None):
        async def role_in(place):
            return player.role

        key, platform = f"request:{next(self._keys)}", player.place.platform
        request = Request(
            key,
            replace(PLATFORMS[platform], account_ids=".+"),  # Ids here are readable, not numbers.
            player.person,
            player.place,
            role_in,
            Connection(platform),
            channel,
            attached=attached,
        )
        expires = self._world.clock.now() + REDELIVERY_SECONDS
        self._world.model.note(f"{key} from {player.person.name}: {said}")
        self._world.model.tally["requests"] += 1
        if self._chaos.strikes("request repeated"):
            self._world.spawn(self._deliver(request, said, expires, self._random.choice((0.005, 1, 20))))
        lag = 5 if self._chaos.strikes("request held back") else 0.02
        for _ in range(3):
            reply = await self._deliver(request, said, expires, lag)
            if reply and not reply.storage_down:
                if reply.message.keys:
                    player.answers.append(reply.message)
                return reply.message
            lag = 2
        return None

    async def _deliver(self, request, said, expires, lag):
        await self._chaos.lag(lag)
        workers = [worker for worker in self._world.workers if worker.app]
        is_down = self._chaos.during(f"{request.place.platform} down")
        if is_down or not workers or self._world.clock.now() > expires:
            return None
        worker = self._random.choice(workers)
        handling = worker.spawn(self._handle(worker, request, said))
        await asyncio.wait([handling])
        return None if handling.cancelled() else handling.result()

    async def _handle(self, worker, request, said):
        ASKING.set(request)
        app = worker.app
        reply = await app.dispatcher.handle(request, said)
        self._world.requests.answered(request, reply)
        if reply.audience is Audience.PUBLIC and not reply.quiet and not reply.message.refusal:
            await self._chaos.lag(0.05)
            posted = self._world.chats.post(request.place, reply.message)
            await app.announcer.adopt(reply, request.place, Posted(posted))
        return reply


async def _sign_in(player, link, app, sessions):
    with suppress(PageError):
        player.token = await sessions.spend(await sessions.link(link))
