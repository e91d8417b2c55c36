import re
from dataclasses import dataclass, replace
from itertools import count

from bots.dispatch.requests import Pressed, Request, Role, Typed, Upload, person
from bots.platforms.console.screen import CONSOLE
from bots.platforms.discord.sender import DISCORD
from bots.platforms.telegram.sender import TELEGRAM
from bots.presentation.messages import split_channel
from core.store.directory import Place
from core.store.port import StorageDown

from .club import Club

KEYS = count()
# Tests read the names in a view, which no chat shows.
PLATFORMS = {each.name: replace(each, shows_data=True) for each in (CONSOLE, DISCORD, TELEGRAM)}


def code_in(seen):
    return re.search(r"\b[A-Z2-9]{5}-[A-Z2-9]{5}\b", seen.text)[0]


def upload(content):
    async def read():
        return content

    return Upload(len(content), read)


@dataclass
class Caller:
    """With no `chat`, they write in private."""

    club: Club
    name: str
    platform: str
    chat: str | None
    role: Role = Role.MEMBER
    account: str = ""

    def request(self, channel=None, key=None):
        async def role_in(place):
            return self.role

        who = person(self.platform, self.account or f"id-of-{self.name}", self.name, f"handle_{self.name}")
        place = self.chat and Place(self.platform, self.chat)
        return Request(
            key or f"direct:{next(KEYS)}", PLATFORMS[self.platform], who, place, role_in, channel=channel
        )

    async def asks(self, said, channel=None, key=None):
        return await self.club.app.dispatcher.handle(self.request(channel, key), said)

    async def says(self, text):
        return (await self.asks(Typed(text))).message

    async def attaches(self, content, command="/admin import"):
        request = replace(self.request(), attached=upload(content))
        return (await self.club.app.dispatcher.handle(request, Typed(command))).message

    async def presses(self, label, on, key=None):
        [pressed] = [each.id for row in on.keys for each in row if each.label == label]
        channel, button = split_channel(pressed)
        return (await self.asks(Pressed(button), channel, key)).message

    async def balance(self):
        return (await self.says("/balance")).data["balance"]


class DirectClub(Club):
    """Any number of chats, with requests made straight to the dispatcher and no notice delivered."""

    async def connect(self):
        pass

    async def settle(self):
        await self.app.scheduler.fire_due(in_order=True)

    def member(self, name, chat="first", platform="discord", account=""):
        return Caller(self, name, platform, chat, account=account)

    def manager(self, chat="first", platform="discord"):
        return Caller(self, f"Mod of {chat}", platform, chat, Role.MANAGER)

    async def pairing(self, host, guest):
        """The guest's confirmation card."""
        return await guest.says(f"/admin pair {code_in(await host.says('/admin pair'))}")

    async def pair(self, host, guest):
        answer = await guest.presses("Confirm", await self.pairing(host, guest))
        await self.settle()
        return answer

    async def linking(self, first, second):
        """The last confirmation card, which is `first`'s."""
        issued = await first.says("/link")
        await second.presses("Confirm", await second.says(f"/link {code_in(issued)}"))
        return await first.presses("Continue", issued)

    async def link(self, first, second):
        answer = await first.presses("Confirm", await self.linking(first, second))
        await self.settle()
        return answer

    async def erase(self, caller):
        answer = await caller.presses("Confirm", await caller.says("/forgetme"))
        await self.settle()
        return answer

    def die_after(self, writes):
        """From then on nothing reaches the store. Returns a list that tells whether it came to that."""
        store, left, died = self.app.services.store, iter(range(writes)), []

        def mortal(write):
            async def guarded(job, **how):
                if next(left, None) is None:
                    died.append(job)
                    raise StorageDown("killed")
                return await write(job, **how)

            return guarded

        store.commit, store.run = mortal(store.commit), mortal(store.run)
        return died
