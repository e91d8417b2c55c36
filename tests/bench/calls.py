"""What each game and a 32-player round cost, when every notice is delivered before the next move."""

import asyncio
from collections import Counter

from tests.bench.report import Row
from tests.bench.stores import fresh_stores
from tests.bots.features.tournaments.test_cups import cup, open_tables
from tests.clubs import DiscordClub, TelegramClub


async def race(club):
    host, *guests = club.members("Ana", "Ben", "Cy", "Dee")
    await host.opens("/rocket new")
    for player in (*guests, host):
        await player.presses("Safe", club.card())


async def showdown(club):
    ana, ben = players = club.members("Ana", "Ben")
    match = await ana.opens("/showdown new turns:10")
    await ben.presses("Join")
    for _ in range(10):
        for player in players:
            await club.wait(5)  # With no pause, a Telegram group's budget would make the players look slow.
            await player.presses("Pass", club.card(match))


async def duel(club):
    ana, ben = players = club.members("Ana", "Ben")
    await ana.opens("/shootout duel")
    await ben.presses("Accept")
    for _ in range(3):
        for player in players:
            for line in ("/shootout kick curler-left", "/shootout keep read"):
                await getattr(player, "whispers", player.says)(line)


async def pot(club):
    ana, ben = club.members("Ana", "Ben")
    await ana.opens("/shootout new pot:100 fee:5")
    await ben.presses("Join for 5")
    for line in ("/shootout kick curler-left", "/shootout keep read") * 3:
        await getattr(ben, "whispers", ben.says)(line)


async def round_of_32(club):
    mod, players = club.manager(), {}
    await mod.says("/tournament new game:rocket format:swiss rounds:1")
    for player in club.members(*(f"Player{number}" for number in range(32))):
        await getattr(player, "whispers", player.says)("/help")
        await player.presses("Join", club.said("Seeding commitment")[-1])
        players[(await cup(club))["entrants"][-1]["addr"]] = player
    club.counted.clear()
    await mod.says("/tournament start")
    for table in open_tables(await cup(club)):
        for addr in table["players"]:
            await getattr(players[addr], "whispers", players[addr].says)("/rocket load 60 30")


def counting(club):
    """Counts what the announcer asks of the sender. Private answers to commands are not notices."""
    club.counted, announcer = Counter(), club.app.announcer
    [(platform, sender)] = announcer._senders.items()

    class Counted:
        def __getattr__(self, name):
            return getattr(sender, name)

        async def send(self, place, message, nonce):
            return await self._count("messages", place, message, sender.send(place, message, nonce))

        async def edit(self, place, message_id, message, **how):
            return await self._count("edits", place, message, sender.edit(place, message_id, message, **how))

        async def remove(self, place, message_id):
            club.counted["deletions"] += 1
            await sender.remove(place, message_id)

        async def _count(self, kind, place, message, request):
            result = await request
            is_home = not place.is_private and place.room == (
                str(club.room.id) if platform == "discord" else ""
            )
            club.counted[kind if is_home else f"{kind} in threads or private chats"] += 1
            club.counted["with a picture"] += bool(message.picture)
            return result

    announcer.add(Counted())


async def count_calls(kind, settings, play, chatter):
    async with kind(settings.model_copy(update={"request_limit": 0})) as club:
        await club.manager().says(f"/admin set chatter {chatter}")
        counting(club)
        await play(club)
        order = sorted(club.counted, key=lambda name: ("picture" in name, " " in name, "edits" in name))
        return ", ".join(f"{club.counted[name]} {name}" for name in order)


def measure():
    plays = {
        "A race of four": race,
        "A showdown of two, ten turns": showdown,
        "Three rounds of a duel": duel,
        "Six kicks at a pot": pot,
        "A Swiss round of 32, in races": round_of_32,
    }
    with fresh_stores("sqlite") as fresh:
        return [
            Row(f"{name}, on {platform}, {chatter}", asyncio.run(count_calls(kind, fresh(), play, chatter)))
            for name, play in plays.items()
            for platform, kind in (("Discord", DiscordClub), ("Telegram", TelegramClub))
            for chatter in ("normal", "full")
        ]
