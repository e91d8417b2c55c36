"""Turns interactions into requests, and answers them within Discord's three seconds."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from weakref import WeakSet

import discord
from discord import app_commands

from bots.app import App
from bots.dispatch.requests import Audience, Pressed, Reply, Request, Role, Said, Slash, Upload, person
from bots.dispatch.sending import MessageGone, PlatformError, Posted, Rejected
from bots.dispatch.slowness import if_slow
from bots.platforms.discord.failures import FAILURES, NotPermitted, translated
from bots.platforms.discord.kept_pictures import KeptPictures
from bots.platforms.discord.markup import Layout, body, edit_body, modal
from bots.platforms.discord.pacing import ahead_of_deliveries
from bots.platforms.discord.sender import DISCORD, PLATFORM, place_of
from bots.platforms.discord.tree import MAX_CHOICES
from bots.presentation.messages import Message, split_channel, without_files
from bots.presentation.text import Words, msg
from core.frozen import replace
from core.machines.refusals import Refusal
from core.store.directory import Connection, Person, Place
from core.store.port import StorageDown

log = logging.getLogger(__name__)

# An answer that is ready by then goes out directly, which saves a request and may be public.
DEFER_AFTER_SECONDS = 1.0
COMPLETE_SECONDS = 2.0
MEMBER_SECONDS = 10
CHOICE_LIMIT = 100


class Interactions:
    def __init__(self, app: App, pictures: KeptPictures) -> None:
        self.answering: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._app = app
        self._pictures = pictures

    async def slash(self, interaction: discord.Interaction, command: str, values: Mapping[str, Any]) -> None:
        options: dict[str, str] = {}
        people: dict[str, Person | None] = {}
        for name, value in values.items():
            if isinstance(value, discord.User | discord.Member):
                options[name] = value.mention
                people[value.mention] = None if value.bot else _person(value)
            elif not isinstance(value, discord.Attachment | None):
                options[name] = str(value)
        await self._answer(interaction, Slash(command, options), people)

    async def component(self, interaction: discord.Interaction) -> None:
        """A button press, or the modal that one opened."""
        data: Any = interaction.data
        _, button = split_channel(data["custom_id"])
        if interaction.type is discord.InteractionType.modal_submit:
            await self._answer(interaction, Pressed(button, dict(_fields(data))), {})
        elif form := self._app.dispatcher.form(button, interaction.locale.value):
            with _answering(interaction):
                await interaction.response.send_modal(modal(replace(form, button=data["custom_id"])))
        else:
            await self._answer(interaction, Pressed(button), {})

    async def complete(
        self, interaction: discord.Interaction, command: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            async with asyncio.timeout(COMPLETE_SECONDS):
                offers = await self._app.dispatcher.complete(_request(interaction, {}), command, option)
        except (TimeoutError, StorageDown):
            return []
        fitting = [(label, value) for label, value in offers if typed.strip().casefold() in label.casefold()]
        return [
            app_commands.Choice(name=label[:CHOICE_LIMIT], value=value)
            for label, value in fitting[:MAX_CHOICES]
        ]

    async def outdated(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Answer a command that Discord still offers as an earlier release registered it."""
        if isinstance(error, app_commands.CommandInvokeError):
            log.error("Interaction %s failed", interaction.id, exc_info=error)
            return
        note = msg(
            "That command has changed, and Discord has yet to hear of it. {play} does it all.", play="/play"
        )
        with _answering(interaction):
            await interaction.response.send_message(
                Words(interaction.locale.value).plain(note), ephemeral=True
            )

    async def _answer(
        self, interaction: discord.Interaction, said: Said, people: Mapping[str, Person | None]
    ) -> None:
        if task := asyncio.current_task():
            self.answering.add(task)
        request = _request(interaction, people)
        on_private = interaction.message is not None and (
            interaction.message.flags.ephemeral or not request.place
        )

        async def defer() -> None:
            """In private, as the answer may be a refusal. A private message is changed where it is."""
            with _answering(interaction):
                await interaction.response.defer(ephemeral=True, thinking=not on_private)

        async with if_slow(DEFER_AFTER_SECONDS, defer):
            reply = await self._app.dispatcher.handle(request, said)
        with _answering(interaction):
            posted = await _send_somehow(interaction, reply, self._pictures, on_private=on_private)
            if posted and request.place:
                await self._app.announcer.adopt(reply, request.place, posted)


@contextmanager
def _answering(interaction: discord.Interaction) -> Iterator[None]:
    """A move stands though its answer is lost, and the channel is told of it all the same."""
    try:
        with translated():
            yield
    except PlatformError as error:
        log.warning("Could not answer interaction %s: %r", interaction.id, error)


async def _send_somehow(
    interaction: discord.Interaction, reply: Reply, pictures: KeptPictures, *, on_private: bool
) -> Posted | None:
    """An answer that Discord refuses goes again as a new message of plain words."""
    with suppress(Rejected, NotPermitted, MessageGone), translated():
        return await _send(interaction, reply, Layout.of(reply.message), pictures, on_private=on_private)
    plain = replace(reply, replaces=False, message=without_files(reply.message))
    return await _send(interaction, plain, Layout(embed=False, files=False), pictures, on_private=on_private)


