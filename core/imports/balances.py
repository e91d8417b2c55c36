"""What a file of balances comes to, whatever its format, and the checks that all formats share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from core.machines.ledger import MAX_AMOUNT
from core.machines.refusals import Refusal

MOST_ROWS, MOST_BYTES = 200_000, 20 * 2**20
QUOTED_LENGTH = 64  # What is kept of a name, or of a value that could not be used.
SPREADSHEET_DIGITS = 15
SCIENTIFIC = re.compile(r"[0-9]+(?:[.,][0-9]+)?e\+?[0-9]+|[0-9]{15,}[.,][0-9]+", re.IGNORECASE)
FAR_DIGITS = 30  # No rate brings a number of so many digits, or of so many leading zeros, into range.

Format: TypeAlias = Literal["red", "unbelievaboat", "sheet", "playhall"]
Cause: TypeAlias = Literal[
    "negative",
    "infinite",
    "too_large",
    "no_balance",
    "no_number",
    "no_id",
    "repeated",
    "conflicting",
    "erased",
]


class Row(NamedTuple):
    """One member as the file has them. `balance` is text where that is not a number."""

    line: int
    account: str
    name: str
    balance: Decimal | str


class Remark(NamedTuple):
    """A row that is skipped or, if it is negative, taken as 0."""

    line: int
    account: str
    cause: Cause


@dataclass(frozen=True)
class Terms:
    """How a file is to be read for one chat."""

    platform: str
    account_ids: str  # A pattern for the platform's ids.
    chat: str  # Its id on the platform.
    own_halls: tuple[str, ...]  # Whose exports are refused.
    rate: Fraction = Fraction(1)
    server: str = ""  # Which of a file's servers to take, if not `chat`.


@dataclass
class Balances:
    """What a file says. Its rows are four lists in step, which pass between processes far faster."""

    format: Format
    lines: list[int] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    amounts: list[int] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    other_server: str = ""  # The rows are those of a server that is not this chat.
    pages: tuple[int, int] = (1, 1)  # How many the file has, of how many there are.


def bad_file(why: str, **details: object) -> Refusal:
    return Refusal("bad_file", why, **details)


def too_many_rows() -> Refusal:
    return Refusal("too_long", "rows", most=MOST_ROWS)


def checked(balances: Balances, rows: Iterable[Row], terms: Terms) -> Balances:
    """Add the rows that can be imported, scaled by the rate, and remark on the others."""
    rows = list(rows)
    _refuse_rounded_ids(rows)
    is_id, first = re.compile(terms.account_ids).fullmatch, {row.account: row for row in reversed(rows)}
    conflicting = {row.account for row in rows if row.balance != first[row.account].balance}
    for row in rows:
        cause: Cause | None
        amount, cause = _amount(row.balance, terms.rate)
        if not is_id(row.account):
            amount, cause = None, "no_id"
        elif row.account in conflicting:
            amount, cause = None, "conflicting"
        elif row is not first[row.account]:
            amount, cause = None, "repeated"
        if cause:
            balances.remarks.append(Remark(row.line, row.account[:QUOTED_LENGTH], cause))
        if amount is not None:
            balances.lines.append(row.line)
            balances.accounts.append(row.account)
            balances.names.append(row.name[:QUOTED_LENGTH])
            balances.amounts.append(amount)
    if not rows:
        raise bad_file("no_rows")
    if not balances.accounts:
        line, account, cause = balances.remarks[0]
        raise bad_file("no_usable_row", line=line, account=account, cause=cause)
    return balances


def _amount(balance: Decimal | str, rate: Fraction) -> tuple[int | None, Cause | None]:
    """Whole chips, rounded down."""
    if isinstance(balance, str):
        return None, "no_number" if balance else "no_balance"
    if balance.is_infinite():
        return None, "infinite"
    if balance < 0:
        return 0, "negative"
    if not balance or balance.adjusted() < -FAR_DIGITS:
        return 0, None
    if balance.adjusted() > FAR_DIGITS:
        return None, "too_large"
    top, bottom = balance.as_integer_ratio()
    amount = top * rate.numerator // (bottom * rate.denominator)
    return (amount, None) if amount <= MAX_AMOUNT else (None, "too_large")


def _refuse_rounded_ids(rows: list[Row]) -> None:
    """A spreadsheet keeps 15 digits of a number, and an id that has lost the rest names the wrong person.

    A true id may end in zeros too, though hardly one in a hundred does.
    """
    suspects, long_ids = [], 0
    for row in rows:
        if SCIENTIFIC.fullmatch(row.account):
            raise bad_file("rounded_ids", line=row.line, given=row.account[:QUOTED_LENGTH])
        if len(row.account) > SPREADSHEET_DIGITS + 1 and row.account.isdecimal():
            long_ids += 1
            if not row.account[SPREADSHEET_DIGITS:].strip("0"):
                suspects.append(row)
    if len(suspects) > min(long_ids / 2, 5 + long_ids / 20):
        raise bad_file("rounded_ids", line=suspects[0].line, given=suspects[0].account[:QUOTED_LENGTH])
