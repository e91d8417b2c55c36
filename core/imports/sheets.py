"""Reads balances from a spreadsheet saved as CSV, which Playhall's own export is too."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from core.imports.balances import MOST_ROWS, Balances, Row, Terms, bad_file, checked, too_many_rows
from core.imports.numbers import read_column
from core.plain_text import without_invisible
from core.store.directory import name_key

SEPARATORS = ",;\t|"
TITLE_ROWS = 50
EXPORT_MARK = "playhall:"  # Before the hall's id, in each row of an export.
# Headings in each language, without spaces or accents. An earlier group is preferred to a later one.
IDS = (
    "userid discordid telegramid accountid memberid playerid discorduserid telegramuserid "
    "iddeusuario iddelusuario idusuario iddecuenta iddediscord iddetelegram iddemiembro iddejugador "
    "idпользователя idаккаунта idучастника idигрока идентификаторпользователя",
    "id uid identificador ид аиди идентификатор",
    "account cuenta аккаунт учетнаязапись",
    "user member player usuario miembro jugador пользователь участник игрок",
    "name username nombre имя",
)
NAMES = ("name displayname nombre имя", "username nickname nick nombredeusuario apodo ник имяпользователя")
TOTALS = "total итого всего"
BALANCES = (
    f"{TOTALS} totalbalance saldototal networth",
    "balance saldo баланс остаток",
    "chips fichas фишки",
    "amount currencyamount credits coins money points cantidad importe monedas creditos dinero puntos "
    "сумма монеты кредиты деньги очки",
)
PARTS = (
    "cash wallet efectivo cartera наличные кошелек",
    "bank banco банк",
)  # Added up, if there is no total.
# How people keep a spreadsheet from rounding an id, and a pasted mention.
WRAPPED_ID = re.compile(r"""="(.*)"|'(.*)|<@!?([0-9]+)>""")


@dataclass(frozen=True)
class _Columns:
    account: int
    amounts: Sequence[int]
    name: int | None
    hall: int | None
    width: int


def read_sheet(text: str, terms: Terms) -> Balances:
    columns, records = _past_headings(text)
    kept: list[tuple[int, str, str, tuple[str, ...]]] = []
    is_export = False
    for line, cells in records:
        if any(cells[columns.width :]):
            raise bad_file("wide_row", line=line)
        cells += [""] * (columns.width - len(cells))
        if columns.hall is not None and cells[columns.hall].lower().startswith(EXPORT_MARK):
            is_export = True
            if cells[columns.hall].lower().removeprefix(EXPORT_MARK) in terms.own_halls:
                raise bad_file("own_export")
        name = "" if columns.name is None else cells[columns.name]
        account = _account(cells[columns.account], terms.platform)
        kept.append((line, account, name, tuple(cells[each] for each in columns.amounts)))
        if len(kept) > MOST_ROWS:
            raise too_many_rows()
    numbers, count = read_column((row[0], cell) for row in kept for cell in row[3]), len(columns.amounts)
    rows = [Row(*row[:3], added_up(list(islice(numbers, count)))) for row in kept]
    return checked(Balances("playhall" if is_export else "sheet"), rows, terms)


def added_up(parts: Sequence[Decimal | str]) -> Decimal | str:
    """The sum of a member's balances, such as cash and bank. One may be left empty."""
    numbers = [each for each in parts if isinstance(each, Decimal)]
    if not numbers or any(each for each in parts if isinstance(each, str)):
        return max(each for each in parts if isinstance(each, str))
    return next((each for each in numbers if each.is_infinite()), None) or sum(numbers[1:], numbers[0])


def _past_headings(text: str) -> tuple[_Columns, Iterator[tuple[int, list[str]]]]:
    """The separator is whichever gives a row of headings."""
    for separator in SEPARATORS:
        for line, cells in islice(_records(text, separator, strict=False), TITLE_ROWS):
            headings = list(map(_heading, cells))
            if _matching(headings, IDS) and (_matching(headings, BALANCES) or _matching(headings, PARTS)):
                end = line + sum(cell.count("\n") for cell in cells)
                return _columns(line, headings, cells), _records(text, separator, after=end)
    raise bad_file("no_headings")


def _records(
    text: str, separator: str, *, after: int = 0, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row that has anything in it, with the line where it starts."""
    lines = islice(io.StringIO(text, newline=None), after, None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), after + 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = after + reader.line_num + 1
    except csv.Error:
        if strict:  # Otherwise the separator is only being tried.
            raise bad_file("quotes", line=line) from None


def _columns(line: int, headings: Sequence[str], cells: Sequence[str]) -> _Columns:
    def only(found: Sequence[int]) -> int:
        if len(found) > 1:
            raise bad_file("twin_columns", line=line, first=cells[found[0]], second=cells[found[1]])
        return found[0]

    cash, bank = (_matching(headings, [group]) for group in PARTS)
    total = _matching(headings, BALANCES[:1])
    amounts = [total] if total else [_matching(headings, BALANCES) or cash, bank]
    names = _matching(headings, NAMES)
    return _Columns(
        account=only(_matching(headings, IDS)),
        amounts=[only(each) for each in amounts if each],
        name=names[0] if names else None,
        hall=headings.index("hall") if "hall" in headings else None,
        width=max(index for index, cell in enumerate(cells) if cell) + 1,
    )


def _matching(headings: Sequence[str], groups: Sequence[str]) -> list[int]:
    for words in map(str.split, groups):
        if found := [index for index, heading in enumerate(headings) if heading in words]:
            return found
    return []


def _heading(cell: str) -> str:
    """Its letters and digits, without a unit in brackets."""
    return "".join(
        filter(str.isalnum, unicodedata.normalize("NFKD", cell[:100].partition("(")[0].casefold()))
    )


def _account(cell: str, platform: str) -> str:
    if cell.isascii() and cell.isdecimal():
        return cell
    cell = without_invisible(unicodedata.normalize("NFKC", cell))
    if wrapped := WRAPPED_ID.fullmatch(cell):
        cell = "".join(wrapped.groups(""))
    if _heading(cell) in TOTALS.split():  # A last row that adds up the others.
        return ""
    return name_key(cell).removeprefix(f"{platform}:")