async def _send(
    interaction: discord.Interaction,
    reply: Reply,
    layout: Layout,
    pictures: KeptPictures,
    *,
    on_private: bool,
) -> Posted | None:
    """Returns a public answer."""
    message, public = _with_permission_warning(interaction, reply), reply.audience is Audience.PUBLIC
    if interaction.guild_id is None:
        message, public = message.from_channel(reply.channel), False
    if interaction.message and on_private and reply.replaces and not public:
        await pictures.edit(interaction.message.id, message, layout, partial(_edit_in_place, interaction))
        return None
    if not interaction.response.is_done():
        answered = await interaction.response.send_message(**body(message, layout), ephemeral=not public)
        if answered.message_id:
            pictures.note(answered.message_id, message, layout, answered.resource)
        return Posted(str(answered.message_id), bool(message.picture)) if public else None
    if not (on_private or public):
        await interaction.edit_original_response(**edit_body(message, layout))
        return None
    if not on_private:  # The first follow-up would take the private placeholder's place, and its privacy.
        await interaction.edit_original_response(content=Words(reply.language).plain(msg("Here it is.")))
    followup = await interaction.followup.send(**body(message, layout), ephemeral=not public, wait=True)
    pictures.note(followup.id, message, layout, followup)
    return Posted(str(followup.id), bool(message.picture)) if public else None


async def _edit_in_place(interaction: discord.Interaction, arguments: dict[str, Any]) -> object:
    """Change the message that was pressed, and return Discord's copy of it."""
    if interaction.response.is_done():
        return await interaction.edit_original_response(**arguments)
    answered = await interaction.response.edit_message(**arguments)
    return answered and answered.resource


def _with_permission_warning(interaction: discord.Interaction, reply: Reply) -> Message:
    """Answers always get through, but cards and results need the bot to be let into the channel."""
    allowed, message = interaction.app_permissions, reply.message
    in_thread = isinstance(interaction.channel, discord.Thread)
    may_post = allowed.view_channel and (
        allowed.send_messages_in_threads if in_thread else allowed.send_messages
    )
    if may_post or allowed.administrator or not reply.quiet or interaction.guild_id is None:
        return message
    warning = msg(
        "⚠️ I may not post in this channel. "
        "Ask a manager to let me view it and send messages; until then, use /show."
    )
    return replace(message, lines=[*message.lines, Words(reply.language).spans(warning)])


def _request(interaction: discord.Interaction, people: Mapping[str, Person | None]) -> Request:
    async def role_in(place: Place) -> Role:
        if interaction.guild_id is None:
            return await _role_from_afar(interaction, place)
        allowed = interaction.permissions
        return Role.MANAGER if allowed.manage_guild or allowed.administrator else Role.MEMBER

    place = connection = None
    if guild := interaction.guild_id:
        place = place_of(guild, interaction.channel_id)
        shards = interaction.client.shard_count or 1
        connection = Connection(PLATFORM, place.route % shards, shards)
    who, language = _person(interaction.user), interaction.locale.value
    roles = [str(role.id) for role in getattr(interaction.user, "roles", ())]
    data: Any = interaction.data or {}
    channel, _ = split_channel(data.get("custom_id", ""))
    return Request(
        f"discord:{interaction.id}",
        DISCORD,
        who,
        place,
        role_in,
        connection,
        channel,
        people,
        language=language,
        roles=roles,
        attached=_attached(interaction.client, data),
    )


def _attached(client: discord.Client, data: Any) -> Upload | None:
    """The file of a command's option or of a modal."""
    sent: Any = next(iter(data.get("resolved", {}).get("attachments", {}).values()), None)

    async def read() -> bytes:
        with translated():
            return await client.http.get_from_cdn(sent["url"])

    return Upload(sent["size"], read) if sent else None


async def _role_from_afar(interaction: discord.Interaction, place: Place) -> Role:
    """A button in a DM is good only while its player is still in the server."""
    try:
        async with asyncio.timeout(MEMBER_SECONDS):
            with ahead_of_deliveries():
                await interaction.client.http.get_member(place.chat, interaction.user.id)
    except (discord.NotFound, discord.Forbidden):
        return Role.OUTSIDER
    except FAILURES:
        raise Refusal("try_again", "platform") from None
    return Role.MEMBER


def _person(user: discord.User | discord.Member) -> Person:
    return person(PLATFORM, user.id, user.display_name, user.name)


def _fields(node: Any) -> Iterator[tuple[str, str]]:
    """A modal's text boxes, whether they come inside labels or rows."""
    if "value" in node:
        yield node["custom_id"], node["value"]
    for child in node.get("components") or ([node["component"]] if "component" in node else []):
        yield from _fields(child)
