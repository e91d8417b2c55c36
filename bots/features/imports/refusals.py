"""Why a file is refused: the line, the cause, and what to do."""

from bots.dispatch.feature import RefusalWording
from bots.features.imports.cards import members, remark_line
from bots.presentation.text import Code, Joined, Text, msg, quoted
from core.imports.balances import Remark
from core.machines.machine import Data


def _at(details: Data) -> dict[str, Text]:
    return {"line": str(details["line"]), "given": quoted(details.get("given", ""))}


REFUSALS: RefusalWording = {
    "bad_option.rate": lambda d: msg(
        "{given} is not a rate that I can be sure of. Write it like 2, 0.5, 1000 or 1/100.",
        given=quoted(d["given"]),
    ),
    "too_long.file": lambda d: msg("That file is over {most} MB. Import it in parts.", most=d["most"]),
    "too_long.rows": lambda d: msg("That file has over {most} rows. Import it in parts.", most=d["most"]),
    "too_late.preview": lambda d: msg(
        "That preview has been used, replaced or left too long. Send the file again."
    ),
    "try_again.importing": lambda d: msg("An import is under way in this hall. Try again in a minute."),
    "try_again.download": lambda d: msg("I could not fetch that file. Please send it again."),
    "bad_file": lambda d: msg("That file has no balances in it."),
    "bad_file.no_usable_row": lambda d: msg(
        "No row of that file can be imported here. {first}", first=remark_line(Remark(**d))
    ),
    "bad_file.damaged": lambda d: msg("That file is damaged or cut short. Download it again."),
    "bad_file.workbook": lambda d: msg(
        "That is a workbook or an archive. Save the sheet as CSV, and send that."
    ),
    "bad_file.database": lambda d: msg(
        "That is a database. Export its ids and balances as CSV, and send that."
    ),
    "bad_file.not_text": lambda d: msg(
        "Line {line} is not text that I can read. Save the file as UTF-8.", **_at(d)
    ),
    "bad_file.not_json": lambda d: msg(
        "The JSON breaks off or goes wrong at line {line}, column {column}. Copy the whole file again.",
        line=str(d["line"]),
        column=str(d["column"]),
    ),
    "bad_file.unknown_json": lambda d: msg(
        "That JSON is neither a Red bank nor an UnbelievaBoat leaderboard."
    ),
    "bad_file.twin_keys": lambda d: msg(
        "The object at line {line} gives {given} twice, with different values. Remove one.", **_at(d)
    ),
    "bad_file.which_server": lambda d: msg(
        "That bank has balances for these servers: {servers}. Send it again with {option} and the id of one.",
        servers=Joined(
            [msg("{name} ({amount})", name=Code(each), amount=members(size)) for each, size in d["servers"]]
        ),
        option=Code("server:"),
    ),
    "bad_file.no_headings": lambda d: msg(
        "I found no row of headings. Put {id} above the accounts' ids, and {balance} above their balances.",
        id=Code("id"),
        balance=Code("balance"),
    ),
    "bad_file.twin_columns": lambda d: msg(
        "Line {line} has both {first} and {second}, and I cannot tell which to use. Remove or rename one.",
        line=str(d["line"]),
        first=quoted(d["first"]),
        second=quoted(d["second"]),
    ),
    "bad_file.quotes": lambda d: msg(
        "A quotation mark in the row at line {line} is out of place or never closed.", **_at(d)
    ),
    "bad_file.wide_row": lambda d: msg(
        "Line {line} has more cells than there are headings. Put quotes around any value with a comma in it.",
        **_at(d),
    ),
    "bad_file.ambiguous_number": lambda d: msg(
        "The mark in {given}, at line {line}, could be for thousands or decimals. Save balances without it.",
        **_at(d),
    ),
    "bad_file.mixed_marks": lambda d: msg(
        "{given}, at line {line}, uses commas and dots differently from an earlier row. Write all alike.",
        **_at(d),
    ),
    "bad_file.rounded_ids": lambda d: msg(
        "A spreadsheet has rounded the ids, such as {given} at line {line}, "
        "so they would name the wrong people. Start again from the original, "
        "and set that column's format to Text before you paste or import it.",
        **_at(d),
    ),
    "bad_file.own_export": lambda d: msg(
        "That is this hall's own export. Importing it would double every balance."
    ),
}
