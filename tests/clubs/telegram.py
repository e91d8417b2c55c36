import asyncio
from copy import copy

from bots.platforms.telegram.connecting import make_bot
from bots.platforms.telegram.poller import Poller
from tests.fakes.telegram import TelegramServer

from .club import Club, Member, Seen


def seen(message):
    files = dict([message.document]) if message.document else {}
    pinged = set(map(str, message.pinged))
    return Seen(message.text, message.buttons, message.photo, files, pinged, message.chat.id > 0, message)


class TelegramMember(Member):
    """Follows deep links and Show me buttons, as a player would."""

    def __init__(self, club, name, admin=False):
        super().__init__(club, name)
        club.people += 1
        self.user = club.server.user(name, username=f"handle{club.people}")
        self.account, self.mention = str(self.user.id), f"@handle{club.people}"
        self.topic = None
        club.group.add(self.user, admin=admin)

    def visiting(self, club):
        """The same account, as a member of another group."""
        club.group.add(self.user)
        visitor = copy(self)
        visitor.club = club
        return visitor

    async def says(self, text, **details):
        answer = await self._answer(lambda: self.user.say(self.club.group, text, topic=self.topic, **details))
        return await self.presses("Show me", answer) if answer and answer.buttons == ["Show me"] else answer

    async def whispers(self, text):
        return await self._answer(lambda: self.user.say(self.user.private, text))

    async def presses(self, label, on=None):
        message = (on or self.sees_button(label)).source
        edits, presses = message.edits, []
        answer = await self._answer(lambda: presses.append(self.user.press(message, label)))
        [self.press] = presses
        assert self.press.answered
        if self.press.url:
            return await self.follows(self.press.url)
        if self.press.text:
            return Seen(self.press.text, private=True)
        return seen(message) if message.edits > edits and not (answer and answer.private) else answer

    async def follows(self, link):
        return await self._answer(lambda: self.user.open_link(link))

    async def types(self, **answers):
        assert self.user.private.bot_messages[-1].force_reply
        return await self.whispers(" ".join(map(str, answers.values())))

    def direct_messages(self):
        return list(map(seen, self.user.private.bot_messages))

    def visible(self):
        return [*self.club.channel, *self.direct_messages()]

    async def _answer(self, act):
        chats = (self.user.private, self.club.group)
        before = [list(chat.bot_messages) for chat in chats]
        act()
        await self.club.poll()
        new = [
            each
            for chat, old in zip(chats, before, strict=True)
            for each in chat.bot_messages
            if each not in old
        ]
        await self.club.settle()
        return seen(new[0]) if new else None


class TelegramClub(Club):
    server = None

    async def connect(self):
        if self.server is None:
            self.server = await self._world.enter_async_context(TelegramServer(now=self.clock.now))
            self.group = self.server.group("Games")
            self.people = 0
        self.poller = Poller(self.app, make_bot(self.server.token, self.server.base_url))
        await self.poller.connect()
        self._running.push_async_callback(self.poller.close)
        await self.poll()

    async def poll(self):
        handled = await self.poller.poll(0)
        await asyncio.gather(*self.poller.updates.answering)
        return handled

    def another_group(self):
        """Until a restart."""
        other = copy(self)
        other.group, other.people = self.server.group("Another"), self.people + 100
        return other

    def check_platform(self):
        assert self.server.violations == []

    def member(self, name):
        return TelegramMember(self, name)

    def speak(self, member, language):
        member.user.language_code = language

    def manager(self):
        return TelegramMember(self, "Mod", admin=True)

    @property
    def channel(self):
        return list(map(seen, self.group.bot_messages))

    def news(self, words):
        return [each for each in self.said(words) if not each.source.edits]

    async def delete(self, message):
        self.group.delete(message.source)

    async def chatter(self, member, count):
        for _ in range(count):
            member.user.say(self.group, "chatter")

    def close_dms(self, member):
        member.user.block()

    def shut_out_bot(self):
        self.group.kick_bot()
