from bots.dispatch.requests import Pressed, Request, Role, person
from bots.platforms.console.screen import CONSOLE
from bots.platforms.console.session import CHANNEL, Session

from .club import START, Club, Member, Seen


class Recorder:
    def __init__(self):
        self.printed = []

    def begin(self, number, line):
        pass

    def show(self, printed):
        self.printed.append(printed)

    def done(self):
        pass


def seen(printed):
    message = printed.message
    return Seen(
        message.text,
        [key.label for row in message.keys for key in row],
        message.picture,
        message.files,
        set(message.mentions),
        printed.to is not None,
        printed,
        message.refusal,
        message.data,
    )


class ConsoleMember(Member):
    @property
    def account(self):
        return self.name.casefold()

    @property
    def mention(self):
        return f"@{self.name}"

    async def says(self, text):
        return await self.club.line(f"{self.name}: {text}")

    async def presses(self, label, on=None):
        return await self.says(f"press {label}")

    async def types(self, **answers):
        return await self.says(" ".join(map(str, answers.values())))

    async def attaches(self, content, command="/admin import"):
        path = self.club.settings.folder / "old bank"
        path.write_bytes(content)
        return await self.says(f"{command} file:{path}")

    def direct_messages(self):
        return [seen(each) for each in self.club.recorder.printed if each.to == self.account]

    def visible(self):
        return [
            seen(each) for each in self.club.recorder.printed if each.to in (None, self.name, self.account)
        ]


class ConsoleClub(Club):
    def __init__(self, settings, start=START):
        super().__init__(settings, start)
        self.recorder = Recorder()

    async def connect(self):
        self.session = await Session.open(
            self.app, self.clock, self.recorder, self.settings.folder, self.clock.now(), None
        )

    def member(self, name):
        return ConsoleMember(self, name)

    def manager(self):
        return self.member("admin")

    async def line(self, line):
        """The first message that a line brings, which is its answer."""
        before = len(self.recorder.printed)
        await self.session.line(line)
        return next(map(seen, self.recorder.printed[before:]), None)

    def ask(self, name, said, key):
        """One request straight to the dispatcher, so that many can be in flight together."""

        async def role_in(place):
            return Role.MEMBER

        return self.app.dispatcher.handle(
            Request(key, CONSOLE, person("console", name, name, name), CHANNEL, role_in), said
        )

    def button(self, name, label):
        return Pressed(self.session.screen.find(name, label)[1].id)

    async def settle(self):
        await super().settle()
        await self.session.save()

    @property
    def channel(self):
        return [seen(each) for each in self.recorder.printed if each.to is None]

    def news(self, words):
        return [each for each in self.said(words) if not each.source.is_edit]
