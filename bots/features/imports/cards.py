"""What an import says: its preview, its line in the log, and that it is done."""

from collections.abc import Mapping, Sequence

from bots.dispatch.attachments import attachment, csv_bytes
from bots.features.imports.staging import Preview
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Code, Joined, Text, Who, Words, chips, msg, nmsg, quoted
from core.engine.journal import Entry
from core.imports.balances import MOST_BYTES, MOST_ROWS, Cause, Format, Remark
from core.imports.machine import ImportTotals
from core.machines.machine import Data, Event

REMARKS_SHOWN = 8
FORMATS: Mapping[Format, Text] = {
    "red": msg("A Red-DiscordBot bank"),
    "unbelievaboat": msg("An UnbelievaBoat leaderboard"),
    "sheet": msg("A spreadsheet"),
    "playhall": msg("A Playhall export"),
}
CAUSES: Mapping[Cause, Text] = {
    "negative": msg("the balance is negative, so it becomes 0"),
    "infinite": msg("the balance is infinite"),
    "too_large": msg("the balance is too large; try a lower rate"),
    "no_balance": msg("it has no balance"),
    "no_number": msg("the balance is not a number"),
    "no_id": msg("that is not the id of an account on this platform"),
    "repeated": msg("it repeats an earlier row"),
    "conflicting": msg("the account is listed with different balances"),
    "erased": msg("they have had their data erased"),
}


def members(count: int) -> Text:
    return nmsg("{n} member", "{n} members", count)


def remark_line(remark: Remark) -> Text:
    return msg(
        "Line {line}, {account}: {cause}.",
        line=str(remark.line),
        account=quoted(remark.account or "—"),
        cause=CAUSES[remark.cause],
    )


def preview_lines(preview: Preview, remarks_shown: int | None = REMARKS_SHOWN) -> list[Text]:
    draft, balances = preview.draft, preview.balances
    size = [members(draft.members), *([] if draft.is_undo else [chips(draft.total)])]
    lines: list[Text] = [Joined([FORMATS[balances.format], *map(Bold, size)], " · ")]
    if balances.other_server:
        lines.append(
            msg("⚠️ These are the balances of another server, {id}.", id=quoted(balances.other_server))
        )
    if (pages := balances.pages)[0] < pages[1]:
        lines.append(
            msg(
                "⚠️ Pages are missing: the file has {has} of {all}. Import the others too.",
                has=pages[0],
                all=pages[1],
            )
        )
    lines += _undoing(preview) if draft.is_undo else _adding(preview)
    if skipped := _skipped(balances.remarks):
        lines.append(Bold(nmsg("{n} row is skipped.", "{n} rows are skipped.", len(skipped))))
    return [*lines, *map(remark_line, balances.remarks[:remarks_shown])]


def _adding(preview: Preview) -> list[Text]:
    top = [msg("{name} ({amount})", name=name, amount=amount) for name, amount in preview.top]
    lines: list[Text] = [
        msg("The richest: {players}", players=Joined(top)),
        msg(
            "Added to a wallet that is here: {here}. "
            "In place of the starting chips, when they first play: {new}.",
            here=members(preview.with_wallet),
            new=members(preview.draft.members - preview.with_wallet),
        ),
    ]
    if preview.imported_before:
        lines.append(
            msg(
                "Imported before, so only the difference applies: {before}. Of those, unchanged: {same}.",
                before=members(preview.imported_before),
                same=preview.unchanged,
            )
        )
    return lines


def _undoing(preview: Preview) -> list[Text]:
    return [
        msg(
            "This takes back what was imported, as far as the chips are still there, and returns any "
            "starting chips that it replaced. It concerns {members}.",
            members=members(preview.imported_before),
        )
    ]


def _skipped(remarks: Sequence[Remark]) -> list[Remark]:
    return [each for each in remarks if each.cause != "negative"]


def preview_data(preview: Preview) -> Data:
    remarks = preview.balances.remarks
    return {
        "format": preview.balances.format,
        "members": preview.draft.members,
        "total": preview.draft.total,
        "top": [{"name": name, "amount": amount} for name, amount in preview.top],
        "skipped": len(_skipped(remarks)),
        "remarks": [each._asdict() for each in remarks[:REMARKS_SHOWN]],
    }


def remarks_file(remarks: Sequence[Remark], language: str) -> tuple[str, bytes]:
    causes = {cause: Words(language).plain(text) for cause, text in CAUSES.items()}
    # The apostrophe keeps a spreadsheet from rounding the id.
    rows = ((each.line, f"'{each.account}", causes[each.cause]) for each in remarks)
    return attachment("import-remarks.csv", csv_bytes([("line", "account", "remark"), *rows]))


def log_line(entry: Entry) -> Text:
    totals = entry.events[0].read(ImportTotals)
    by, who = Who(entry.by) if entry.by else msg("The bot's operator"), members(totals["members"])
    if totals["is_undo"]:
        return msg("{by} undid an import: {members}.", by=by, members=who)
    return msg(
        "{by} imported balances: {members}, {chips}.", by=by, members=who, chips=chips(totals["amount"])
    )


def done_card(event: Event) -> Card:
    totals = event.read(ImportTotals)
    if totals["is_undo"]:
        return Card([msg("📥 An import of balances has been undone.")], data=totals)
    line = msg(
        "📥 Balances have been imported: {members}, {chips}. {balance} shows yours.",
        members=members(totals["members"]),
        chips=chips(totals["amount"]),
        balance=Code("/balance"),
    )
    return Card([line], data=totals)


def help_card() -> Card:
    lines = [
        msg("{command} brings balances from another bot. It reads:", command=Code("/admin import")),
        msg("• Red-DiscordBot: {path} from its data folder", path=Code("cogs/Bank/settings.json")),
        msg("• UnbelievaBoat: the leaderboard from its API, saved as JSON"),
        msg("• A CSV file with the headings {id} and {balance}", id=Code("id"), balance=Code("balance")),
        msg(
            "You see a preview first. {rate} scales the balances, and {undo} undoes an import.",
            rate=Code("rate:0.1"),
            undo=Code("rate:0"),
        ),
        msg("A file may have {rows} rows and {size} MB.", rows=MOST_ROWS, size=MOST_BYTES // 2**20),
    ]
    return Card(lines, msg("Importing"))
