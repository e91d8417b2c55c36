"""`playhall import`: the same preview and import as in a chat, for an operator."""

import asyncio
import sys
from dataclasses import dataclass

import typer

from bots.app import open_app
from bots.cli.terminal import print_line
from bots.dispatch.file_option import local_file
from bots.dispatch.refusals import refusal_text
from bots.dispatch.services import Services
from bots.features.imports.cards import preview_lines
from bots.features.imports.commands import parse_rate
from bots.features.imports.paying import advance_imports
from bots.features.imports.refusals import REFUSALS
from bots.features.imports.staging import beginning, stage, terms_for, totals_of
from bots.platforms import discord, telegram
from bots.platforms.console.screen import CONSOLE
from bots.presentation.text import Words
from bots.settings.model import BadSettings, Settings
from core.engine.clock import SystemClock
from core.halls.acts import Act
from core.halls.state import hall_ref
from core.imports.balances import MOST_BYTES
from core.imports.files import read_balances, too_large
from core.machines.follow_ups import carrying
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.store.directory import Place
from core.store.imports import AllChats, Import, ImportsUnderWay
from core.store.reads import ChatAt

ACCOUNT_IDS = {
    CONSOLE.name: CONSOLE.account_ids,
    "discord": discord.ACCOUNT_IDS,
    "telegram": telegram.ACCOUNT_IDS,
}
WALLETS_AT_ONCE = 1000
CHATS_LISTED = 20
PAUSE_SECONDS, MOST_PAUSES = 0.2, 150


@dataclass(frozen=True)
class ImportRequest:
    file: str
    chat: str | None
    rate: str
    server: str | None
    is_confirmed: bool


async def import_file(settings: Settings, asked: ImportRequest) -> None:
    """Raises `BadSettings` with whatever is wrong, the file included."""
    try:
        upload, rate = local_file(asked.file), parse_rate(asked.rate)
        if upload.size > MOST_BYTES:
            raise too_large()
        async with open_app(settings, SystemClock()) as app:
            services = app.services
            place = _chosen(await services.store.read(AllChats()), asked.chat)
            chat = await services.store.read(ChatAt(place))
            assert chat is not None
            await _finish(services, chat.hall)  # One that was cut short.
            terms = terms_for(ACCOUNT_IDS[place.platform], place, chat, rate, asked.server)
            preview = await stage(services, chat, terms, read_balances(await upload.read(), terms))
            print_line(f"Into {_name(place)}:")
            for line in preview_lines(preview, remarks_shown=None):
                print_line(Words().plain(line))
            if not (asked.is_confirmed or (sys.stdin.isatty() and typer.confirm("Go ahead?"))):
                print_line("Nothing was changed. To import it, add --yes.")
                return
            await _confirm(services, preview.draft)
            print_line("Confirmed. If this is cut short, Playhall finishes it when it next runs.")
            await _finish(services, chat.hall)
            print_line("OK: it is done.")
    except Refusal as refusal:
        raise BadSettings(
            Words().plain(refusal_text(refusal, REFUSALS)).replace("server:", "--server")
        ) from None


def _name(place: Place) -> str:
    return f"{place.platform}:{place.chat}"


def _chosen(chats: list[Place], wanted: str | None) -> Place:
    fitting = [each for each in chats if wanted in (None, each.chat, _name(each))]
    if len(fitting) == 1:
        return fitting[0]
    if not chats:
        raise BadSettings("This store has no hall yet. Add the bot to a server or group first.")
    names = ", ".join(map(_name, chats[:CHATS_LISTED])) + ", …" * (len(chats) > CHATS_LISTED)
    raise BadSettings(f"Name the server or group with --chat and its id. This store has: {names}")


async def _confirm(services: Services, draft: Import) -> None:
    args = {**Act(event="imported", data=dict(totals_of(draft))), **carrying([beginning(draft, "")])}
    await services.engine.submit(draft.hall, hall_ref(draft.hall), Move("act", args=args, creates="hall"))


async def _finish(services: Services, hall: str) -> None:
    """Workers that share the store may be doing the same, and then some batches are lost to them."""
    pauses = 0
    while any(each.hall == hall for each in await services.store.read(ImportsUnderWay())):
        pauses = 0 if await advance_imports(services, WALLETS_AT_ONCE) else pauses + 1
        if pauses > MOST_PAUSES:
            raise Refusal("try_again", "importing")
        await asyncio.sleep(PAUSE_SECONDS if pauses else 0)
