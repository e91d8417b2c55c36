"""Each guard of the loopback Telegram server really rejects, seen through the real client."""

import asyncio
from contextlib import suppress
from io import BytesIO

import pytest
from PIL import Image
from telegram import (
    Bot,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InputMediaPhoto,
)
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    EndPointNotFound,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
)

from tests.fakes.telegram import TelegramServer
from tests.fakes.telegram.spec import load_spec

needs_spec = pytest.mark.skipif(load_spec() is None, reason="the Bot API specification is absent")
pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBUserWarning")


class Clock:
    time = 1_800_000_000.0

    def __call__(self):
        return self.time


@pytest.fixture(autouse=True)
def waits_as_timedeltas(monkeypatch):
    """As the bot has them, whether or not an earlier test has made one."""
    monkeypatch.setenv("PTB_TIMEDELTA", "1")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def tg(clock):
    async with TelegramServer(now=clock) as server:
        yield server


@pytest.fixture
async def bot(tg):
    async with Bot(tg.token, base_url=tg.base_url) as client:
        yield client


@pytest.fixture
def group(tg):
    return tg.group("Games")


@pytest.fixture
def ann(tg):
    return tg.user("Ann", username="ann_plays")


def png(colour="red", size=(8, 8)):
    buffer = BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def keyboard(rows=1, columns=1, data="go"):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data=data)] * columns] * rows)


async def refused(tg, request, error, match, *, violation):
    before = len(tg.violations)
    with pytest.raises(error, match=f"(?i){match}") as caught:
        await request
    assert len(tg.violations) - before == violation
    return caught.value


async def start_long_poll(tg, bot):
    seen = len(tg.calls)
    poll = asyncio.create_task(bot.get_updates(timeout=600))
    while len(tg.calls) == seen:  # noqa: ASYNC110 - the call log has no event to wait on
        await asyncio.sleep(0.005)
    return poll


async def board(bot, group):
    await bot.send_message(group.id, "Board", reply_markup=keyboard())
    return group.messages[-1]


async def test_wrong_token(tg):
    with pytest.raises(InvalidToken):
        async with Bot("1:wrong", base_url=tg.base_url):
            pass
    assert tg.calls[-1].status == 401


async def test_unknown_method(tg, bot):
    await refused(tg, bot.do_api_request("sendPigeon"), EndPointNotFound, "not found", violation=True)


@needs_spec
@pytest.mark.parametrize(
    ("params", "problem"),
    [
        ({"colour": "red"}, "colour is an unknown field"),
        ({"message_thread_id": True}, "message_thread_id must be Integer"),
        ({"ephemeral_message_parameters": {}}, "receiver_user_id is required"),
        ({"reply_markup": {"inline_keyboard": [[{"text": 1}]]}}, r"\[0\]\[0\].text must be String"),
    ],
)
async def test_spec(tg, bot, group, params, problem):
    request = bot.send_message(group.id, "Hi", api_kwargs=params)
    await refused(tg, request, BadRequest, problem, violation=True)


async def test_limits_hold_without_the_spec(monkeypatch, tmp_path):
    monkeypatch.setattr("tests.fakes.telegram.server.load_spec", lambda: load_spec(tmp_path / "absent"))
    async with TelegramServer() as tg, Bot(tg.token, base_url=tg.base_url) as bot:
        group = tg.group("Games")
        await bot.send_message(group.id, "42", api_kwargs={"colour": "red"})
        await refused(tg, bot.send_message(group.id, "x" * 4097), BadRequest, "too long", violation=True)
        assert [message.text for message in group.messages] == ["42"]


@needs_spec
async def test_updates_follow_the_spec(tg, bot, ann):
    forum, small = tg.group("Forum", forum=True, bot_is_admin=True), tg.group("Small", supergroup=False)
    await bot.send_photo(forum.id, png(), "<b>Board</b>", parse_mode="HTML", reply_markup=keyboard())
    ann.press(forum.messages[0], "Go")
    ann.edit(ann.say(forum, "/play Ann", topic=forum.topic("Hex"), mentions=[ann]), "/stop")
    forum.say_anonymously("Hi")
    forum.kick_bot()
    small.migrate()
    ann.block()
    assert len(tg.unconfirmed) == 8
    assert load_spec().check_value(tg.unconfirmed, "Array of Update", "updates") == []
    assert len(await bot.get_updates()) == 8


