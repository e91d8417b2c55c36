"""The loopback Discord works with a real discord.py client, and its guards really refuse."""

import asyncio
import io
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import discord
import pytest
import yarl
from discord import app_commands, ui
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.fakes.discord import DiscordServer, spec


class Bot(discord.AutoShardedClient):
    """Every command runs `script`, which a test may replace; what it raises goes to `errors`."""

    def __init__(self, **options):
        super().__init__(**{"intents": discord.Intents(guilds=True), "guild_ready_timeout": 0.01} | options)
        self.errors = asyncio.Queue()
        self.tree = app_commands.CommandTree(self)
        rocket = app_commands.Group(name="rocket", description="Rocket")
        self.tree.add_command(rocket)

        @rocket.command(description="Start")
        async def new(interaction, bid: app_commands.Range[int, 1, 99], rival: discord.Member | None = None):
            await interaction.response.send_message(f"{bid!r} {rival and rival.display_name}")

        @new.autocomplete("bid")
        async def suggest(interaction, typed):
            return [app_commands.Choice(name=f"{typed}0", value=int(typed) * 10)]

        @self.tree.command(description="Run the script")
        async def run(interaction):
            try:
                await self.script(interaction)
            except discord.HTTPException as error:
                self.errors.put_nowait(error)

    async def script(self, interaction):
        await interaction.response.send_message("hello")

    async def setup_hook(self):
        await self.tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        pass  # The default sleeps five seconds between shards.


@asynccontextmanager
async def running(dc):
    async with Bot() as bot:
        task = asyncio.create_task(bot.start(dc.token))
        await dc.connected()
        yield bot
    await task


@pytest.fixture
async def dc(monkeypatch):
    # A busy machine must not make answers late.
    async with DiscordServer(shards=2, answer_within=60) as server:
        monkeypatch.setattr(Route, "BASE", server.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.gateway_url))
        yield server


@pytest.fixture
def channel(dc):
    return dc.guild("Club").channel("games")


@pytest.fixture
def ann(channel):
    return channel.guild.member("Ann")


@pytest.fixture
async def bot(dc, channel):
    async with running(dc) as bot:
        yield bot


@pytest.fixture
def sender(bot, channel):
    return bot.get_partial_messageable(channel.id)


@pytest.fixture
def no_spec(monkeypatch, tmp_path):
    monkeypatch.setattr(spec, "SPEC_FILE", tmp_path / "absent.json")


def view_with(label, callback, **options):
    button = ui.Button(label=label, **options)
    button.callback = callback
    return ui.View(timeout=None).add_item(button)


def picture(data):
    return discord.File(io.BytesIO(data), "board.png")


def rows(*custom_ids, label="Go"):
    buttons = [
        [{"type": 2, "style": 1, "label": label, "custom_id": key} for key in row] for row in custom_ids
    ]
    return {"components": [{"type": 1, "components": row} for row in buttons]}


