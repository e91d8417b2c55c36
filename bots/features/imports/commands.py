"""/admin import: a file's preview, and its confirmation."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from bots.dispatch.buttons import fits
from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command, Commands
from bots.dispatch.file_option import File
from bots.dispatch.options import Option, Phrase
from bots.dispatch.reasons import REASON
from bots.dispatch.requests import Audience, Upload
from bots.dispatch.sending import PlatformError
from bots.features.imports import cards
from bots.features.imports.refusals import REFUSALS
from bots.features.imports.staging import Preview, beginning, stage, terms_for, totals_of
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.imports.balances import MOST_BYTES, Balances
from core.imports.files import read_balances, too_large
from core.machines.refusals import Refusal
from core.store.imports import ImportById
from core.store.reads import ChatFacts

# `1,000` and `1.000` are left out, since either could be one or a thousand.
RATE = re.compile(r"(?![1-9][0-9]{0,2}[.,][0-9]{3}$)[0-9]{1,7}(?:[.,][0-9]{1,9}|/[1-9][0-9]{0,9})?")
REMARKS_BESIDE_FILE = 3
SERVER_ID = re.compile("[0-9]{1,20}")


def parse_rate(text: str) -> Fraction:
    if not RATE.fullmatch(text):
        raise Refusal("bad_option", "rate", given=text)
    return Fraction(text.replace(",", "."))


@dataclass(frozen=True)
class Rate(Option):
    async def read(self, text: str, call: Call) -> str:
        parse_rate(text)
        return text


async def import_balances(call: Call) -> Card | Outcome:
    if call["confirm"]:
        draft = await call.read(ImportById(call["confirm"]))
        if draft is None or draft.chat != call.visit.chat or draft.expires is None:
            raise Refusal("too_late", "preview")
        return await call.log_act("imported", totals_of(draft), [beginning(draft, call.visit.channel)])
    if call["file"] is None:
        return _asking_for_file(call)
    try:
        return await _preview_card(call, await _preview(call, call["file"]))
    except Refusal as refusal:
        if refusal.why != "which_server":
            raise
        return _asking_for_server(call, refusal)


async def _preview(call: Call, upload: Upload) -> Preview:
    if upload.size > MOST_BYTES:
        raise too_large()
    assert call.place is not None
    chat = ChatFacts(call.visit.chat, call.hall, None)
    terms = terms_for(
        call.request.platform.account_ids, call.place, chat, parse_rate(call["rate"] or "1"), call["server"]
    )

    async def prepare() -> Callable[[], Balances]:
        try:
            return partial(read_balances, await upload.read(), terms)
        except PlatformError:
            raise Refusal("try_again", "download") from None

    balances = await call.compute(prepare)
    with call.waiting_long():
        return await stage(call.services, chat, terms, balances)


async def _preview_card(call: Call, preview: Preview) -> Card:
    remarks = preview.balances.remarks
    has_file = len(remarks) > cards.REMARKS_SHOWN
    # Beside a file the text is a caption, which must be short.
    shown = cards.preview_lines(preview, REMARKS_BESIDE_FILE if has_file else cards.REMARKS_SHOWN)
    lines, files = [msg("Nothing changes until you confirm."), *shown], {}
    if has_file:

        async def prepare() -> Callable[[], tuple[str, bytes]]:
            return partial(cards.remarks_file, remarks, call.language_for(Audience.PRIVATE))

        files = dict([await call.compute(prepare)])
        lines.append(msg("The attached file lists them all."))
    options = {"confirm": preview.draft.id, **call.carried("reason")}
    confirm = Button(msg("Confirm"), "admin import", options, once=call.token, style="danger")
    title = msg("Undo this import?") if preview.draft.is_undo else msg("Import these balances?")
    return Card(lines, title, [[confirm]], files=files, data=cards.preview_data(preview))


def _asking_for_file(call: Call) -> Card:
    card = cards.help_card()
    if not call.request.platform.has_attachments:
        how = msg("Name the file like this: {example}", example=Code("/admin import file:bank.json"))
        return replace(card, lines=[*card.lines, how])
    given = call.carried("rate", "server", "reason")
    buttons = [Button(msg("Send a file…"), "admin import", given, asks=["file"], style="primary")]
    if call["rate"] is None:
        buttons.append(Button(msg("Set a rate…"), "admin import", given, asks=["rate"], replaces=True))
        return replace(card, buttons=[buttons])
    return replace(
        card, lines=[*card.lines, msg("The rate is {rate}.", rate=Code(call["rate"]))], buttons=[buttons]
    )


def _asking_for_server(call: Call, refusal: Refusal) -> Card:
    """The file is not kept, so each button asks for it again."""
    given = call.carried("rate")
    buttons = [
        Button(server, "admin import", {**given, "server": server}, asks=["file"])
        for server, _ in refusal.details["servers"]
        if SERVER_ID.fullmatch(server) and call.request.platform.has_attachments
    ]
    buttons = [each for each in buttons if fits(each, call.services[Commands])]
    line = REFUSALS["bad_file.which_server"](refusal.details)
    return Card([line], buttons=rows(buttons, 2), refusal=refusal.code)


async def receipt(call: Call, outcome: Outcome) -> Card:
    return Card([msg("Confirmed. I will say in the chat when it is done.")], data=outcome.events[0].data)


COMMAND = Command(
    "admin import",
    msg("Bring in balances from another bot"),
    import_balances,
    [
        File("file", msg("A Red bank, an UnbelievaBoat leaderboard or a CSV")),
        Rate("rate", msg("Chips for each old coin; 0 undoes an import")),
        Phrase("server", msg("Which server of a Red bank, by its id"), longest=20, by_name=True),
        Option("confirm", msg("The import that a Confirm button is for"), hidden=True),
        REASON,
    ],
    receipt=receipt,
    access=Access.MANAGER,
    in_menu=False,
)