async def test_updates_repeat_until_confirmed(tg, bot, group, ann):
    first, second = ann.say(group, "one"), ann.say(group, "two")
    assert len(await bot.get_updates()) == len(await bot.get_updates()) == 2
    await bot.get_updates(offset=second["update_id"])
    assert tg.unconfirmed == [second]

    tg.redeliver(first)
    offset = second["update_id"] + 1
    assert [update.update_id for update in await bot.get_updates(offset)] == [first["update_id"]]
    assert await bot.get_updates(offset) == ()
    assert tg.unconfirmed == []


async def test_allowed_updates_persist(tg, bot, group, ann):
    await bot.get_updates(allowed_updates=["message"])
    await bot.get_updates()
    ann.edit(ann.say(group, "one"), "two")
    assert (await bot.get_webhook_info()).pending_update_count == 1
    await bot.delete_webhook(drop_pending_updates=True)
    assert tg.unconfirmed == []


async def test_second_poller_conflicts_and_the_first_wakes(tg, bot, group, ann):
    poll = await start_long_poll(tg, bot)
    async with Bot(tg.token, base_url=tg.base_url) as rival:
        await refused(tg, rival.get_updates(), Conflict, "other getUpdates", violation=False)
    ann.say(group, "Hi")
    assert (await poll)[0].message.text == "Hi"


async def test_dropped_poller_does_not_block_the_next(tg, bot):
    poll = await start_long_poll(tg, bot)
    poll.cancel()
    with suppress(asyncio.CancelledError):
        await poll
    assert await bot.get_updates() == ()


async def test_commands(tg, bot, group):
    for scope in (BotCommandScopeAllGroupChats(), BotCommandScopeChat(group.id)):
        await bot.set_my_commands([("play", "Play")], scope=scope)
    for commands in ([("Play", "x")], [("p" * 33, "x")], [("p", "")], [("p", "x" * 257)], [("p", "x")] * 101):
        await refused(tg, bot.set_my_commands(commands), BadRequest, "BOT_COMMAND", violation=True)
    wordy = [(f"p{number}", "я" * 100) for number in range(40)]
    await refused(tg, bot.set_my_commands(wordy), BadRequest, "BOT_COMMANDS_TOO_MUCH", violation=True)
    assert tg.menus == {
        (scope, ""): [{"command": "play", "description": "Play"}] for scope in ("all_group_chats", "chat")
    }


async def test_html_becomes_text_and_entities(bot, group):
    html = ' 🎲 <b>a<i>&lt;&#x27;</i></b> <tg-time unix="1800000060" format="r">soon</tg-time>\n'
    sent = await bot.send_message(group.id, html, parse_mode="HTML")
    assert (group.messages[0].text, group.messages[0].html) == ("🎲 a<' soon", html)
    spans = [(entity.type, entity.offset, entity.length) for entity in sent.entities]
    assert spans == [("bold", 3, 3), ("italic", 4, 2), ("date_time", 7, 4)]


@pytest.mark.parametrize(
    "html",
    [
        "1 < 2",
        "<br>",
        "<b>open",
        "shut</b>",
        "<b><i>crossed</b></i>",
        '<a href="x>link</a>',
        "<tg-time>soon</tg-time>",
        '<tg-time unix="1" format="R">soon</tg-time>',
    ],
)
async def test_bad_html(tg, bot, group, html):
    request = bot.send_message(group.id, html, parse_mode="HTML")
    await refused(tg, request, BadRequest, "can't parse entities", violation=True)


async def test_pings(tg, bot, group, ann):
    bob, cat = tg.user("Bob"), tg.user("Cat", username="cat_plays")
    html = f'🎲 @Ann_Plays <a href="tg://user?id={bob.id}">Bob</a> <code>@cat_plays</code>'
    sent = await bot.send_message(group.id, html, parse_mode="HTML")
    await sent.edit_text("@cat_plays")
    assert (group.messages[0].pinged, group.messages[0].mentioned) == ({ann.id, bob.id}, {cat.id})


async def test_lengths_count_utf16_after_parsing(tg, bot, group):
    await bot.send_message(group.id, f"<b>{'🎲' * 2048}</b>", parse_mode="HTML")
    await bot.send_photo(group.id, png(), "x" * 1024)
    await refused(tg, bot.send_message(group.id, "🎲" * 2048 + "x"), BadRequest, "too long", violation=True)
    await refused(tg, bot.send_photo(group.id, png(), "x" * 1025), BadRequest, "too long", violation=True)
    await refused(tg, bot.send_message(group.id, " \n"), BadRequest, "empty", violation=True)


