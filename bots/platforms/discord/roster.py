"""Asks whether someone is still in a server. Being told when they leave would need a privileged intent."""

import discord

from bots.platforms.discord.failures import translated
from core.store.order import Attendee

UNKNOWN_MEMBER = 10007


async def is_in_server(client: discord.Client, who: Attendee) -> bool:
    with translated():
        try:
            await client.http.get_member(who.place.chat, who.account)
        except (discord.NotFound, discord.Forbidden) as error:
            return error.code != UNKNOWN_MEMBER  # The bot itself may have been removed.
    return True
