"""A community on a loopback server: its people act by command and button, whatever the hall's language."""

import asyncio

from tests.fakes.discord.components import BUTTON, of_type


class Venue:
    """`act` returns once the bot has dealt with the request. The first person manages the chat."""

    def __init__(self, server, act, size):
        self.server = server
        self._act = act
        self.people = {f"P{number}": self._person(f"P{number}", number == 0) for number in range(size)}

    def button(self, command, match):
        """The newest button for a command on a match or cup: its message and its label."""
        for message in reversed(self.messages):
            for label, pressed in self._buttons(message):
                if pressed.startswith(command.replace(" ", ".")) and match in pressed.split("|"):
                    return message, label
        return None

    def said(self, words):
        return [message for message in self.messages if words in self.text(message)]

    def pinged(self):
        return {name for name, who in self.people.items() for each in self.messages if who.id in each.pinged}


class DiscordVenue(Venue):
    platform = "discord"

    def __init__(self, server, act, size=4):
        self.guild = server.guild("Games")
        self.room = self.guild.channel("games")
        self.chat = str(self.guild.id)
        super().__init__(server, act, size)

    @property
    def messages(self):
        rooms = (self.room, *self.room.threads)
        return sorted((each for room in rooms for each in room.messages), key=lambda each: each.id)

    @property
    def pictures(self):
        return [each.files["picture.png"] for each in self.messages if "picture.png" in each.files]

    def text(self, message):
        return message.text.replace("\\", "").replace("**", "").replace("`", "")

    async def say(self, name, command, **options):
        return await self._act(self.people[name].slash(self.room, command, **options))

    whisper = say

    async def press(self, name, message, label):
        return await self._act(self.people[name].press(message, label))

    def _person(self, name, is_manager):
        return self.guild.member(name, manager=is_manager)

    def _buttons(self, message):
        return [(each["label"], each["custom_id"]) for each in of_type(BUTTON, message.components)]


class TelegramVenue(Venue):
    platform = "telegram"

    def __init__(self, server, act, size=4):
        self.group = server.group("Games")
        self.chat = str(self.group.id)
        super().__init__(server, act, size)

    @property
    def messages(self):
        return self.group.bot_messages

    @property
    def pictures(self):
        return [each.photo for each in self.messages if each.photo]

    def text(self, message):
        return message.text

    async def say(self, name, command, **options):
        await self._send(self.people[name].say(self.group, _typed(command, options)))

    async def whisper(self, name, command, **options):
        user = self.people[name]
        await self._send(user.say(user.private, _typed(command, options)))

    async def press(self, name, message, label):
        press = self.people[name].press(message, label)
        await self._send(press.update)
        return press

    async def _send(self, update):
        async def confirmed():
            while update in self.server.unconfirmed:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

        await self._act(confirmed())

    def _person(self, name, is_manager):
        user = self.server.user(name)
        user.private.started = True
        self.group.add(user, admin=is_manager)
        return user

    def _buttons(self, message):
        return [(each["text"], each.get("callback_data", "")) for row in message.keyboard for each in row]


def _typed(command, options):
    return " ".join([f"/{command}", *(f"{name}:{value}" for name, value in options.items())])
