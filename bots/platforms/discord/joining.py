"""Being added to a server: where to say hello, and what the bot may not do there."""

import logging

import discord

from bots.dispatch.services import Services
from bots.features.halls.welcome import welcome
from bots.platforms.discord.sender import PLATFORM, place_of
from core.store.port import StorageDown

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)
# The bot is often invited before it is started. This must be shorter than a receipt lasts.
STILL_NEW_SECONDS = 2 * 86400


def invite_link(application: int, *, with_roles: bool = False) -> str:
    """The address at which a manager adds the bot to a server."""
    return discord.utils.oauth_url(
        application, permissions=PERMISSIONS | discord.Permissions(manage_roles=with_roles)
    )


async def greet_if_new(services: Services, guild: discord.Guild) -> None:
    joined = guild.me and guild.me.joined_at
    if not joined or joined.timestamp() < services.clock.now() - STILL_NEW_SECONDS:
        return
    for channel in filter(None, [guild.system_channel, *guild.text_channels]):
        allowed = channel.permissions_for(guild.me)
        if allowed.view_channel and allowed.send_messages:
            break
    else:
        log.warning("Server %s lets the bot post in no channel, so it got no welcome", guild.id)
        return
    lacks = [name for name, needed in PERMISSIONS if needed and not getattr(allowed, name)]
    key = f"{PLATFORM}:joined:{services.vault.mark(f'{guild.id} {joined}')[:32]}"
    try:
        await welcome(services, key, place_of(guild.id, channel.id), guild.preferred_locale.value, lacks)
    except StorageDown as error:
        log.warning("A welcome must wait for storage and the next connection: %s", error)
