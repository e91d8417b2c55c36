"""What Telegram may refuse or leave unanswered, and the plainer way in which play then goes on."""

import asyncio
import json
from dataclasses import replace

import pytest

from bots.dispatch.commands import Commands
from bots.platforms.telegram import sender
from bots.platforms.telegram.markup import html, length
from bots.platforms.telegram.menus import menu
from bots.presentation.locales import languages
from bots.presentation.messages import Message
from bots.presentation.text import Span
from tests.clubs.club import HOUR, MINUTE
from tests.waiting import eventually

from .clubs import TelegramLoopback


def size(entries):
    return len(json.dumps(entries, ensure_ascii=False).encode())


async def test_each_menu_is_short_and_has_all_that_is_meant_for_it(tg):
    await tg.poller.set_menus()
    ours = [each for each in tg.app.services[Commands] if each.in_menu and each.group != "dice"]
    for language in languages():
        assert len(menu(ours, language)) == len(ours) + len({each.group for each in ours} - {""})
    assert (len(tg.server.menus), max(map(size, tg.server.menus.values())) < 5500) == (6, True)
    players, admins = (
        {each["command"] for each in tg.server.menus[scope, ""]}
        for scope in ("default", "all_chat_administrators")
    )
    assert {"play", "rocket_new", "forgetme"} <= players < admins
    assert "admin_grant" in admins - players


async def test_added_games_cannot_push_a_menu_over_the_limit(tg):
    ours = [each for each in tg.app.services[Commands] if each.in_menu]
    added = [replace(ours[0], name=f"game{number} new") for number in range(60)]
    entries = [each.to_dict() for each in menu([*ours, *added], "ru")]
    assert (size(entries) < 5500, {"play", "admin_set"} <= {each["command"] for each in entries}) == (
        True,
        True,
    )


async def test_a_refused_menu_is_cut_down_and_stops_neither_the_others_nor_play(tg):
    tg.server.fail("setMyCommands", 400, "Bad Request: BOT_COMMANDS_TOO_MUCH")
    setting = asyncio.create_task(tg.poller.set_menus())
    await eventually(lambda: len(tg.server.menus) == 6)
    await tg.venue.say("P0", "rocket new")
    assert [each["command"] for each in tg.server.menus["default", ""]] == ["play", "help"]
    assert (len(tg.venue.messages), await tg.problems()) == (1, {"menu"})
    setting.cancel()


async def test_a_call_notifies_everyone_though_the_bot_restarts_half_way(settings):
    club = TelegramLoopback(settings)
    club.size = 23
    async with club:
        venue = club.venue
        await venue.say("P0", "tournament new", game="rocket", start="in 2h")
        for name in venue.people:
            await venue.say(name, "tournament join")
        [cup] = await club.players.views("cups")
        club.clock.advance(cup["startAt"] - HOUR - club.clock.now())
        await club.app.settle()
        assert 0 < len(venue.pinged()) < 23
        await club.restart()
        assert venue.pinged() == set(venue.people)
        assert sum(len(each.pinged) for each in venue.messages) == 23


def test_a_caption_that_is_cut_short_keeps_its_mentions():
    lines = [[Span("x" * 600)], [Span("y" * 600)], [Span("Ana", "mention", "7"), Span("Ana", "mention", "7")]]
    cut = html(Message(lines), 1024)
    assert (cut.count("tg://user?id=7"), "y" in cut, length(cut) < 1024) == (1, False, True)


@pytest.mark.parametrize("refusal", [None, "CHAT_SEND_PHOTOS_FORBIDDEN", "CHAT_SEND_MEDIA_FORBIDDEN"])
@pytest.mark.full_chatter
async def test_a_group_that_forbids_photos_follows_a_whole_fight_in_words(tg, caplog, refusal):
    venue = tg.venue
    venue.group.permissions["can_send_photos"] = bool(refusal)
    for method in ("sendPhoto", "editMessageMedia") if refusal else ():
        tg.server.fail(method, 400, f"Bad Request: {refusal}", chat=venue.group, times=None)
    match = await tg.players.open_match("showdown")
    for turn in (2, 3):
        for name in ("P0", "P1"):
            await venue.whisper(name, "showdown plan", plan="pass")
        [card] = [each for each in venue.said(match) if "Surrender" in each.buttons]
        assert f"turn {turn} of" in card.text
    assert (venue.pictures, await tg.problems()) == ([], {"pictures"})
    assert (
        caplog.text.count("Let the bot send photos"),
        sum(call.status == 400 for call in tg.server.calls),
    ) == (1, 1)


async def test_a_card_whose_picture_can_no_longer_change_is_replaced_by_words(tg):
    venue = tg.venue
    match = await tg.players.open_match("showdown")
    venue.group.permissions["can_send_photos"] = False
    await venue.whisper("P0", "showdown plan", plan="pass")
    [card] = [each for each in venue.said(match) if "Surrender" in each.buttons]
    assert card.photo is None

    venue.group.permissions["can_send_photos"] = True
    await tg.wait(10 * MINUTE)
    await venue.whisper("P1", "showdown plan", plan="pass")
    assert (card.photo is not None, await tg.problems()) == (True, set())


