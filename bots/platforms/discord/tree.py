"""Discord's slash commands, generated from the command table."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol

import discord
from discord import app_commands

from bots.dispatch.commands import Command, Commands
from bots.dispatch.options import Choice, Number, Option
from bots.platforms.discord.failures import translated
from bots.platforms.discord.sender import DISCORD
from bots.presentation.locales import ENGLISH, spoken
from bots.presentation.text import Sentence, Words

MAX_CHOICES = 25
ENTRY_POINT = 4  # The type of the command that Discord gives an app with Activities.
Completer = Callable[[discord.Interaction, str], Awaitable[list[app_commands.Choice[str]]]]


class Handlers(Protocol):
    async def slash(
        self, interaction: discord.Interaction, command: str, values: Mapping[str, Any]
    ) -> None: ...

    async def complete(
        self, interaction: discord.Interaction, command: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]: ...

    async def outdated(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None: ...


class Translations(app_commands.Translator):
    """Descriptions only. Names stay as they are, so that help and habits hold in every language."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = spoken(locale.value)
        if language == ENGLISH or "sentence" not in string.extras:
            return None
        return Words(language).plain(string.extras["sentence"])[: DISCORD.limits.description]


def _described(sentence: Sentence) -> app_commands.locale_str:
    return app_commands.locale_str(Words().plain(sentence), sentence=sentence)


def build_tree(client: discord.Client, commands: Commands, handlers: Handlers) -> app_commands.CommandTree:
    tree = app_commands.CommandTree(
        client,
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )
    groups = {
        name: app_commands.Group(name=name, description=_described(about))
        for name, about in commands.groups.items()
    }
    for command in commands:
        (groups.get(command.group) or tree).add_command(_slash_command(command, handlers))
    for group in groups.values():
        tree.add_command(group)
    tree.error(handlers.outdated)
    return tree


async def register_commands(tree: app_commands.CommandTree) -> None:
    """Replace the bot's commands with the tree's. `tree.sync` would drop an Entry Point, and be refused."""
    http, application = tree.client.http, tree.client.application_id or 0
    ours: list[Any] = [
        await each.get_translated_payload(tree, Translations()) for each in tree.get_commands()
    ]
    with translated():
        registered: list[Any] = await http.get_global_commands(application)
        kept = [each for each in registered if each.get("type") == ENTRY_POINT]
        await http.bulk_upsert_global_commands(application, [*ours, *kept])


def _slash_command(command: Command, handlers: Handlers) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, **values: Any) -> None:
        await handlers.slash(interaction, command.name, values)

    # discord.py reads options from a signature. All are optional, so that a bare command opens a picker.
    options, keyword = command.typed_options, inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter(each.name, keyword, default=None, annotation=_annotation(each)) for each in options
    ]
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    callback.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]

    slash: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=command.name.split()[-1], description=_described(command.description), callback=callback
    )
    if command.personal or not command.needs_hall:
        slash.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=True)
    app_commands.describe(**{option.name: _described(option.description) for option in options})(slash)
    for option in options:
        if isinstance(option, Choice) and len(option.choices) <= MAX_CHOICES:
            choices = [app_commands.Choice(name=choice, value=choice) for choice in option.choices]
            app_commands.choices(**{option.name: choices})(slash)
        elif option.completes or isinstance(option, Choice):
            slash.autocomplete(option.name)(_completer(command, option, handlers))  # type: ignore[arg-type]
    return slash


def _annotation(option: Option) -> Any:
    if isinstance(option, Number):
        return app_commands.Range[int, option.least, option.most]
    if option.takes_file:
        return discord.Attachment
    return discord.User if option.names_player else str


def _completer(command: Command, option: Option, handlers: Handlers) -> Completer:
    async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await handlers.complete(interaction, command.name, option.name, typed)

    return complete
