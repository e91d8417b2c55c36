"""Plays matches and cups at a venue. It reads whose move it is from the store, and moves in the chat."""

import asyncio
from random import Random

from bots.gamekit.plugin import Games
from core.machines.chance import Draws
from core.matches.match import match_ref
from core.store.directory import Place
from core.store.reads import ChatAt, Listed, Names

KICKS = ("driven-low-left", "placed-high-right", "curler-left", "panenka")
SAVES = ("dive-low-left", "dive-high-right", "read", "star")
OPENINGS = {"rocket": "rocket new", "showdown": "showdown new", "shootout": "shootout duel"}


class Players:
    """`pause` gives the bot time to fire and deliver."""

    def __init__(self, venue, services, pause, seed=1):
        self.venue = venue
        self.random = Random(seed)
        self._services = services
        self._pause = pause

    async def open_match(self, game, host="P0", guest="P1", **options):
        before = {view["id"] for view in await self.views("open", "live")}
        await self.venue.say(host, OPENINGS[game], **options)
        [match] = {view["id"] for view in await self.views("open")} - before
        if game == "rocket":
            await self.venue.say(guest, "daily")  # On Telegram, a private command needs a visit to the group.
            await self.venue.whisper(guest, "rocket join", match=match, **self._load())
        else:
            await self.venue.say(guest, f"{game} join", match=match)
        return match

    async def open_cup(self, **options):
        await self.venue.say("P0", "tournament new", game="rocket", **options)
        [cup] = [view["id"] for view in await self.views("cups")]
        while not (join := self.venue.button("tournament join", cup)):
            await self._pause()
        for name in self.venue.people:
            await self.venue.press(name, *join)
        await self.venue.say("P0", "tournament start")
        return cup

    async def play_out(self):
        while await self.views("open", "live", "cups"):
            for view in await self.views("open", "live"):
                await self.move(view)
            await self._pause()

    async def move(self, view):
        """One move of someone who is awaited."""
        venue, match = self.venue, view["id"]
        if view["status"] == "waiting":
            await venue.whisper(await self._name(view["host"]), "rocket start", match=match, **self._load())
            return
        player = self.random.choice(view["awaited"])
        name = await self._name(player)
        if view["game"] == "rocket":
            await venue.whisper(name, "rocket load", match=match, **self._load())
        elif view["game"] == "shootout":
            await venue.whisper(name, "shootout kick", match=match, preset=self.random.choice(KICKS))
            await venue.whisper(name, "shootout keep", match=match, preset=self.random.choice(SAVES))
        else:
            await venue.whisper(name, "showdown plan", match=match, plan=await self._plan(view, player))

    async def views(self, *boards):
        hall = await self.hall()
        refs = await self._services.store.read(Listed(hall, boards, limit=100))
        views = [await self._services.engine.view(hall, ref) for ref in refs]
        return [view for view in views if "ended" in boards or view.get("status") != "finished"]

    async def _plan(self, view, player):
        own = await self._services.engine.view(await self.hall(), match_ref(view["id"]), player)
        rules = self._services[Games]["showdown"].rules[-1]
        return (await asyncio.to_thread(rules.bot, own, Draws(str(self.random.random())))).args[
            "plan"
        ] or "pass"

    async def _name(self, player):
        return (await self._services.store.read(Names(await self.hall(), [player], "")))[player].name

    async def hall(self):
        chat = await self._services.store.read(ChatAt(Place(self.venue.platform, self.venue.chat)))
        return chat.hall if chat else ""

    def _load(self):
        return {"fuel": self.random.randint(60, 75), "payload": self.random.randint(5, 40)}
