"""The command menus: one for players and one for a group's admins, in each language."""

import json
from collections.abc import Sequence

from telegram import Bot, BotCommand, BotCommandScope, BotCommandScopeAllChatAdministrators

from bots.dispatch.commands import Access, Command, Commands
from bots.dispatch.sending import PlatformError, Rejected
from bots.platforms.telegram.failures import translated
from bots.presentation.locales import ENGLISH, languages
from bots.presentation.text import Words

MENU_BYTES = 3999  # Telegram refuses a whole menu past a size that it does not publish: about twice this.


async def set_menus(bot: Bot, commands: Commands) -> None:
    """Set every menu that can be. Raises the last refusal, if there was one."""
    for_admins = [each for each in commands if each.in_menu]
    for_players = [each for each in for_admins if each.access is Access.EVERYONE]
    refusals: list[PlatformError] = []
    for language in languages():
        for listed, scope in ((for_players, None), (for_admins, BotCommandScopeAllChatAdministrators())):
            try:
                await _set_menu(bot, menu(listed, language), scope, language)
            except Rejected as error:
                refusals.append(error)
    if refusals:
        raise refusals[-1]


def menu(commands: Sequence[Command], language: str) -> list[BotCommand]:
    """Telegram's menu of commands.

    If installed games make it too long, the last of the games' and cups' commands are left out.
    """
    entries = {
        each.name: BotCommand(each.name.replace(" ", "_"), Words(language).plain(each.description))
        for each in commands
    }
    spare = [each.name for each in sorted(commands, key=lambda each: each.group not in ("", "admin"))]
    while (
        len(json.dumps([each.to_dict() for each in entries.values()], ensure_ascii=False).encode())
        > MENU_BYTES
    ):
        del entries[spare.pop()]
    return list(entries.values())


async def _set_menu(
    bot: Bot, entries: list[BotCommand], scope: BotCommandScope | None, language: str
) -> None:
    """English is also the menu for every language that has none. A refused one is cut to /play and /help."""
    code = None if language == ENGLISH else language
    try:
        with translated():
            await bot.set_my_commands(entries, scope, code)
    except Rejected:
        with translated():
            await bot.set_my_commands(
                [each for each in entries if each.command in ("play", "help")], scope, code
            )
        raise