async def refusal(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.status, caught.value.code


async def test_options_are_typed_and_members_resolved(dc, bot, channel, ann):
    result = await ann.slash(channel, "rocket new", bid="50", rival=channel.guild.member("Bob"))
    assert result.message.text == "50 Bob"
    assert channel.messages == [result.message]
    assert (result.deferred, result.modal, dc.violations) == (False, None, [])
    assert (await ann.autocomplete(channel, "rocket new", bid="5")).choices == [{"name": "50", "value": 50}]


@pytest.mark.parametrize(
    ("command", "options"),
    [("nope", {}), ("rocket", {}), ("rocket new", {}), ("rocket new", {"bid": 100}), ("run", {"extra": 1})],
)
async def test_members_cannot_send_what_the_app_refuses(bot, channel, ann, command, options):
    with pytest.raises(ValueError):
        await ann.slash(channel, command, **options)


async def test_each_guild_reaches_its_own_shard_with_permissions(dc, channel, ann):
    other = dc.guild("Other").channel("games")
    boss = other.guild.member("Boss", manager=True)

    async def script(interaction):
        guild = interaction.guild
        await interaction.response.send_message(
            f"{guild.name} {guild.shard_id} {interaction.permissions.manage_guild}"
        )

    async with running(dc) as bot:
        bot.script = script
        assert (await ann.slash(channel, "run")).message.text == "Club 0 False"
        await bot.shards[0].disconnect()
        assert (await boss.slash(other, "run")).message.text == "Other 1 True"


async def test_a_button_opens_a_modal_that_updates_its_message(dc, bot, channel, ann, sender):
    class Bid(ui.Modal, title="Bid"):
        amount = ui.Label(text="Amount", component=ui.TextInput(custom_id="amount", max_length=3))
        note = ui.TextInput(label="Note", custom_id="note", default="none")

        async def on_submit(self, interaction):
            text = f"{self.amount.component.value} {self.note.value}"
            await interaction.response.edit_message(content=text, attachments=[picture(b"new")], view=None)

    view = view_with("Bid", lambda interaction: interaction.response.send_modal(Bid()))
    await sender.send("Open", view=view, file=picture(b"old"))
    [board] = channel.messages
    assert (board.buttons, board.files) == (["Bid"], {"board.png": b"old"})
    opened = await ann.press(board, "Bid")
    with pytest.raises(ValueError, match="length of amount"):
        await ann.submit(opened, {"amount": "1234"})
    assert (await ann.submit(opened, {"amount": "12"})).message is board
    assert (board.text, board.buttons, board.edits, board.files) == ("12 none", [], 1, {"board.png": b"new"})
    assert dc.violations == []


async def test_a_defer_decides_who_sees_the_first_followup(bot, channel, ann):
    async def script(interaction):
        await interaction.response.defer()
        await interaction.followup.send("secret", ephemeral=True)

    bot.script = script
    result = await ann.slash(channel, "run")
    assert (result.deferred, result.message.ephemeral, result.message.edits) == (True, False, 0)
    assert channel.messages == [result.message]


async def test_an_ephemeral_message_is_only_for_its_member(bot, channel, ann, sender):
    async def pressed(interaction):
        await interaction.response.defer()
        await interaction.edit_original_response(content="after")

    view = view_with("More", pressed)
    bot.script = lambda interaction: interaction.response.send_message("before", view=view, ephemeral=True)
    message = (await ann.slash(channel, "run")).message
    assert message.ephemeral and channel.messages == []
    assert await refusal(sender.fetch_message(message.id)) == (404, 10008)
    with pytest.raises(ValueError, match="cannot see"):
        await channel.guild.member("Bob").press(message, "More")
    result = await ann.press(message, "More")
    assert (result.deferred, result.message, message.text) == (True, message, "after")


async def test_a_disabled_button_cannot_be_pressed(channel, ann, sender):
    await sender.send(view=view_with("Go", None, disabled=True))
    with pytest.raises(ValueError, match="no enabled button"):
        await ann.press(channel.messages[0], "Go")


async def test_the_original_can_be_read_and_deleted(bot, channel, ann):
    async def script(interaction):
        await interaction.response.send_message("first")
        await interaction.followup.send((await interaction.original_response()).content + " again")
        await interaction.delete_original_response()
        await interaction.edit_original_response(content="gone")

    bot.script = script
    await ann.slash(channel, "run")
    assert (await bot.errors.get()).code == 10008
    assert [message.text for message in channel.messages] == ["first again"]


async def test_a_late_answer_is_refused(dc, bot, channel, ann):
    dc.answer_within = 0
    with pytest.raises(TimeoutError, match="no answer"):
        await ann.slash(channel, "run")
    assert (await bot.errors.get()).code == 10062
    assert len(dc.violations) == 1 and channel.messages == []


async def test_a_second_answer_is_a_violation(dc, bot, channel, ann):
    async def script(interaction):
        await interaction.response.send_message("one")
        await discord.InteractionResponse(interaction).send_message("two")

    bot.script = script
    await ann.slash(channel, "run")
    assert (await bot.errors.get()).code == 40060
    assert len(dc.violations) == 1


async def test_a_redelivery_is_refused_without_blame(dc, bot, channel, ann):
    await dc.redeliver(await ann.slash(channel, "run"))
    assert (await bot.errors.get()).code == 40060
    assert dc.violations == [] and len(channel.messages) == 1


def modal_titled(title):
    return ui.Modal(title=title).add_item(ui.TextInput(label="Amount"))


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (lambda interaction: interaction.followup.send("early"), "10015"),
        (lambda interaction: interaction.response.send_modal(modal_titled("x" * 46)), "modal title"),
        (lambda interaction: interaction.response.send_message("x" * 2001), "content"),
    ],
)
async def test_a_refused_answer_can_be_followed_by_a_good_one(
    dc, bot, channel, ann, no_spec, script, complaint
):
    async def recover(interaction):
        await refusal(script(interaction))
        await interaction.response.send_message("sorry")

    bot.script = recover
    assert (await ann.slash(channel, "run")).message.text == "sorry"
    assert complaint in dc.violations[0]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"content": "x" * 2001}, "content"),
        ({"content": " "}, "empty"),
        ({"content": "x", "nonce": "n" * 26}, "nonce"),
        ({"content": "x", "attachments": [{"id": 0}]}, "not uploaded"),
        ({"embeds": [{"title": "x"}] * 11}, "embeds"),
        ({"embeds": [{"title": "x" * 257}]}, "embed title"),
        ({"embeds": [{"description": "x" * 4097}]}, "embed description"),
        ({"embeds": [{"footer": {"text": "x" * 2049}}]}, "embed footer"),
        ({"embeds": [{"fields": [{"name": "x", "value": "x"}] * 26}]}, "embed fields"),
        ({"embeds": [{"fields": [{"name": "x", "value": "x" * 1025}]}]}, "field value"),
        ({"embeds": [{"description": "x" * 3001}] * 2}, "all embed text"),
        (rows([""]), "custom_id has length 0"),
        (rows(["x" * 101]), "custom_id has length 101"),
        (rows("a", "a"), "repeated"),
        (rows("abcdef"), "row has length 6"),
        (rows(*"abcdef"), "rows has length 6"),
        (rows("a", label="x" * 81), "button label"),
    ],
)
async def test_limits_hold_without_the_spec(dc, bot, channel, no_spec, body, complaint):
    request = bot.http.request(Route("POST", f"/channels/{channel.id}/messages"), json=body)
    assert (await refusal(request))[0] == 400
    assert complaint in dc.violations[0] and channel.messages == []