async def test_keyboard_limits(tg, bot, group):
    for markup in (keyboard(columns=8, data="é" * 32), keyboard(20, 5)):
        await bot.send_message(group.id, "Hi", reply_markup=markup)
    for markup in (keyboard(columns=9), keyboard(101), keyboard(data="é" * 33), keyboard(data="")):
        request = bot.send_message(group.id, "Hi", reply_markup=markup)
        await refused(tg, request, BadRequest, "too long|BUTTON_DATA_INVALID", violation=True)


async def test_files(tg, bot, group):
    sent = await bot.send_photo(group.id, png())
    await bot.send_photo(group.id, sent.photo[-1].file_id)
    await bot.send_document(group.id, b"{}", filename="proof.json")
    assert [message.photo for message in group.messages] == [png(), png(), None]
    assert group.messages[2].document == ("proof.json", b"{}")
    for photo in (b"not a picture", png(size=(210, 10)), "unknown-id"):
        await refused(tg, bot.send_photo(group.id, photo), BadRequest, "image|photo|file", violation=True)


async def test_text_edits(tg, bot, group):
    message = await board(bot, group)
    same = bot.edit_message_text("Board", group.id, message.id, reply_markup=keyboard())
    await refused(tg, same, BadRequest, "not modified", violation=False)
    await bot.edit_message_text("Board", group.id, message.id)
    assert (message.buttons, message.edits) == ([], 1)
    caption = bot.edit_message_caption(group.id, message.id, caption="x")
    await refused(tg, caption, BadRequest, "no caption", violation=True)
    group.delete(message)
    gone = bot.edit_message_text("x", group.id, message.id)
    await refused(tg, gone, BadRequest, "message to edit not found", violation=False)


async def test_media_edits(tg, bot, group, clock):
    message = await board(bot, group)
    media = InputMediaPhoto(png("blue"), "<b>Turn 2</b>", parse_mode="HTML")
    await bot.edit_message_media(media, group.id, message.id)
    assert (message.photo, message.text, message.buttons) == (png("blue"), "Turn 2", [])
    await refused(tg, bot.edit_message_text("x", group.id, message.id), BadRequest, "no text", violation=True)
    clock.time += 3
    await bot.edit_message_caption(group.id, message.id, caption="Turn 3")
    await bot.edit_message_reply_markup(group.id, message.id, reply_markup=keyboard())
    assert (message.photo, message.text, message.buttons) == (png("blue"), "Turn 3", ["Go"])


async def test_forced_reply_cannot_be_edited(tg, bot, group):
    sent = await bot.send_message(group.id, "How much?", reply_markup=ForceReply())
    assert group.messages[0].force_reply
    await refused(tg, sent.edit_text("x"), BadRequest, "can't be edited", violation=True)


async def test_deleting(tg, bot, group, ann, clock):
    ruled = tg.group("Ruled", bot_is_admin=True)
    for chat in (group, ruled):
        ann.say(chat, "Hi")
    await bot.delete_message(ruled.id, ruled.messages[0].id)
    assert ruled.messages == []
    theirs = bot.delete_message(group.id, group.messages[0].id)
    await refused(tg, theirs, BadRequest, "can't be deleted", violation=False)
    sent = await bot.send_message(group.id, "Hi")
    clock.time += 48 * 3600
    await refused(tg, sent.delete(), BadRequest, "can't be deleted", violation=False)


async def test_answers(tg, bot, group, ann, clock):
    message = await board(bot, group)
    press, late = ann.press(message, "Go"), ann.press(message, data="stale")
    query, late_query = [update.callback_query for update in await bot.get_updates()]
    link = f"https://t.me/{tg.username}?start="
    await refused(tg, query.answer("x" * 201), BadRequest, "TOO_LONG", violation=True)
    for url in (link + "a:b", link + "a" * 65, "https://t.me/other_bot?start=a"):
        await refused(tg, query.answer(url=url), BadRequest, "URL_INVALID", violation=True)
    await query.answer("x" * 200, show_alert=True, url=link + "hand")
    assert (press.answered, press.text, press.show_alert) == (True, "x" * 200, True)
    await refused(tg, query.answer(), BadRequest, "too old", violation=True)
    await bot.get_updates()
    await refused(tg, query.answer(), BadRequest, "too old", violation=False)
    clock.time += 16
    await refused(tg, late_query.answer(), BadRequest, "too old", violation=False)
    assert not late.answered
    assert ann.open_link(press.url)["message"]["text"] == "/start hand"


