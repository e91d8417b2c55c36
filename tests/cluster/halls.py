"""Players who give chips and race rockets, and note what they were told of each move.

Every gift and every table has an amount of its own, by which it is found in the ledger and the chat.
"""

import asyncio
from dataclasses import dataclass
from enum import Enum
from itertools import count, cycle

from tests.fakes.discord.ids import shard_of

from .workers import PATIENCE_SECONDS

LOBBY_SECONDS = 10
SETTINGS = {"starting_chips": "1000000000", "give_wait": "0s", "lobby_expiry": f"{LOBBY_SECONDS}s"}
AMOUNTS = count(2)
JOINED = "Sealed: fuel"


class Told(Enum):
    DONE = "confirmed"
    NOT_DONE = "refused"
    TRY_AGAIN = "told to try again"
    NOTHING = "unanswered or in doubt"


@dataclass
class Attempt:
    reason: str  # As the ledger gives it.
    amount: int
    told: Told = Told.NOTHING


def understood(text, done):
    if done == JOINED and text.startswith(("🚀", "⌛")):  # The receipt, if the race is over by then.
        print(f"Joined a race that then ended: {text!r}")
        return Told.DONE
    if "may have gone through" in text:
        return Told.NOTHING
    if "can't reach my records" in text:
        return Told.TRY_AGAIN
    if done in text or text == "Done.":
        return Told.DONE
    print(f"Refused: {text!r}")
    return Told.NOT_DONE


class Hall:
    def __init__(self):
        self.attempts = []
        self._names = (f"Player{number}" for number in count())
        self._givers = cycle([self.newcomer() for _ in range(4)])

    async def give(self):
        giver, receiver, attempt = next(self._givers), next(self._givers), self._attempt("gift")
        next(self._givers)
        attempt.told = await self.command(giver, "give", "You gave", player=receiver, amount=attempt.amount)

    async def open_table(self):
        host, attempt = self.newcomer(), self._attempt("stake")
        attempt.told = await self.command(host, "rocket new", "is open", bid=attempt.amount)
        return host, attempt.amount

    async def race(self, *, launch):
        """A guest joins if the card comes in time. Unless the host launches, the lobby expires."""
        host, bid = await self.open_table()
        if card := await self._card(bid, "Safe"):
            attempt = self._attempt("stake", bid)
            attempt.told = await self.press(self.newcomer(), card, "Safe", JOINED)
            for label in ("Safe", "Launch") if launch else ():
                if card := await self._card(bid, label):
                    await self.press(host, card, label, "")

    async def _card(self, bid, label):
        """A lobby's card, once it has this button. Launch comes with the edit that shows the guest."""
        for _ in range(LOBBY_SECONDS * 5):
            for each in reversed(self.messages[-30:]):
                if label in each.buttons and f"Bid {bid:,} chips" in each.text:
                    return each
            await asyncio.sleep(0.2)
        return None

    def _attempt(self, reason, amount=None):
        self.attempts.append(Attempt(reason, amount or next(AMOUNTS)))
        return self.attempts[-1]


class DiscordHall(Hall):
    def __init__(self, server, worker):
        self.guild = server.guild("Games")
        self.chat, self.room, self.worker = str(self.guild.id), self.guild.channel("games"), worker
        self.shard = shard_of(self.guild.id, server.shards)
        super().__init__()

    @property
    def messages(self):
        return self.room.messages

    def newcomer(self):
        return self.guild.member(next(self._names))

    async def set_up(self):
        manager = self.guild.member("Mod", manager=True)
        for setting, value in SETTINGS.items():
            await manager.slash(self.room, "admin set", setting=setting, value=value)

    async def command(self, member, name, done, **options):
        options = {key: str(value) if isinstance(value, int) else value for key, value in options.items()}
        await self.worker.is_up.wait()
        return await self._told(member.slash(self.room, name, **options), done)

    async def press(self, member, card, label, done):
        await self.worker.is_up.wait()
        try:
            return await self._told(member.press(card, label), done)
        except ValueError:  # The card has lost its buttons in the meantime.
            return Told.NOT_DONE

    async def _told(self, interaction, done):
        """Discord never sends an interaction again, so one that dies with its worker is not answered."""
        tasks = [asyncio.create_task(each) for each in (interaction, self.worker.process.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return understood(tasks[0].result().message.text, done) if tasks[0].done() else Told.NOTHING
        finally:
            for task in tasks:
                task.cancel()


class TelegramHall(Hall):
    def __init__(self, server):
        self._server = server
        self.group = server.group("Games")
        self.chat = str(self.group.id)
        super().__init__()

    @property
    def messages(self):
        return self.group.bot_messages

    def newcomer(self):
        user = self._server.user(next(self._names))
        self.group.add(user)
        return user

    async def set_up(self):
        manager = self.newcomer()
        self.group.add(manager, admin=True)
        for setting, value in SETTINGS.items():
            await self.command(manager, "admin set", "", setting=setting, value=value)

    async def command(self, user, name, done, player=None, **options):
        """None of these can be refused, so Telegram's 200 confirms the move."""
        named = [player] if player else []
        words = [f"/{name}", *(each.first_name for each in named), *(f"{k}:{v}" for k, v in options.items())]
        await self._taken(user.say(self.group, " ".join(words), mentions=named))
        return Told.DONE

    async def press(self, user, card, label, done):
        press = user.press(card, label)
        await self._taken(press.update)
        for _ in range(10):  # The answer follows the 200, and dies with its worker.
            if not press.answered:
                await asyncio.sleep(0.1)
        return understood(press.text, done) if press.text else Told.NOTHING

    async def _taken(self, update):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while update in self._server.unconfirmed:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
