"""What Discord may refuse or ration, and the plainer way in which play then goes on."""

import asyncio

import pytest

from bots.dispatch.sending import RetryLater
from bots.platforms.discord.identifying import BURST, SECONDS_EACH
from bots.presentation.messages import say
from bots.presentation.text import Words, msg
from core.store.directory import Place
from tests.clubs.club import DAY, HOUR, MINUTE
from tests.fakes.discord.permissions import ATTACH, CREATE_THREADS, EMBED, SEND_IN_THREADS
from tests.waiting import eventually

from .clubs import DiscordLoopback

MESSAGES = "/channels/*/messages"


def logged(caplog, words):
    return [record for record in caplog.records if words in record.getMessage()]


async def test_an_entry_point_command_is_kept_when_the_commands_are_replaced(settings):
    club = DiscordLoopback(settings)
    await club.prepare()
    club.server.enable_activities()
    async with club:
        assert {"launch", "play"} <= {each["name"] for each in club.server.commands}


async def test_when_the_commands_are_refused_the_old_ones_work_and_a_later_start_clears_the_problem(dc):
    dc.server.fail("PUT", "/applications/*/commands", 400, 50035)
    await dc.restart()
    await eventually(lambda: any(call.status == 400 for call in dc.server.calls))
    assert "1,000" in (await dc.venue.say("P1", "balance")).message.text
    assert await dc.problems() == {"commands"}

    dc.server.synced = False
    await dc.restart()
    await dc.venue.say("P1", "balance")
    assert await dc.problems() == set()


async def test_a_command_that_only_an_earlier_release_had_gets_an_answer(dc):
    dc.server.commands.append({"id": "1", "name": "retired", "description": "Gone"})
    assert "/play" in (await dc.venue.say("P1", "retired")).message.text


@pytest.mark.parametrize("is_known", [True, False], ids=["told by the gateway", "learnt by refusal"])
@pytest.mark.parametrize(
    ("denied", "problems"), [(EMBED, {"embeds"}), (ATTACH, {"files"}), (EMBED | ATTACH, {"embeds", "files"})]
)
async def test_a_channel_that_lacks_a_permission_gets_whole_cards(dc, caplog, denied, problems, is_known):
    venue = dc.venue
    venue.room.denied = denied
    if is_known:
        await dc.server.reconnect(venue.guild)
    match = await dc.players.open_match("showdown")
    await venue.say("P0", "showdown plan", plan="pass")
    await venue.say("P1", "showdown plan", plan="pass")

    assert venue.said("turn 2 of")
    assert all(match in message.text for message in venue.messages)
    assert bool(venue.pictures) == (not denied & ATTACH)
    assert (await dc.problems(), len(logged(caplog, "Give the bot"))) == (problems, len(problems))
    assert sum(call.status == 403 for call in dc.server.calls) <= (0 if is_known else 4)


async def test_a_card_stays_current_when_embed_links_is_taken_away_and_given_back(dc):
    venue = dc.venue
    await venue.say("P0", "rocket new")
    [card] = venue.messages
    venue.room.denied = EMBED
    await venue.say("P1", "rocket join", fuel=60, payload=30)
    assert ("P1" in card.content, card.embeds, await dc.problems()) == (True, [], {"embeds"})

    venue.room.denied = 0
    await dc.wait(HOUR)
    await venue.say("P2", "rocket join", fuel=60, payload=30)
    assert ("P2" in card.embeds[0]["description"], await dc.problems()) == (True, set())


async def test_every_table_gets_its_thread_at_once_while_the_ration_lasts_and_the_rest_do_not_wait(settings):
    club = DiscordLoopback(settings)
    club.size = 10
    async with club:
        club.server.rates.threads_allowed, began = 3, club.clock.now()
        await club.players.open_cup()
        await club.players.play_out()
        assert (len(club.venue.room.threads), await club.problems()) == (3, {"one_thread"})
        assert club.clock.now() - began < 2 * MINUTE


@pytest.mark.parametrize("denied", [CREATE_THREADS, SEND_IN_THREADS])
async def test_without_the_right_to_threads_tables_are_played_in_the_channel(dc, denied):
    dc.venue.room.denied = denied
    await dc.players.open_cup()
    assert sum("The race is" in each.text for each in dc.venue.room.messages) == 2
    assert await dc.problems() == {"threads"}


@pytest.mark.parametrize(
    "closing", [lambda thread: thread.vanish(), lambda thread: setattr(thread, "locked", True)]
)
async def test_a_table_whose_thread_closes_goes_on_in_the_channel(dc, closing):
    await dc.players.open_cup()
    for thread in dc.venue.room.threads:
        closing(thread)
    await dc.players.play_out()
    assert (
        sum(
            "1. " in dc.venue.text(each) and "(fuel" in each.text and "Commitment" not in each.text
            for each in dc.venue.room.messages
        )
        == 2
    )


async def test_a_role_that_cannot_be_mentioned_is_reported(dc):
    await dc.venue.say("P0", "admin set", setting="cup_role", value="77")
    await dc.venue.say("P0", "tournament new", game="rocket")
    assert await dc.problems() == {"role_mention"}
    dc.venue.guild.mentionable_roles.add("77")
    await dc.venue.say("P0", "tournament new", game="rocket")
    assert await dc.problems() == set()


