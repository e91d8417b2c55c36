"""A chat of a few players on either platform, who type commands and press buttons."""

from tests.bench.served.stand_ins import soon


class Chat:
    def __init__(self):
        self._old = set()

    def begin_game(self):
        """The cards that are there now are no longer looked at."""
        self._old = {id(each) for player in self.players for each in self.visible(player)}

    async def card(self, player, label):
        def newest():
            new = (each for each in reversed(self.visible(player)) if id(each) not in self._old)
            return next((each for each in new if label in each.buttons), None)

        return await soon(newest, f"{label} on {self.platform}")


class Guild(Chat):
    platform = "Discord"

    def __init__(self, stand_ins, size):
        super().__init__()
        guild = stand_ins.discord.guild("Games")
        self._room = guild.channel("games")
        self.players = [guild.member(f"Player{number}", manager=not number) for number in range(size)]
        self._answers = {player: [] for player in self.players}

    def visible(self, player):
        return self._answers[player] + self._room.messages

    async def gather(self):
        """Everyone gets a wallet, and the first player a menu."""
        for player in self.players[1:]:
            await self.says(player, "balance")
        self.menu = await self.says(self.players[0], "play")

    async def says(self, player, command, **options):
        answer = (await player.slash(self._room, command, **options)).message
        self._answers[player].append(answer)
        return answer

    async def presses(self, player, card, label):
        await player.press(card, label)


class Group(Chat):
    platform = "Telegram"

    def __init__(self, stand_ins, size):
        super().__init__()
        self._server, self._group = stand_ins.telegram, stand_ins.telegram.group("Games")
        self.players = [self._server.user(f"Player{number}") for number in range(size)]
        for player in self.players:
            self._group.add(player)

    def visible(self, player):
        return self._group.ephemerals.shown_to(player) + self._group.bot_messages

    async def gather(self):
        host, *guests = self.players
        host.say(self._group, "/play", openly=True)
        self.menu = await self.card(host, "Free race")
        for player in guests:
            await self.presses(player, self.menu, "Balance")

    async def says(self, player, command, **options):
        words = [f"/{command}", *(f"{name}:{value}" for name, value in options.items())]
        self._server.note(player.say(self._group, " ".join(words)))

    async def presses(self, player, card, label):
        press = player.press(card, label)
        self._server.note(press.update)
        await soon(lambda: press.answered, f"an answer to {label}")
