"""/admin export: this chat's own accounts as a spreadsheet, which another hall can import."""

from collections.abc import Callable, Sequence
from functools import partial

from bots.dispatch.attachments import attachment, csv_bytes
from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.features.imports.cards import members
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import Text, chips, msg
from core.imports.sheets import EXPORT_MARK
from core.store.imports import ChatAccounts, Unclaimed

PAGE_ROWS = 1000


async def export(call: Call) -> Card:
    games, platform = list(call.services[Games]), call.request.platform.name
    rows: list[tuple[object, ...]] = []
    total = 0

    async def prepare() -> Callable[[], tuple[str, bytes]]:
        nonlocal total
        after = ""
        while page := await call.read(ChatAccounts(call.hall, call.visit.chat, platform, after, PAGE_ROWS)):
            after, total = page[-1].account, total + sum(each.balance for each in page)
            for each in page:
                # With its platform in front an id is text, which no spreadsheet rounds.
                ratings = (each.ratings.get(game, "") for game in games)
                rows.append(
                    (f"{platform}:{each.account}", each.name, each.balance, *ratings, EXPORT_MARK + call.hall)
                )
        return partial(_file, ("id", "name", "balance", *(f"{game} rating" for game in games), "hall"), rows)

    files = dict([await call.compute(prepare)])
    await call.log_act("exported", {})
    lines: list[Text] = [
        msg(
            "This chat's accounts: {members}, {chips}. Chips that are staked just now are not counted.",
            members=members(len(rows)),
            chips=chips(total),
        )
    ]
    if waiting := await call.read(Unclaimed(call.hall)):
        lines.append(
            msg(
                "Left out, since they were imported but have never played "
                "and I keep no id of theirs: {members}.",
                members=members(waiting),
            )
        )
    return Card(lines, files=files, data={"members": len(rows), "total": total, "unclaimed": waiting})


def _file(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> tuple[str, bytes]:
    return attachment("playhall-balances.csv", csv_bytes([headings, *rows]))


COMMAND = Command(
    "admin export",
    msg("Get this chat's balances as a spreadsheet"),
    export,
    access=Access.MANAGER,
    in_menu=False,
)
