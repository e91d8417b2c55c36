import pytest
from sqlalchemy import select

from bots.platforms.telegram.markup import html, length
from bots.presentation.messages import Message
from bots.presentation.text import Span
from core.store.port import StorageDown
from storage.sql.tables import identities
from tests.clubs.club import DAY, HOUR, MINUTE, START


@pytest.mark.parametrize("text", ["/rocket_new 50", "/rocket@{bot} new bid=50", "/ROCKET_NEW@{bot} Bid:50"])
async def test_every_spelling_of_a_command_works(group, text):
    await group.member("Ana").says(text.format(bot=group.server.username))
    assert "Bid 50 chips" in group.card().text


@pytest.mark.parametrize("text", ["/rocket_new@OtherBot", "/weather", "hello /play"])
async def test_what_is_not_for_us_gets_no_answer(group, text):
    assert await group.member("Ana").says(text) is None
    assert group.channel == []


async def test_editing_a_command_does_not_run_it_again(group):
    ana = group.member("Ana")
    ana.user.edit(ana.user.say(group.group, "/hello"), "/rocket_new")
    await group.poll()
    assert group.matches() == []


async def test_start_is_the_menu_and_a_stranger_is_told_to_use_a_group(group):
    ana, ben = group.members("Ana", "Ben")
    assert "Race bots" in (await ana.says("/start")).buttons
    assert "Add me to one" in (await ben.whispers("/start")).text
    assert "Playhall help" in (await ben.whispers("/help")).text


async def test_a_private_answer_waits_behind_a_button_that_only_its_player_can_open(old_group):
    ana, ben = old_group.members("Ana", "Ben")
    assert await ana.balance() == 1000
    [note] = old_group.channel
    assert (note.pinged, "1,000" in note.text) == ({ana.account}, False)
    assert "for someone else" in (await ben.presses("Show me", note)).text

    await ana.whispers("/help")
    assert (await ana.says("/balance")).source.chat is ana.user.private
    assert len(old_group.channel) == 1


async def test_a_deep_link_that_is_passed_around_does_nothing(old_group):
    ana, ben, cy = old_group.members("Ana", "Ben", "Cy")
    await ana.says("/rocket new bid:50")
    await ben.presses("Join", old_group.card())
    assert "for someone else" in (await cy.follows(ben.press.url)).text
    assert await cy.balance() == 1000


async def test_a_player_with_the_bot_blocked_still_loads_in_private_and_is_called_in_the_group(group):
    ana, ben = group.members("Ana", "Ben")
    for player in (ana, ben):
        player.user.block()
    await ana.says("/rocket new")
    sealed = await ben.presses("Bold", group.card())
    assert (ben.press.show_alert, "Sealed: fuel" in sealed.text) == (True, True)
    await group.wait(20 * HOUR)
    assert group.news("has not started yet")[0].pinged == {ana.account}
    assert not group.said("Sealed: fuel")


@pytest.mark.parametrize(
    "text", ["/rocket join 67 43", "/rocket_join payload:43", "/rocket join 67 43 a b c"]
)
@pytest.mark.parametrize("is_admin", [True, False])
async def test_a_secret_typed_in_the_group_is_refused_and_deleted(group, text, is_admin):
    group.group = group.server.group("Secrets", bot_is_admin=is_admin)
    ana, ben = group.members("Ana", "Ben")
    await ana.says("/rocket new bid:50")
    refusal = await ben.says(text, openly=True)
    assert "43" not in refusal.text
    assert any(message.text == text for message in group.group.messages) is not is_admin
    assert "Pick your secret load" in (await ben.presses("Choose in private", refusal)).text
    assert await ben.balance() == 1000