async def test_a_message_at_the_limits_is_accepted(dc, bot, channel):
    body = rows(*([f"{row}{column}" * 50 for column in range(5)] for row in range(5)), label="x" * 80)
    body |= {"content": "x" * 2000, "embeds": [{"description": "x" * 3000}] * 2}
    await bot.http.request(Route("POST", f"/channels/{channel.id}/messages"), json=body)
    assert len(channel.messages[0].buttons) == 25


@pytest.mark.skipif(not spec.SPEC_FILE.exists(), reason="no copy of Discord's OpenAPI description")
async def test_the_spec_is_enforced(dc, sender):
    assert await refusal(sender.send(embed=discord.Embed(title="x", colour=1 << 24))) == (400, 50035)
    assert "spec: /embeds/0/color" in dc.violations[0]


async def test_bad_commands_leave_the_synced_ones(dc, bot):
    request = bot.http.bulk_upsert_global_commands(bot.application_id, [{"name": "Up", "description": "x"}])
    assert await refusal(request) == (400, 50035)
    assert [command["name"] for command in dc.commands] == ["rocket", "run"]


async def test_a_nonce_returns_the_earlier_message_until_forgotten(channel, sender):
    first = await sender.send("one", nonce="7")
    assert (await sender.send("two", nonce="7")).id == first.id
    channel.forget_nonces()
    await sender.send("three", nonce="7")
    assert [message.text for message in channel.messages] == ["one", "three"]