async def test_a_global_limit_pauses_every_route_and_a_cancelled_send_shuts_none(dc):
    sender, note = dc.app.announcer._senders["discord"], say(msg("Play"), Words())
    here, there = (Place("discord", dc.venue.chat, str(dc.venue.guild.channel(name).id)) for name in "ab")
    dc.server.fail("POST", MESSAGES, 429, 0, retry_after=20, is_global=True)
    sending = asyncio.create_task(sender.send(here, note, "1"))
    await eventually(lambda: dc.server.calls[-1].status == 429, pause=0.001)
    await asyncio.wait([sending], timeout=0.5)
    sending.cancel()
    await asyncio.gather(sending, return_exceptions=True)
    with pytest.raises(RetryLater):
        await sender.send(there, note, "2")
    dc.clock.advance(20)
    assert await asyncio.wait_for(sender.send(there, note, "2"), 30)


async def test_a_worker_that_takes_over_a_channel_knows_that_its_limit_is_used_up(server_settings):
    async with DiscordLoopback(server_settings) as dc:
        await dc.settle()
        dc.server.limit_rates(dc.clock.now)
        for number in range(6):
            await dc.venue.people[f"P{number % 2}"].slash(dc.venue.room, "showdown new")
            await dc.app.settle()
            dc.client.http._buckets.clear()  # All that this worker alone knew.
        assert len(dc.venue.room.messages) == 5
        await dc.settle()
        assert len(dc.venue.room.messages) == 6
        assert [call for call in dc.server.calls if call.status == 429] == []


async def test_a_limit_on_one_channel_holds_up_no_other(dc):
    other = dc.venue.guild.channel("other")
    dc.server.fail("POST", f"/channels/{dc.venue.room.id}/messages", 429, 0, retry_after=25)
    await dc.venue.people["P0"].slash(dc.venue.room, "rocket new")
    await dc.venue.people["P1"].slash(other, "rocket new")
    await dc.app.settle()
    assert (len(dc.venue.room.messages), len(other.messages)) == (0, 1)
    await dc.settle()
    assert len(dc.venue.room.messages) == 1


@pytest.mark.parametrize("status", [503, None], ids=["an error", "no answer"])
@pytest.mark.parametrize("gifts", [1, 5], ids=["alone", "in a digest"])
async def test_news_that_arrived_unanswered_is_not_repeated_even_once_its_nonce_is_forgotten(
    dc, status, gifts
):
    venue = dc.venue
    for amount in range(1, gifts + 1):
        await venue.people["P0"].slash(venue.room, "admin grant", player=venue.people["P1"], amount=amount)
    dc.server.fail("POST", MESSAGES, status, 0, after=True)
    await dc.app.settle()
    venue.room.forget_nonces()
    await dc.settle()
    assert (len(venue.messages), venue.messages[0].text.count("granted")) == (1, gifts)


@pytest.mark.parametrize("denied", [0, EMBED])
async def test_a_call_to_120_entrants_notifies_each(settings, denied):
    club = DiscordLoopback(settings)
    club.size = 120
    async with club:
        venue = club.venue
        venue.room.denied = denied
        await venue.say("P0", "tournament new", game="rocket", size=128, start="in 2h")
        for person in venue.people.values():
            await person.slash(venue.room, "tournament join")
        await club.wait(HOUR + MINUTE)
        assert venue.pinged() == set(venue.people)


async def test_a_bot_that_restarts_for_ever_stays_within_a_days_identifies(dc):
    began = dc.clock.now()
    for _ in range(BURST + 3):
        await dc.restart(away=1)
    pace = (dc.clock.now() - began) / (dc.server.identifies - BURST)
    assert (SECONDS_EACH - 5 <= pace <= SECONDS_EACH + 5, BURST + DAY / pace < 800) == (True, True)
    assert await dc.problems() == {"identifies"}


async def test_sessions_that_discord_keeps_ending_are_rationed_too(dc, monkeypatch):
    monkeypatch.setattr("discord.backoff.ExponentialBackoff.delay", lambda self: 0)
    began = dc.clock.now()
    for count in range(2, BURST + 3):
        await dc.server.disconnect(resumable=False)
        await eventually(lambda count=count: dc.server.identifies == count)
        await dc.server.connected()
    assert dc.clock.now() - began >= 2 * SECONDS_EACH - 5


async def test_the_last_of_discords_own_count_is_left_alone(dc):
    dc.server.identifies, began = 960, dc.clock.now()
    await dc.restart()
    assert dc.clock.now() - began >= DAY


async def test_a_plain_card_that_arrived_unanswered_is_brought_up_to_date(dc):
    venue, dc.venue.room.denied = dc.venue, EMBED
    await dc.server.reconnect(venue.guild)
    await venue.people["P0"].slash(venue.room, "rocket new")
    dc.server.fail("POST", MESSAGES, 503, 0, after=True)
    await dc.app.settle()
    await venue.say("P1", "rocket join", fuel=60, payload=30)
    assert "P1" in venue.messages[0].content


async def test_news_that_failed_is_not_taken_for_earlier_news_with_the_same_words(dc):
    await dc.venue.say("P0", "admin grant", player=dc.venue.people["P1"], amount=5)
    dc.server.fail("POST", MESSAGES, 503, 0)
    await dc.venue.say("P0", "admin grant", player=dc.venue.people["P1"], amount=5)
    assert len(dc.venue.said("granted")) == 2


async def test_a_brief_limit_costs_no_table_its_thread(dc):
    dc.server.fail("POST", "/channels/*/threads", 429, 0, retry_after=0.3)
    await dc.players.open_cup()
    assert len(dc.venue.room.threads) == 2