async def test_a_secret_typed_in_private_joins_the_groups_race_and_a_typo_can_be_retyped(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.says("/rocket new")
    await ben.presses("Custom…", group.card())
    assert "from 0 to 100" in (await ben.whispers("700 40")).text
    assert "Confirm" in (await ben.whispers("70 40")).buttons
    assert "fuel 67, payload 43" in (await ben.whispers("/rocket join 67 43")).text
    assert "Ben: 🔒 loaded" in group.card().text


async def test_a_private_button_stays_with_its_hall_and_is_closed_to_outsiders(group):
    ana, ben, cy = group.members("Ana", "Ben", "Cy")
    first = await ana.opens("/rocket new bid:50")
    picker = await ben.presses("Join", group.card())
    home, group.group = group.group, group.server.group("Elsewhere")
    assert "no such match" in (await ben.says(f"/show {first}")).text
    await cy.says("/play")
    await cy.whispers("/help")

    forged = cy.user.press(
        cy.user.private.bot_messages[-1], data=picker.source.keyboard[0][0]["callback_data"]
    )
    await group.poll()
    assert "Add me to one" in forged.text
    assert "Sealed: fuel" in (await ben.presses("Safe", picker)).text

    home.remove(ana.user)
    assert "Add me to one" in (await ana.whispers("/rocket cancel")).text
    assert len((await group.view(first))["players"]) == 2


@pytest.mark.parametrize(
    "data", ["nonsense", "rocket.pick|1|2|3|4|5|6|7", "give?z", "admin.grant|#x|5", "@ x", "held-0"]
)
async def test_a_made_up_button_is_refused_in_private(group, data):
    ana = group.member("Ana")
    await ana.says("/rocket new")
    press = ana.user.press(group.card().source, data=data)
    await group.poll()
    assert press.show_alert
    assert len(group.channel) == 1


async def test_a_player_is_named_by_handle_mention_or_reply(group):
    mod, ana = group.manager(), group.member("Ana María")
    nameless = group.server.user("😀 Ben")
    await ana.says("/daily")
    await mod.says(f"/admin grant {ana.mention.upper()} 1")
    await mod.says("/admin grant 😀 Ben 2", mentions=[nameless])
    ana.user.say(group.group, "me too")
    await mod.says("/admin grant 3", reply_to=group.group.messages[-1])
    assert [each.text for each in group.said("granted")] == [
        "Mod granted Ana María 1 chip.",
        "Mod granted 😀 Ben 2 chips.",
        "Mod granted Ana María 3 chips.",
    ]


async def test_a_handle_that_changes_hands_names_its_new_holder(group):
    mod, old = group.manager(), group.member("Old")
    await old.says("/daily")
    group.server.user("New", username=old.mention[1:]).say(group.group, "/daily")
    await mod.says(f"/admin grant {old.mention} 5")
    assert group.said("granted New 5 chips")


async def test_an_anonymous_admin_gets_a_button_and_never_a_wallet(group):
    mod = group.manager()
    group.group.say_anonymously("/rocket new bid:50")
    await group.poll()
    [invitation] = group.channel
    assert "Press the button" in invitation.text
    assert group.matches() == []
    await mod.presses("/rocket new 50", invitation)
    assert "Mod (host)" in group.card().text
    assert group.sql(select(identities.c.id)) == [(mod.account,)]


async def test_an_anonymous_payment_is_confirmed_in_private_and_made_once(group):
    mod, ana = group.manager(), group.member("Ana")
    assert await ana.balance() == 1000
    group.group.say_anonymously(f"/admin grant {ana.mention} 500")
    await group.poll()
    invitation = group.channel[-1]
    picker = await mod.presses(invitation.buttons[0], invitation)
    assert await ana.balance() == 1000
    for _ in range(2):
        mod.user.press(picker.source, "500")
    await group.poll()
    assert await ana.balance() == 1500


async def test_an_update_that_the_library_cannot_parse_is_skipped(group):
    ana = group.member("Ana")
    ana.user.say(group.group, "/daily")["message"]["dice"] = {"emoji": "no value"}
    await ana.says("/rocket new")
    await group.poll()
    assert (len(group.matches()), group.server.unconfirmed) == (1, [])


async def test_a_forms_answer_that_comes_again_after_a_restart_is_known_as_done(group):
    mod = group.manager()
    await mod.says(f"/admin grant {mod.mention}")
    await mod.presses("Other…")
    update = mod.user.say(mod.user.private, "77")
    await group.poll()
    await group.restart()
    group.server.redeliver(update)
    await group.poll()
    assert "done already" in mod.user.private.bot_messages[-1].text
    assert await mod.balance() == 1077


async def test_a_made_up_press_cannot_overwrite_a_live_card(group):
    ana = group.member("Ana")
    await ana.says("/rocket new")
    ana.user.press(group.card().source, data="help!")
    await group.poll()
    assert "Safe" in group.channel[0].buttons


async def test_a_manager_is_asked_to_try_again_when_telegram_cannot_say_who_they_are(group):
    group.server.fail("getChatMember", 502, "Bad Gateway")
    assert "try again" in (await group.manager().says("/admin house")).text


@pytest.mark.full_chatter
async def test_two_topics_each_keep_their_own_race(group):
    group.group = group.server.group("Forum", forum=True)
    matches = {}
    for name in ("red", "blue"):
        host, rival = group.members(f"{name} host", f"{name} rival")
        host.topic = rival.topic = group.group.topic(name)
        match = matches[host.topic] = await host.opens()
        await rival.presses("Safe", group.card(match))
    await group.wait(20 * HOUR)
    await host.says("/rocket start")
    await host.presses("Safe")
    await group.wait(DAY)

    for topic, match in matches.items():
        assert {each.source.topic for each in group.said(match)} == {topic}
    assert len(group.said("has not started yet")) == 2
    assert [bool(each.picture) for each in group.channel].count(True) == 1


@pytest.mark.parametrize("announced", [True, False], ids=["service message", "send error"])
@pytest.mark.full_chatter
async def test_a_hall_follows_its_group_into_a_supergroup(group, announced):
    group.group = group.server.group("Small", supergroup=False)
    mod, (ana, ben) = group.manager(), group.members("Ana", "Ben")
    await mod.says("/admin set daily_chips 7")
    match = await ana.opens("/rocket new bid:50")
    ben.user.press(group.card().source, "Safe")
    await group.poll()
    assert group.owed()

    old_card = group.card().source
    group.group.migrate(announce=announced)
    await group.poll()
    await group.settle()
    assert group.news("has a rival")[0].pinged == {ana.account}
    assert group.card(match).source is not old_card
    assert "Ben: 🔒 loaded" in group.card(match).text
    assert "You have 957 chips" in (await ana.says("/daily")).text


@pytest.mark.full_chatter
async def test_a_flood_ban_merges_results_and_holds_up_no_other_chat(group):
    pairs = [group.members(f"Host{n}", f"Rival{n}") for n in range(16)]
    matches = []
    for host, rival in pairs:
        matches.append(await host.opens())
        for pilot in (host, rival):
            await pilot.presses("Safe", group.card(matches[-1]))
    busy, quiet = group.group, group.server.group("Quiet")
    await group.wait(120)
    before = len(busy.bot_messages)

    group.server.fail("sendMessage", 429, "Too Many Requests: retry after 30", chat=busy, retry_after=30)
    for (host, _), match in zip(pairs, matches, strict=True):
        host.user.press(group.card(match).source, "Launch")
    group.server.user("Dee").say(quiet, "/rocket_new")
    await group.poll()
    await group.app.settle()
    assert (len(busy.bot_messages), len(quiet.bot_messages)) == (before, 1)

    await group.settle()
    results = busy.bot_messages[before:]
    assert len(results) == 2
    assert [sum(match in message.text for message in results) for match in matches] == [1] * 16


async def test_a_restart_does_not_renew_a_groups_budget(group):
    hosts = group.members(*(f"Host{n}" for n in range(21)))
    for host in hosts[:20]:
        await host.opens()
    await group.restart()
    assert group.clock.now() < START + MINUTE
    await hosts[20].opens()
    assert (len(group.said("Commitment")), group.server.violations) == (21, [])


async def test_an_update_is_confirmed_only_after_its_commit(group, monkeypatch):
    ana = group.member("Ana")
    await ana.says("/play")

    async def down(change):
        raise StorageDown

    with monkeypatch.context() as patch:
        patch.setattr(group.app.services.store, "commit", down)
        update = ana.user.say(group.group, "/rocket_new 50")
        assert [await group.poll(), await group.poll()] == [False, False]
    assert (group.server.unconfirmed, group.matches()) == ([update], [])

    await group.restart()
    group.server.redeliver(update)
    await group.poll()
    await group.poll()
    assert (group.server.unconfirmed, len(group.matches())) == ([], 1)
    assert await ana.balance() == 950


async def test_a_press_too_old_to_answer_is_answered_in_a_message(group):
    ana, ben = group.members("Ana", "Ben")
    await ana.says("/rocket new")
    await ben.whispers("/help")
    ben.user.press(group.card().source, "Safe")
    await group.restart(away=20)
    assert "Sealed: fuel" in ben.user.private.bot_messages[-1].text


async def test_a_notice_is_retried_until_telegram_is_back(group):
    group.server.fail("sendMessage", 502, "Bad Gateway", times=6)
    await group.member("Ana").says("/rocket new")
    assert len(group.said("Commitment")) == 1


@pytest.mark.logs_errors
async def test_a_notice_that_telegram_will_never_take_holds_up_nothing(group):
    ana = group.member("Ana")
    await ana.says("/rocket new")
    for player in (ana, group.member("Ben")):
        await player.presses("Safe", group.card())
    for method in ("sendPhoto", "sendMessage"):
        group.server.fail(method, 400, "Bad Request: REPLY_MARKUP_INVALID", times=None)
    await ana.presses("Launch", group.card())
    [card] = group.channel
    assert card.buttons == []


async def test_a_group_that_allows_no_photos_gets_the_result_in_words(group):
    group.server.fail(
        "sendPhoto", 400, "Bad Request: not enough rights to send photos to the chat", times=None
    )
    ana = group.member("Ana")
    await ana.says("/rocket new")
    for player, label in ((group.member("Ben"), "Safe"), (ana, "Safe"), (ana, "Launch")):
        await player.presses(label, group.card())
    assert group.said("\n1. ")


async def test_many_answers_at_once_keep_to_the_flood_limits(group):
    for number in range(15):
        group.server.user(f"Asker{number}").say(group.group, "/help", openly=True)
    await group.poll()
    assert len(group.said("Playhall help")) == 15


def test_a_long_message_is_cut_between_lines():
    cut = html(Message([[Span("😀" * 100, bold=True)]] * 10), 1024)
    assert cut.count("<b>") == cut.count("</b>") == 5
    assert length(cut.replace("<b>", "").replace("</b>", "")) <= 1024
    assert cut.endswith("…")
