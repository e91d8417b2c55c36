"""Private answers inside a Telegram group, on servers that show them, post them to everyone or drop them."""

import asyncio

import pytest

from bots.platforms.telegram.ephemeral import SUPPORT_SECONDS
from bots.platforms.telegram.held import DOUBLE_TAP_SECONDS, HELD_SECONDS, MISSED_SECONDS
from core.store.reads import KnownProblems
from tests.clubs import TelegramClub
from tests.clubs.club import MINUTE
from tests.fakes.telegram import BEHAVIOURS, DROPS, IGNORES, SUPPORTS

PLACEHOLDER = "One moment…"


@pytest.fixture(params=BEHAVIOURS)
async def any_group(request, settings):
    async with TelegramClub(settings, ephemeral=request.param) as opened:
        yield opened


@pytest.fixture
async def lossy_group(settings):
    async with TelegramClub(settings, ephemeral=DROPS) as opened:
        yield opened


def ever_public(club):
    """Every version of every message that the bot has had in the group, though it be deleted since."""
    return [version for each in club.group.ever_posted if each.from_bot for version in each.versions]


def placeholders(club):
    return [each for each in ever_public(club) if each.text == PLACEHOLDER]


async def problems(club):
    return {each.kind for each in await club.app.services.store.read(KnownProblems(int(club.clock.now())))}


async def fight(club, ana, ben):
    match = await ana.opens("/showdown new turns:10")
    await ben.presses("Join")
    shown = []
    while (await club.view(match))["status"] == "playing":
        for player in (ana, ben):
            builder = await player.presses("Plan my turn", club.card(match))
            moves = await player.presses("Turn…", builder)
            draft = await player.presses(moves.buttons[0], moves)
            assert draft.upload not in (None, builder.upload)
            shown += [builder, moves, draft]
            await player.presses("Seal", draft)
        await club.wait(4)
    return match, shown


async def duel(club, ana, ben):
    match = await ana.opens("/shootout duel")
    await ben.presses("Accept")
    shown = []
    while (await club.view(match))["status"] == "playing":
        for player in (ana, ben):
            shots = await player.presses("Pick shot", club.card(match))
            dives = await player.presses("Place ↖", shots)
            shown += [shots, dives]
            await player.presses("Dive ↘", dives)
        await club.wait(8)
    return match, shown


async def race(club, ana, ben):
    match = await ana.opens("/rocket new")
    shown = []
    for player, fuel in ((ben, 67), (ana, 71)):
        await player.presses("Custom…", club.card(match))
        shown += [await player.types(fuel=fuel, payload=43)]
        shown += [await player.presses("Confirm", shown[-1])]
    await ana.presses("Launch", club.card(match))
    return match, shown


@pytest.mark.parametrize("play", [fight, duel, race])
async def test_a_match_is_played_to_its_end_and_nothing_private_reaches_the_group(any_group, play):
    club, players = any_group, any_group.members("Ana", "Ben")
    match, shown = await play(club, *players)
    assert (await club.view(match))["status"] == "finished"
    assert all(each.private for each in shown)
    assert {each.text for each in shown}.isdisjoint(each.text for each in ever_public(club))
    assert len(placeholders(club)) == (club.ephemeral == IGNORES)
    assert not club.said(PLACEHOLDER)
    assert [player.user.private.started for player in players] == [club.ephemeral in (IGNORES, DROPS)] * 2
    if not players[0].user.private.started:
        assert len([each for each in club.group.ever_posted if each.from_bot]) <= 3


async def test_files_reach_their_player_alone(any_group):
    ana = any_group.member("Ana")
    await ana.says("/daily")
    [(name, data)] = (await ana.says("/mydata")).files.items()
    assert (name.endswith(".json"), b"Ana" in data) == (True, True)
    assert data not in [each.file.data for each in ever_public(any_group) if each.file]


