import discord
import pytest

from bots.dispatch.commands import Commands
from bots.platforms.discord.markup import Layout, body, markdown
from bots.presentation.messages import Message
from bots.presentation.text import Span
from tests.clubs.club import DAY, HOUR


async def test_the_tree_is_made_from_the_command_table_with_every_option_optional(guild):
    leaves = {
        each.qualified_name: each for each in guild.client.tree.walk_commands() if hasattr(each, "parameters")
    }
    commands = list(guild.app.services[Commands])
    assert set(leaves) == {command.name for command in commands}
    for command in commands:
        options = leaves[command.name].parameters
        assert [option.name for option in options] == [option.name for option in command.typed_options]
        assert not any(option.required for option in options)
    assert leaves["give"].get_parameter("amount").type is discord.AppCommandOptionType.string
    assert leaves["give"].get_parameter("player").type is discord.AppCommandOptionType.user


async def test_what_is_typed_is_private_and_so_are_refusals(guild):
    ana, ben = guild.members("Ana", "Ben")
    await ana.says("/rocket new bid:50")
    assert (await ben.says("/rocket join fuel:67 payload:43")).private
    refusal = await ben.says("/admin grant amount:5")
    assert (refusal.private, "Only those who manage" in refusal.text) == (True, True)
    assert (await ben.says("/show match:nosuch")).private
    assert not any("payload 43" in seen.text for seen in ana.visible())


async def test_a_match_autocompletes_from_this_hall_only(guild):
    ana, ben, cy = guild.members("Ana", "Ben", "Cy")
    matches = [await ana.opens(), await ben.opens("/rocket new bid:5")]
    offered = await cy.actor.autocomplete(guild.room, "rocket join", "match", "")
    assert [choice["value"] for choice in offered] == matches[::-1]
    [choice] = await cy.actor.autocomplete(guild.room, "rocket join", "match", "ana")
    assert "Ana (1 of 4), free" in choice["name"]

    elsewhere = guild.env.create_guild("Elsewhere")
    room, stranger = (
        elsewhere.create_text_channel("games"),
        elsewhere.add_member(guild.env.create_user("dee")),
    )
    assert await stranger.autocomplete(room, "rocket join", "match", "") == []
    assert "no such match" in (await stranger.slash(room, "show", match=matches[0])).response.content


async def test_a_picker_is_one_private_message_edited_in_place(guild):
    ana, ben = guild.members("Ana", "Ben")
    await ana.says("/rocket new")
    await ben.presses("Join", guild.card())
    await ben.presses("Custom…")
    await ben.types(fuel=" 67", payload=43)
    await ben.presses("Confirm")
    [private] = [seen for seen in ben.visible() if seen.private]
    assert (private.buttons, "Sealed: fuel" in private.text) == ([], True)


async def test_a_modal_that_was_open_during_a_restart_still_works(guild):
    ana, ben = guild.members("Ana", "Ben")
    await ana.says("/rocket new")
    await ben.presses("Custom…", guild.card())
    await guild.restart()
    assert "Confirm" in (await ben.types(fuel=67, payload=43)).buttons


async def test_no_view_is_kept_in_memory(guild):
    ana = guild.member("Ana")
    await ana.says("/rocket new")
    await ana.presses("Custom…", guild.card())
    store = guild.client._connection._view_store
    assert (store._views, store._modals, store._synced_message_views) == ({}, {}, {})


async def test_a_member_who_never_played_can_be_given_chips_but_a_bot_cannot(guild):
    mod, ana = guild.manager(), guild.member("Ana")
    await mod.says(f"/admin grant {ana.mention} 1,500")
    assert guild.news("granted")[0].pinged == {ana.account}
    assert await ana.balance() == 2500
    other = guild.guild.add_member(guild.env.create_user("otherbot", bot=True))
    refused = await mod.actor.slash(guild.room, "admin grant", player=other, amount="5")
    assert "Bots have no wallet" in refused.response.content


async def test_a_closed_channel_is_left_alone_until_someone_plays_there_again(guild):
    ana = guild.member("Ana")
    guild.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=1)
    await ana.says("/rocket new")
    posts = [each for each in guild.env.http_requests if each.path.endswith("/messages")]
    assert (len(posts), guild.channel) == (1, [])
    await ana.says("/rocket load fuel:70 payload:40")
    assert ["Ana (host): 🔒 loaded" in seen.text for seen in guild.channel] == [True]


async def test_without_the_permission_to_embed_the_words_get_through(guild):
    guild.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=1)
    await guild.member("Ana").says("/rocket new")
    assert guild.card().source.embeds == []
    assert "Safe" in guild.card().buttons


async def test_a_host_is_told_when_the_bot_may_not_post(guild):
    hidden = {guild.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    room = guild.guild.create_text_channel("quiet", overwrites=hidden)
    answer = await guild.guild.add_member(guild.guild.owner).slash(room, "rocket new")
    assert "I may not post in this channel" in answer.response.content


async def test_a_failed_post_is_retried_with_the_same_nonce(guild):
    guild.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    await guild.member("Ana").says("/rocket new")
    posts = [each.json for each in guild.env.http_requests if each.path.endswith("/messages") and each.json]
    assert len(posts) == 3
    assert len({post["nonce"] for post in posts}) == 1
    assert all(post["enforce_nonce"] for post in posts)


async def test_a_card_in_an_archived_thread_is_posted_again(guild):
    await guild.member("Ana").says("/rocket new")
    guild.env.inject_error("PATCH", "/channels/*", status=400, code=50083, times=1)
    await guild.wait(20 * HOUR)
    assert "Commitment" in guild.channel[-1].text
    await guild.wait(DAY)
    assert len(guild.said("expired")) == 2


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("<#1>", r"\<\#1\>"),
        ("[x](https://y.z)", r"\[x\]\(https\://y.z\)"),
        ("# a\\", "\\# a\\\\"),
        ("||a|| ~~b~~", r"\|\|a\|\| \~\~b\~\~"),
        ("@everyone", "\\@\u200beveryone"),
    ],
)
def test_users_text_is_escaped(text, escaped):
    assert markdown([Span(text, "literal")]) == escaped


async def test_a_long_message_is_cut_between_lines():
    content = body(Message([[Span("x" * 300, "code")]] * 10), Layout(False, False))["content"]
    assert (len(content) <= 2000, content.count("`"), content[-1]) == (True, 12, "…")
