"""A new community's first minute. Discord's joining is in test_discord_loopback.py."""

import pytest

from tests.bots.features.pairing.test_across_platforms import pair


async def added(group, by="en", status="member"):
    owner = group.manager()
    owner.user.language_code = by
    update = group.group.add_bot(owner.user, status)
    await group.poll()
    await group.settle()
    return owner, update


async def test_a_group_gets_one_card_though_the_news_and_the_invite_links_start_both_come(group):
    owner, update = await added(group)
    group.server.redeliver(update)
    await owner.says(f"/start@{group.server.username} play")
    await group.restart()
    group.server.redeliver(update)
    await group.poll()
    await group.settle()
    [card] = group.channel
    assert ("Welcome to Playhall" in card.text, card.buttons[0]) == (True, "Play")


async def test_the_card_names_just_what_the_bot_may_not_do(group):
    group.group.permissions["can_send_photos"] = False
    await added(group)
    [card] = group.channel
    assert [name in card.text for name in ("Send Photos", "Send Files", "Delete Messages")] == [
        True,
        False,
        True,
    ]


async def test_an_admin_bot_lacks_nothing_and_being_promoted_is_not_joining(group):
    owner, _ = await added(group, status="administrator")
    await group.wait(120)
    group.group.change_bot_status("member", owner.user.to_json())
    await group.poll()
    await group.settle()
    [card] = group.channel
    assert "lack" not in card.text


async def test_a_hall_starts_in_the_language_of_whoever_added_the_bot_and_keeps_its_own_later(group):
    owner, _ = await added(group, by="ru")
    assert "Welcome" not in group.channel[0].text
    await owner.presses("English", group.channel[0])
    group.group.kick_bot()
    await group.wait(120)
    await added(group, by="es")
    assert "Welcome to Playhall" in group.channel[-1].text


async def test_a_paired_chat_is_not_welcomed_when_the_bot_returns_to_the_other(both):
    guild, group = both
    await pair(guild, group)
    group.group.kick_bot()
    await added(group)
    assert [len(club.news("Welcome to Playhall")) for club in (group, guild)] == [1, 0]


async def test_the_welcome_is_nobodys_act_in_the_admin_log(group):
    owner, _ = await added(group)
    assert "nothing on this page" in (await owner.says("/admin log")).text


@pytest.mark.parametrize("game", ["Race bots", "Practise kicks", "Duel a bot"])
async def test_a_newcomer_is_in_a_game_after_two_presses(group, game):
    """On Telegram there is a third the first time: Start, to open the private chat."""
    await added(group)
    ana = group.member("Ana")
    await ana.presses(game, await ana.presses("Play", group.channel[0]))
    [match] = group.matches()
    assert len([seat for seat in (await group.view(match))["players"] if not seat["bot"]]) == 1
