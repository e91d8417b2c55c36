"""A club with its play page on a port that outlasts a restart, and a player who uses the page's calls."""

from contextlib import asynccontextmanager, nullcontext
from itertools import count

from aiohttp import ClientSession, web
from yarl import URL

from bots.platforms.web.play import with_play
from bots.platforms.web.play.limits import PlayerLimit
from bots.platforms.web.site import make_site
from tests.bots.platforms.web.site import Rested
from tests.servers import free_port

KEYS = count()


class Unlimited(PlayerLimit):
    """Every call finds its player's allowance full, however fast the test or slow the machine."""

    def take(self, holder):
        pass

    def timing(self, player):
        return nullcontext()


@asynccontextmanager
async def with_site(kind, settings, throttle=None, limit=None, **details):
    """A club of that kind, whose `origin` serves the site whenever the bot is up."""
    port = free_port()

    class Served(kind):
        origin = f"http://127.0.0.1:{port}"

        async def start(self):
            await super().start()
            site = make_site(self.app.services, throttle or Rested())
            runner = web.AppRunner(with_play(site, self.app, limit or Unlimited()))
            await runner.setup()
            self._running.push_async_callback(runner.cleanup)
            await web.TCPSite(runner, "127.0.0.1", port).start()

    public = settings.model_copy(update={"public_url": Served.origin})
    async with Served(public, **details) as club, ClientSession(Served.origin) as club.http:
        yield club


async def link_for(member, match=""):
    """The address that /web gives a member of any club."""
    answer = await member.says(f"/web {match}".strip())
    return next(word.strip("<>") for word in answer.text.split() if "/play" in word)


def text_of(card):
    return "\n".join("".join(span["text"] for span in line) for line in (card["title"], *card["lines"]))


def keys_of(card):
    return {key["label"]: key for row in card["keys"] for key in row}


class Tab:
    """Makes the calls that the page does, with no browser."""

    def __init__(self, club, token=""):
        self.club, self.token = club, token

    @classmethod
    async def of(cls, club, member):
        tab = cls(club)
        tab.token = (await tab.spends(await link_for(member)))["token"]
        return tab

    async def calls(self, name, headers=None, **body):
        """The answer's JSON, with its `status`."""
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        async with self.club.http.post(f"/play/api/{name}", json=body, headers=headers) as response:
            return {"status": response.status, **({} if response.status == 204 else await response.json())}

    async def spends(self, link):
        return await self.calls("sign-in", link=URL(link).fragment, confirmed=True)

    async def screen(self, match="", **body):
        return await self.calls("screen", match=match, **body)

    async def is_signed_in(self):
        return {200: True, 401: False}[(await self.screen())["status"]]

    async def acts(self, command="", match="", key=None, button="", **options):
        key = key or f"{next(KEYS):016}"
        return await self.calls("act", key=key, match=match, command=command, button=button, options=options)

    async def presses(self, label, on, **options):
        """`on` is a screen or an answer."""
        return await self.acts(button=keys_of(on["card"])[label]["id"], match=on["match"] or "", **options)


def board_link(seen):
    """Where "Play on the board" leads, on a Telegram message."""
    [link] = [key["url"] for row in seen.source.keyboard for key in row if key["text"] == "Play on the board"]
    return link
