"""Discord against Telegram in one arena, through both real adapters, with both platforms' limits enforced.

`make cups` runs it with 64 players for half an hour of the clock.
"""

import asyncio
import random
import re
import statistics
from dataclasses import dataclass, field

from tests.bots.features.tournaments.test_cups import cup
from tests.bots.features.tournaments.test_seasons import IS_FULL_SIZE

from .clubs import DiscordLoopback, TelegramLoopback

EACH_SIDE, MINUTES = (32, 30) if IS_FULL_SIZE else (3, 5)
THINKING_SECONDS = (5, 25) if IS_FULL_SIZE else (35, 55)


class Guild(DiscordLoopback):
    size = EACH_SIDE


class Group(TelegramLoopback):
    size = EACH_SIDE


@dataclass
class Pilot:
    """Someone who watches their private chat, and loads a while after a table arrives there."""

    person: object
    on_discord: bool
    free_since: float | None = None
    seen: int = 0
    card: object = None
    loads_at: float = 0
    waits: list = field(default_factory=list)

    def look(self, now, draws):
        inbox = self.person.private.messages if self.on_discord else self.person.private.bot_messages
        for message in inbox[self.seen :]:
            if "Commitment" in message.text and "Safe" in str(
                message.components if self.on_discord else message.buttons
            ):
                self.card, self.loads_at = message, now + draws.uniform(*THINKING_SECONDS)
                self.waits += [now - self.free_since] if self.free_since else []
                self.free_since = None
        self.seen = len(inbox)


def let_requests_land(clock, server):
    """A sleep moves this clock at once, which would make requests that are on their way look seconds late."""

    async def sleep(seconds):
        until, calls = clock.now() + seconds, None
        while calls != len(server.calls):
            calls = len(server.calls)
            await asyncio.sleep(0.1)
        clock.advance(until - clock.now())

    clock.sleep = sleep


async def pair(guild, group):
    answer = await guild.venue.say("P0", "admin pair")
    code = re.search(r"[A-Z2-9]{5}-[A-Z2-9]{5}", guild.venue.text(answer.message))[0]
    await group.venue.say("P0", "admin pair", code=code)
    manager = group.venue.people["P0"]
    await group.venue.press("P0", group.venue.group.ephemerals.shown_to(manager)[-1], "Confirm")


async def test_a_team_arena_keeps_within_both_platforms_limits_and_seats_the_free_at_once(settings):
    async with Guild(settings) as guild:
        group, clock, draws = await guild.neighbour(Group), guild.clock, random.Random(1)
        let_requests_land(clock, guild.server)
        await pair(guild, group)
        terms = {"game": "rocket", "format": "arena", "teams": "chats", "fee": "10", "lasts": f"{MINUTES}m"}
        await guild.venue.say("P0", "tournament new", **terms)
        name, pilots = (await cup(guild))["id"], {}
        for club in (guild, group):
            for who, person in club.venue.people.items():
                await club.venue.press(who, *club.venue.button("tournament join", name))
                pilots[(await cup(guild))["entrants"][-1]["addr"]] = Pilot(person, club is guild)

        def note_ends(change):
            for write in change.writes:
                if write.stored.ref.kind == "match":
                    seating = guild.app.services.codec.snapshot(write.stored).state.seating
                    for player in seating.people if seating.is_over else ():
                        pilots[player].free_since = clock.now()

        guild.app.services.engine.on_commit.append(note_ends)
        before = [{each.id for each in club.venue.messages} for club in (guild, group)]
        await guild.venue.say("P0", "tournament start")
        while (view := await cup(guild))["phase"] == "running":
            for pilot in pilots.values():
                pilot.look(clock.now(), draws)
                if pilot.card and pilot.loads_at <= clock.now():
                    card, pilot.card = pilot.card, None
                    await pilot.person.press(card, "Safe") if pilot.on_discord else pilot.person.press(
                        card, "Safe"
                    )
            if group.server.unconfirmed:
                await group.poll()
            await guild.app.settle()
            assert guild.server.violations + group.server.violations == []
            clock.advance(1)
        await guild.settle()

        waits = sorted(wait for pilot in pilots.values() for wait in pilot.waits)
        missed = sum(row["form"].count("M") for row in view["standings"])
        print(
            f"{view['tablesOpened']} tables, {missed} missed; of {len(waits)} waits the median was"
            f" {statistics.median(waits):.1f} s, 95% were within {waits[len(waits) * 95 // 100]:.1f} s,"
            f" and the longest was {waits[-1]:.1f} s"
        )
        assert (statistics.median(waits) < 10, missed) == (True, 0)
        assert min(row["played"] for row in view["standings"]) >= MINUTES * 60 // 100
        assert {side["platform"]: len(side["players"]) for side in view["sides"]} == {
            "discord": EACH_SIDE,
            "telegram": EACH_SIDE,
        }
        assert sum(row["prize"] for row in view["standings"]) == 20 * EACH_SIDE
        assert guild.venue.room.threads == []
        for club, old in zip((guild, group), before, strict=True):
            new = [club.venue.text(each) for each in club.venue.messages if each.id not in old]
            assert len(new) <= 4 and any("Won by" in text for text in new), new
