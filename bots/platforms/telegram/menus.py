"""The command menus: one for players and one for a group's admins, in each language."""

import json
from collections.abc import Sequence

from telegram import Bot, BotCommand, BotCommandScope, BotCommandScopeAllChatAdministrators

from bots.dispatch.commands import Access, Command, Commands
from bots.dispatch.requests import Audience
from bots.dispatch.sending import PlatformError, Rejected
from bots.platforms.telegram.failures import translated
from bots.presentation.locales import ENGLISH, languages
from bots.presentation.text import Words, msg

MENU_BYTES = 5499  # Telegram refuses a whole menu past a size that it does not publish: about 7,800.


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
    """Telegram's menu of commands. Nobody else sees one typed, unless its answer is for everyone.

    An app goes by the first word, so `/rocket` is listed to hide `/rocket join 70 40`.
    If installed games make it too long, those words are left out, then the last games' and cups' commands.
    """
    words = Words(language)
    entries = {
        each.name: _entry(each.name, words.plain(each.description), each.audience is not Audience.PUBLIC)
        for each in commands
    }
    groups = list(dict.fromkeys(each.group for each in commands if each.group))
    entries |= {group: _entry(group, words.plain(msg("How it works")), is_ephemeral=True) for group in groups}
    spare = [
        each.name for each in sorted(commands, key=lambda each: each.group not in ("", "admin"))
    ] + groups
    while (
        len(json.dumps([each.to_dict() for each in entries.values()], ensure_ascii=False).encode())
        > MENU_BYTES
    ):
        del entries[spare.pop()]
    return list(entries.values())


def _entry(name: str, description: str, is_ephemeral: bool) -> BotCommand:
    return BotCommand(
        name.replace(" ", "_"), description, api_kwargs={"is_ephemeral": True} if is_ephemeral else None
    )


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