async def test_a_file_that_the_group_forbids_is_missed_aloud(tg):
    await tg.players.open_match("rocket")
    await tg.players.play_out()
    tg.venue.group.permissions["can_send_documents"] = False
    await tg.venue.say("P0", "verify")
    assert ("could not attach the file" in tg.venue.messages[-1].text, await tg.problems()) == (
        True,
        {"files"},
    )


async def test_a_refused_mention_leaves_the_name(tg):
    await tg.venue.say("P1", "balance")
    tg.server.fail("sendMessage", 400, "Bad Request: ENTITY_MENTION_USER_INVALID", chat=tg.venue.group)
    await tg.venue.say("P0", "admin grant", player="P1", amount=5)
    assert (len(tg.venue.said("P0 granted P1")), await tg.problems()) == (1, {"content"})


async def test_a_secret_that_the_bot_may_not_delete_is_reported(tg):
    await tg.venue.say("P0", "rocket_join", fuel=60, payload=30)
    assert await tg.problems() == {"deletion"}


@pytest.mark.parametrize("how", ["too slow", "dropped", "gateway"])
async def test_a_message_that_arrived_unanswered_is_not_sent_again(tg, monkeypatch, how):
    await tg.venue.say("P1", "balance")
    if how == "too slow":
        monkeypatch.setattr(sender, "ANSWER_SECONDS", 0.5)
        tg.server.hold("sendMessage", tg.venue.group)
    else:
        status = 504 if how == "gateway" else None
        tg.server.fail("sendMessage", status, "Gateway Timeout", chat=tg.venue.group, after=True)
    await tg.venue.say("P0", "admin grant", player="P1", amount=5)
    assert (len(tg.venue.said("granted")), await tg.problems()) == (1, {"unanswered"})


async def test_a_message_that_met_an_outage_is_sent_once_telegram_is_back(tg):
    await tg.venue.say("P1", "balance")
    tg.venue.people["P0"].say(tg.venue.group, "/admin grant P1 5")
    await tg.poll()
    tg.server.fail("*", None, "", times=6)
    await tg.settle()
    assert len(tg.venue.said("granted")) == 1


async def test_talk_in_another_topic_does_not_bury_a_card_but_talk_in_its_own_does(tg):
    forum, (ana, ben, cy, _) = tg.server.group("Forum", forum=True), tg.venue.people.values()
    games, talk = forum.topic("Games"), forum.topic("Talk")

    async def cards_after(user, text, topic, times=1):
        for _ in range(times):
            user.say(forum, text, topic=topic)
        await tg.poll()
        await tg.settle()
        return [
            each.id for each in forum.bot_messages if "Cancel" in each.buttons or "Surrender" in each.buttons
        ]

    first = await cards_after(ana, "/showdown new timeout:5m", games)
    await cards_after(cy, "chatter", talk, times=20)
    assert await cards_after(ben, "/showdown join", games) == first
    await cards_after(cy, "chatter", games, times=8)
    await tg.wait(5 * MINUTE)
    [again] = await cards_after(cy, "chatter", talk)
    assert again > first[0]


async def test_a_slow_update_in_one_chat_holds_up_no_other_and_is_confirmed_only_once_done(tg):
    other, (ana, ben, *_) = tg.server.group("Other"), tg.venue.people.values()
    released = tg.server.hold("getChatMember", tg.venue.group)
    slow = ana.say(tg.venue.group, "/admin set daily_chips 7", openly=True)
    running = asyncio.create_task(tg.poller.run())
    await eventually(lambda: any(call.method == "getChatMember" for call in tg.server.calls))
    ben.say(other, "/help", openly=True)
    await eventually(lambda: other.bot_messages)
    assert slow in tg.server.unconfirmed
    released.set()
    await eventually(lambda: not tg.server.unconfirmed and ana.private.bot_messages)
    running.cancel()
    assert (len(other.bot_messages), len(ana.private.bot_messages)) == (1, 1)


async def test_a_telegram_that_takes_messages_but_answers_nothing_gets_each_at_most_twice(tg, monkeypatch):
    await tg.venue.say("P1", "balance")
    monkeypatch.setattr(sender, "ANSWER_SECONDS", 0.3)
    tg.server.hold("sendMessage", tg.venue.group)
    answers_again = tg.server.hold("getMe")
    tg.venue.people["P0"].say(tg.venue.group, "/admin grant P1 5")
    await tg.poll()
    for _ in range(3):
        await tg.app.settle()
        tg.clock.advance(MINUTE)
    assert len(tg.venue.said("granted")) == 1
    answers_again.set()
    await tg.settle()
    assert len(tg.venue.said("granted")) == 2


async def test_a_table_whose_first_card_is_lost_can_still_be_joined(tg):
    tg.server.fail("*", None, "", chat=tg.venue.group)
    await tg.venue.say("P0", "showdown new")
    [line] = tg.venue.messages
    await tg.venue.press("P1", line, line.buttons[0])
    assert len(await tg.players.views("live")) == 1


async def test_one_refused_mention_does_not_silence_the_others(tg):
    await tg.venue.say("P0", "tournament new", game="rocket", start="in 2h")
    for name in tg.venue.people:
        await tg.venue.say(name, "tournament join")
    tg.server.fail("sendMessage", 400, "Bad Request: ENTITY_MENTION_USER_INVALID", chat=tg.venue.group)
    await tg.wait(HOUR + MINUTE)
    assert tg.venue.pinged() == set(tg.venue.people)
