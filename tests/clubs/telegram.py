import asyncio
from copy import copy

from bots.platforms.telegram.connecting import make_bot
from bots.platforms.telegram.held import DOUBLE_TAP_SECONDS
from bots.platforms.telegram.poller import Poller
from tests.fakes.telegram import DROPS, SUPPORTS, TelegramServer

from .club import Club, Member, Seen


def seen(message):
    files = dict([message.document]) if message.document else {}
    pinged = set(map(str, message.pinged))
    is_private = message.chat.id > 0 or message.ephemeral_id is not None
    return Seen(message.text, message.buttons, message.photo, files, pinged, is_private, message)


class TelegramMember(Member):
    """Follows deep links and Show me buttons, and asks again for a dropped answer, as a player would."""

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
        def say():
            self.user.say(self.club.group, text, topic=self.topic, **details)

        answer = await self._answer(say)
        if self._lost_answer:
            self.club.clock.advance(DOUBLE_TAP_SECONDS)
            answer = await self._answer(say)
        return await self.presses("Show me", answer) if answer and answer.buttons == ["Show me"] else answer

    async def whispers(self, text):
        return await self._answer(lambda: self.user.say(self.user.private, text))

    async def presses(self, label, on=None):
        message = (on or self.sees_button(label)).source
        edits, presses = message.edits, []
        answer = await self._answer(lambda: presses.append(self.user.press(message, label)))
        [self.press] = presses
        assert self.press.answered
        if self._lost_answer:
            self.club.clock.advance(DOUBLE_TAP_SECONDS)
            return await self.presses(label, seen(message))
        if self.press.url:
            return await self.follows(self.press.url)
        if self.press.text and not (answer and answer.source.ephemeral_id):
            return Seen(self.press.text, private=True)
        return seen(message) if message.edits > edits and not (answer and answer.private) else answer

    async def follows(self, link):
        return await self._answer(lambda: self.user.open_link(link))

    async def types(self, **answers):
        text = " ".join(map(str, answers.values()))
        if prompts := [each for each in self.ephemerals() if each.source.force_reply]:
            return await self.says(text, reply_to=prompts[-1].source)
        assert self.user.private.bot_messages[-1].force_reply
        return await self.whispers(text)

    async def attaches(self, content, command="/admin import"):
        answer = await self._answer(lambda: self.user.send_file(self.club.group, "bank", content, command))
        # An answer to a message that all can see is behind a button, in the member's own language.
        return answer if answer.private else await self.presses(answer.buttons[0], answer)

    async def uploads(self, content):
        """Answer a form that asks for a file."""
        return await self._answer(lambda: self.user.send_file(self.user.private, "bank", content))

    def ephemerals(self):
        return list(map(seen, self.club.group.ephemerals.shown_to(self.user)))

    def direct_messages(self):
        return list(map(seen, self.user.private.bot_messages))

    def visible(self):
        return [*self.club.channel, *self.direct_messages(), *self.ephemerals()]

    async def _answer(self, act):
        club, calls = self.club, len(self.club.server.calls)
        before = self._messages()
        act()
        await club.poll()
        new = [each for each in self._messages() if each not in before]
        sent = (each.params.get("ephemeral_message_parameters", {}) for each in club.server.calls[calls:])
        self._lost_answer = club.ephemeral == DROPS and any(
            each.get("receiver_user_id") == self.user.id for each in sent
        )
        await club.settle()
        return seen(new[0]) if new else None

    def _messages(self):
        group = self.club.group
        return [*group.ephemerals.shown_to(self.user), *self.user.private.bot_messages, *group.bot_messages]


class TelegramClub(Club):
    server = None

    def __init__(self, *args, ephemeral=SUPPORTS, **details):
        super().__init__(*args, **details)
        self.ephemeral = ephemeral

    async def connect(self):
        if self.server is None:
            server = TelegramServer(now=self.clock.now, ephemeral=self.ephemeral)
            self.server = await self._world.enter_async_context(server)
            self.group = self.server.group("Games")
            self.people = 0
        self.poller = Poller(self.app, make_bot(self.server.token, self.server.base_url))
        await self.poller.connect()
        if not self.server.menus:
            await self.poller.set_menus()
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