async def test_an_old_server_is_tried_once_a_day_by_all_workers_together(old_group):
    club, players = old_group, old_group.members(*(f"Player{number}" for number in range(6)))
    await players[0].opens("/rocket new bid:50")
    presses = [player.user.press(club.card().source, "Join") for player in players[1:]]
    await club.poll()
    assert all(press.url for press in presses)
    assert (len(placeholders(club)), await problems(club)) == (1, {"old_server"})

    await club.poll()
    await club.connect()  # A second adapter, which shares only the stores.
    await players[1].presses("Join", club.card())
    assert len(placeholders(club)) == 1

    club.server.treat_ephemerals(SUPPORTS)
    club.clock.advance(SUPPORT_SECONDS)
    assert (await players[1].says("/balance")).source.ephemeral_id
    assert await problems(club) == set()


async def test_a_server_that_stops_supporting_them_shows_only_a_placeholder(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new")
    assert (await ana.presses("Custom…", group.card())).source.ephemeral_id
    group.server.treat_ephemerals(IGNORES)
    assert (await ben.presses("Custom…", group.card())).source.chat is ben.user.private
    [posted] = [each for each in group.group.ever_posted if each.text == PLACEHOLDER]
    assert (len(posted.versions), posted in group.group.messages) == (1, False)


async def test_they_take_nothing_from_the_groups_budget(group):
    players = group.members(*(f"Player{number}" for number in range(12)))
    for _ in range(2):
        for player in players:
            assert (await player.says("/balance")).source.ephemeral_id
            assert (await player.says("/games")).source.ephemeral_id
    begun = group.clock.now()
    await players[0].opens()
    assert (len(group.channel), group.clock.now() - begun < 2) == (1, True)


async def test_the_menus_hide_every_command_but_those_answered_to_everyone(group):
    for menu in group.server.menus.values():
        public = {each["command"] for each in menu if not each.get("is_ephemeral")}
        assert public == {"show", "tournament_show"}
        assert {"rocket", "shootout", "showdown"} <= {each["command"] for each in menu}


async def test_a_secret_in_an_ephemeral_command_is_used(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new")
    sealed = await ben.says("/rocket join 67 43")
    assert (sealed.private, "fuel 67, payload 43" in sealed.text) == (True, True)
    assert "Ben: 🔒 loaded" in group.card().text
    assert [each.from_bot for each in group.group.ever_posted] == [True]


async def test_an_anonymous_admins_ephemeral_command_is_not_repeated_to_the_group(group):
    update = group.group.say_anonymously("/shootout kick panenka")
    update["message"] |= {"message_id": 0, "ephemeral_message_id": 7}
    await group.poll()
    assert [each.buttons for each in group.channel] == [["/play"]]


async def test_an_open_command_is_answered_in_place_by_an_admin_bot_and_otherwise_behind_a_button(group):
    ana, ben = group.members("Ana", "Ben")
    assert (await ana.says("/history", openly=True)).private
    [note] = group.channel
    assert note.buttons == ["Show me"]
    assert "for someone else" in (await ben.presses("Show me", note)).text

    group.group = group.server.group("Trusting", bot_is_admin=True)
    assert (await ana.says("/balance", openly=True)).source.ephemeral_id
    assert (group.channel, ana.user.private.started) == ([], False)


async def test_a_menu_is_for_its_player_alone_and_in_their_language_unless_asked_for_openly(group):
    await group.member("Ben").says("/daily")
    ana = group.member("Ana")
    group.speak(ana, "es")
    menu = await ana.says("/help")
    page = await ana.presses(menu.buttons[0], menu)
    assert (page.private, "Two to four" in page.text, group.said("Playhall")) == (True, False, [])
    assert "Playhall help" in (await ana.says("/help", openly=True)).text
    assert len(group.said("Playhall help")) == 1


async def test_a_press_on_an_ephemeral_message_replaces_it_even_after_a_restart(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new bid:50")
    picker = await ben.presses("Join", group.card())
    await group.restart()
    sealed = await ben.presses("Safe", picker)
    assert (sealed.source, "Sealed: fuel" in sealed.text) == (picker.source, True)
    assert len(ben.ephemerals()) == 1


async def test_words_that_gain_a_picture_become_a_new_message(group):
    ana, ben = group.members("Ana", "Ben")
    match = await ana.opens("/showdown new")
    await ben.presses("Join")
    words = await ana.says("/balance")
    ana.user.press(words.source, data=f"showdown.plan!||{match}")
    await group.poll()
    [builder] = ana.ephemerals()
    assert (bool(builder.upload), "Move…" in builder.buttons) == (True, True)


async def test_a_builder_that_has_vanished_comes_back_with_its_draft(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/showdown new")
    await ben.presses("Join")
    turns = await ana.presses("Turn…", await ana.presses("Plan my turn", group.card()))
    draft = await ana.presses(turns.buttons[0], turns)
    ana.user.restart_app(group.group)
    group.clock.advance(DOUBLE_TAP_SECONDS)
    again = await ana.presses("Plan my turn", group.card())
    assert (again.text, again.source is draft.source, ana.press.url) == (draft.text, False, None)


@pytest.mark.parametrize(
    ("pause", "is_offered"), [(0.5, False), (DOUBLE_TAP_SECONDS, True), (MISSED_SECONDS, False)]
)
async def test_pressing_again_offers_the_private_chat_but_a_double_tap_does_not(
    lossy_group, pause, is_offered
):
    club, (ana, ben) = lossy_group, lossy_group.members("Ana", "Ben")
    await ana.opens("/rocket new bid:50")
    presses = []
    for _ in range(3):
        presses.append(ben.user.press(club.card().source, "Join"))
        await club.poll()
        club.clock.advance(pause)
    assert "press again" in presses[0].text
    assert [bool(press.url) for press in presses] == [False, is_offered, False]


async def test_whoever_takes_that_offer_keeps_the_private_chat_for_an_hour(lossy_group):
    club, (ana, ben) = lossy_group, lossy_group.members("Ana", "Ben")
    await ana.opens("/rocket new bid:50")
    await ben.presses("Join", club.card())
    for pause, is_linked in ((5 * MINUTE, True), (HELD_SECONDS, False)):
        await club.wait(pause)
        press = ben.user.press(club.card().source, "Custom…")
        await club.poll()
        assert bool(press.url) == is_linked


async def test_a_typo_in_a_form_opens_the_reply_box_again_and_open_words_are_never_its_answer(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new")
    await ben.presses("Custom…", group.card())
    assert await ben.says("60 30") is None
    again = await ben.types(fuel=700, payload=40)
    assert ("from 0 to 100" in again.text, again.source.force_reply, len(ben.ephemerals())) == (True, True, 1)
    assert "Confirm" in (await ben.types(fuel=70, payload=40)).buttons
    assert [each.source.force_reply for each in ben.ephemerals()] == [False]


async def test_a_form_can_move_to_the_private_chat(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new")
    prompt = await ben.presses("Use the private chat", await ben.presses("Custom…", group.card()))
    assert (prompt.source.chat, prompt.source.force_reply) == (ben.user.private, True)
    await ben.presses("Confirm", await ben.whispers("70 40"))
    assert "Ben: 🔒 loaded" in group.card().text


async def test_a_reply_in_one_group_does_not_answer_a_form_in_another(group):
    mod, other = group.manager(), group.another_group()
    elsewhere = mod.visiting(other)
    balance = await elsewhere.says("/balance")
    await mod.presses("Other…", await mod.says(f"/admin grant {mod.mention}"))
    await elsewhere.says("77", reply_to=balance.source)
    assert not group.said("granted")


async def test_in_a_forum_the_answers_and_what_they_open_stay_in_their_topic(group):
    group.group = group.server.group("Forum", forum=True)
    ana = group.member("Ana")
    ana.topic = group.group.topic("Games")
    await ana.presses("Race for chips", await ana.says("/play"))
    prompt = await ana.presses("Other…")
    await ana.types(bid=25)
    assert "Bid 25" in group.card().text
    assert {each.source.topic for each in (prompt, *ana.visible())} == {ana.topic}


async def test_a_tournaments_table_opens_the_private_chat_where_its_turns_are_called(group):
    mod, players = group.manager(), group.members("Ana", "Ben")
    await mod.says("/tournament new game:shootout")
    for player in players:
        await player.says("/tournament join")
    await mod.says("/tournament start")
    for player in players:
        table = await player.presses("Where do I play next?")
        assert table.source.chat is player.user.private
    for player in players:
        await player.presses("Dive ↘", await player.presses("Place ↖", await player.presses("Pick shot")))
    await group.wait(MINUTE)
    assert all(any(each.pinged for each in player.direct_messages()) for player in players)


FAILURES = [
    (400, "Bad Request: MEDIA_CAPTION_TOO_LONG", {}),
    (400, "Bad Request: not enough rights to send photos to the chat", {}),
    (502, "Bad Gateway", {}),
    (None, "", {"after": True}),
]


@pytest.mark.parametrize("method", ["sendPhoto", "editEphemeralMessageMedia"])
async def test_an_answer_that_fails_goes_to_the_private_chat(group, method):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/showdown new")
    await ben.presses("Join")
    for status, description, details in FAILURES:
        group.server.fail(method, status, description, chat=group.group, **details)
        press = ana.user.press(group.card().source, "Plan my turn")
        await group.poll()
        assert "Move…" in (await ana.follows(press.url)).buttons
    assert len(ana.ephemerals()) == (method == "sendPhoto")  # One whose id never came cannot be removed.


async def test_an_edit_that_fails_becomes_a_new_message(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.opens("/rocket new bid:50")
    picker = await ben.presses("Join", group.card())
    group.server.fail("editEphemeralMessageText", 400, "Bad Request: MESSAGE_NOT_FOUND")
    await ben.presses("Safe", picker)
    assert ["Sealed: fuel" in each.text for each in ben.ephemerals()] == [True]


async def test_help_that_cannot_be_shown_to_one_is_shown_to_all(group):
    group.server.fail("editEphemeralMessageText", 400, "Bad Request: MEDIA_CAPTION_TOO_LONG")
    ana = group.member("Ana")
    await ana.says("/help")
    assert (len(group.said("Playhall help")), ana.ephemerals()) == (1, [])


async def test_after_a_flood_limit_the_group_does_without_them_for_ten_minutes(group):
    ana = group.member("Ana")
    await ana.whispers("/help")
    group.server.fail("editEphemeralMessageText", 429, "Too Many Requests: retry after 3", retry_after=3)
    for pause, is_ephemeral in ((0, False), (9 * MINUTE, False), (MINUTE, True)):
        await group.wait(pause)
        assert bool((await ana.says("/balance")).source.ephemeral_id) == is_ephemeral
        assert await problems(group) == (set() if is_ephemeral else {"ephemeral_limit"})


async def test_a_slow_answer_in_one_group_holds_up_no_other(group):
    other = group.another_group()
    ana, ben = group.member("Ana"), other.member("Ben")
    released = group.server.hold("sendMessage", group.group)
    ana.user.say(group.group, "/balance")
    ben.user.say(other.group, "/balance")
    await group.poller.poll(0)
    await asyncio.wait(group.poller.updates.answering, return_when=asyncio.FIRST_COMPLETED)
    assert (ana.ephemerals()[0].text, "1,000" in ben.ephemerals()[0].text) == (PLACEHOLDER, True)
    released.set()
    await group.poll()
    assert "1,000" in ana.ephemerals()[0].text