async def test_private_chat_must_be_open(tg, bot, ann):
    await refused(tg, bot.send_message(ann.id, "Hi"), Forbidden, "can't initiate", violation=False)
    ann.say(ann.private, "/start")
    await bot.send_message(ann.id, "Hi")
    ann.block()
    await refused(tg, bot.send_message(ann.id, "Hi"), Forbidden, "blocked", violation=False)
    assert len(ann.private.bot_messages) == 1


async def test_kicked(tg, bot, group, ann):
    group.kick_bot()
    ann.say(group, "Gone?")
    (update,) = await bot.get_updates()
    assert update.my_chat_member.new_chat_member.status == "kicked"
    await refused(tg, bot.send_message(group.id, "Hi"), Forbidden, "kicked", violation=False)


async def test_topics(tg, bot, ann):
    forum, bob = tg.group("Forum", forum=True), tg.user("Bob")
    topic = forum.topic("Hex")
    ann.say(forum, f"/duel@{tg.username} 🎲 Bob @ann_plays", topic=topic, mentions=[bob])
    message = (await bot.get_updates())[0].message
    assert message.is_topic_message
    assert message.reply_to_message.forum_topic_created.name == "Hex"
    assert list(message.parse_entities().values()) == [f"/duel@{tg.username}", "Bob", "@ann_plays"]
    await bot.send_message(forum.id, "Hi", message_thread_id=topic)
    assert forum.bot_messages[0].topic == topic
    lost = bot.send_message(forum.id, "Hi", message_thread_id=topic + 1)
    await refused(tg, lost, BadRequest, "message thread not found", violation=False)


@pytest.mark.parametrize("announce", [True, False])
async def test_migration(tg, bot, announce):
    group = tg.group("Small", supergroup=False)
    old_id = group.id
    group.migrate(announce=announce)
    assert len(tg.unconfirmed) == (2 if announce else 0)
    error = await refused(tg, bot.send_message(old_id, "Hi"), ChatMigrated, "migrated", violation=False)
    assert error.new_chat_id == group.id != old_id
    await bot.send_message(group.id, "Hi")


async def test_members(bot, group, ann):
    group.add(ann, admin=True)
    assert (await bot.get_chat_member(group.id, ann.id)).status == "administrator"
    group.remove(ann)
    assert (await bot.get_chat_member(group.id, ann.id)).status == "left"


async def test_chat_flood_counts_edits(tg, bot, group, clock):
    sent = await bot.send_message(group.id, "1")
    await sent.edit_text("2")
    await sent.edit_text("3")
    await refused(tg, sent.edit_text("4"), RetryAfter, "in 0:00:03", violation=True)
    clock.time += 3
    await sent.edit_text("4")


async def test_group_flood_spares_private_chats(tg, bot, group, ann, clock):
    ann.say(ann.private, "/start")
    for _ in range(20):
        await bot.send_message(group.id, "Hi")
        await bot.send_message(ann.id, "Hi")
        clock.time += 1
    await bot.send_message(ann.id, "Hi")
    await refused(tg, bot.send_message(group.id, "Hi"), RetryAfter, "in 0:00:40", violation=True)


async def test_overall_flood(tg, bot, group):
    for number in range(30):
        await bot.send_message(tg.group(f"Group {number}").id, "Hi")
    await refused(tg, bot.send_message(group.id, "Hi"), RetryAfter, "in 0:00:01", violation=True)


async def test_injected_faults(tg, bot, group):
    tg.fail("sendMessage", 502, "Bad Gateway")
    await refused(tg, bot.send_message(group.id, "Hi"), NetworkError, "gateway", violation=False)
    await bot.send_message(group.id, "Hi")
    tg.fail("*", 403, "Forbidden: no", chat=group, times=None)
    for _ in range(2):
        await refused(tg, bot.send_message(group.id, "Hi"), Forbidden, "no", violation=False)
    await bot.send_message(tg.group("Other").id, "Hi")
    tg.clear_faults()
    await bot.send_message(group.id, "Hi")


async def test_injected_retry_after_is_a_real_ban(tg, bot, group, clock):
    tg.fail("sendMessage", 429, "Too Many Requests", retry_after=10)
    await refused(tg, bot.send_message(group.id, "Hi"), RetryAfter, "in 0:00:10", violation=False)
    await bot.send_message(tg.group("Other").id, "Hi")
    clock.time += 6
    await refused(tg, bot.send_photo(group.id, png()), RetryAfter, "in 0:00:04", violation=True)
    clock.time += 4
    await bot.send_message(group.id, "Hi")