async def test_history_pages_from_either_end(sender):
    sent = [await sender.send(text) for text in "abcd"]
    assert [message.content async for message in sender.history(after=sent[0], limit=2)] == ["b", "c"]
    assert [message.content async for message in sender.history(limit=2)] == ["d", "c"]


async def test_an_edit_keeps_what_it_leaves_out(channel, sender):
    embed = discord.Embed(title="T", description="D").set_footer(text="F")
    sent = await sender.send("old", embed=embed, file=picture(b"png"))
    await sent.edit(content="new")
    [message] = channel.messages
    assert (message.text, message.files, message.edits) == ("new\nT\nD\nF", {"board.png": b"png"}, 1)
    await sent.delete()
    assert channel.messages == []


async def test_pings_honour_allowed_mentions(channel, sender):
    for allowed in (None, discord.AllowedMentions.none()):
        await sender.send("<@1> <@2> @everyone", allowed_mentions=allowed)
    only_two = discord.AllowedMentions(everyone=False, users=[discord.Object(2)])
    await sender.send("<@1> <@2> @everyone", allowed_mentions=only_two)
    assert [message.pinged for message in channel.messages] == [[1, 2, "everyone"], [], [2]]


async def test_missing_things_are_errors_but_only_unknown_routes_are_violations(dc, bot, channel, sender):
    sent = await sender.send("soon gone")
    channel.delete(channel.messages[0])
    assert await refusal(sent.edit(content="x")) == (404, 10008)
    assert await refusal(bot.get_partial_messageable(1).send("x")) == (404, 10003)
    assert dc.violations == []
    assert await refusal(bot.fetch_user(1)) == (404, 0)
    assert dc.violations == ["GET /users/1: 0 Unknown route"]


async def test_planned_failures_run_out(dc, channel, sender):
    dc.fail("POST", "/channels/*/messages", 403, 50013)
    dc.fail("POST", "/channels/*/messages", 429, 0, times=2)
    assert await refusal(sender.send("refused")) == (403, 50013)
    await sender.send("retried")
    assert [call.status for call in dc.calls if call.method == "POST"] == [403, 429, 429, 200]
    assert len(channel.messages) == 1 and dc.violations == []


async def test_a_wrong_token_cannot_log_in(dc):
    async with Bot() as bot:
        with pytest.raises(discord.LoginFailure):
            await bot.login("wrong")


async def test_privileged_intents_are_refused(dc):
    async with Bot(intents=discord.Intents.all()) as bot:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await bot.start(dc.token)


async def test_a_resume_replays_what_was_missed(dc, bot, channel, ann):
    resumed = asyncio.create_task(bot.wait_for("shard_resumed"))
    await dc.disconnect()
    assert (await ann.slash(channel, "run")).message.text == "hello"
    await resumed
    await dc.connected()


CHILD = """
import sys
import discord, yarl
from tests.fakes.test_discord import Bot
discord.http.Route.BASE = sys.argv[1]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(sys.argv[2])
Bot().run(sys.argv[3], log_handler=None)
"""


async def test_a_killed_process_can_be_replaced(dc, channel, ann):
    command = (sys.executable, "-c", CHILD, dc.api_url, dc.gateway_url, dc.token)
    for _ in range(2):
        process = await asyncio.create_subprocess_exec(*command, cwd=Path(__file__).parents[2])
        try:
            await dc.connected()
            await ann.slash(channel, "run")
        finally:
            process.kill()
            await process.wait()
    assert len(channel.messages) == 2 and dc.violations == []
