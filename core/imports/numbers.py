"""Reads a column of balances, whose marks for thousands and decimals depend on who saved it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

from core.imports.balances import QUOTED_LENGTH, bad_file

OTHER = {".": ",", ",": "."}
PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,4})?|[+-]?inf(?:inity)?")
# By decimal mark. Thousands may also be set apart by a space or an apostrophe, and lakhs come in twos.
WRITTEN = {
    point: re.compile(
        rf"[+-]?(?:[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{2,3}})*[{other} '][0-9]{{3}}|[0-9]*)"
        rf"(?:[{point}][0-9]+)?(?:e[+-]?[0-9]+)?"
    )
    for point, other in OTHER.items()
}
LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'", "∞": "inf"})


def plain_number(text: str) -> Decimal | str:
    """A number as a program writes it, or else the text."""
    text = text.strip().lower()
    return Decimal(text) if len(text) <= QUOTED_LENGTH and PLAIN.fullmatch(text) else text[:QUOTED_LENGTH]


def read_column(cells: Iterable[tuple[int, str]]) -> Iterator[Decimal | str]:
    """Each cell's number, or its text. A cell comes with its line, in case the column is ambiguous."""
    tidy = [(line, _tidied(text)) for line, text in cells]
    point = _decimal_mark(tidy)
    unmarked = str.maketrans({point: ".", OTHER[point]: None, " ": None, "'": None})
    for _, text in tidy:
        if text.isdecimal() or WRITTEN[point].fullmatch(text):
            yield plain_number(text.translate(unmarked))
        else:
            yield plain_number(text) if "inf" in text else text


def _tidied(text: str) -> str:
    """Without a currency's sign, and with an accountant's brackets or closing minus as a sign."""
    if len(text) > QUOTED_LENGTH:
        return "…"
    if text.isascii() and text.isdecimal():
        return text
    letters = unicodedata.normalize("NFKC", text).lower().translate(LOOKALIKES)
    text = " ".join(
        "".join(each for each in letters if unicodedata.category(each) not in ("Sc", "So")).split()
    )
    text = text.removeprefix("'")
    if owed := re.fullmatch(r"\( ?(.+?) ?\)|(.+?) ?-|- (.+)", text):
        return "-" + "".join(owed.groups(""))
    return text


def _decimal_mark(cells: list[tuple[int, str]]) -> str:
    """`1.500` alone could be either, so the rest of the column must tell."""
    proofs: dict[str, tuple[int, str]] = {}
    doubtful, has_bare = [], False
    for line, text in cells:
        if "." not in text and "," not in text:
            has_bare = has_bare or text.isdecimal()
            continue
        fitting = [point for point, pattern in WRITTEN.items() if pattern.fullmatch(text)]
        if len(fitting) == 1:
            proofs.setdefault(fitting[0], (line, text))
        elif fitting:
            doubtful.append((line, text))
    if len(proofs) > 1:
        line, text = max(proofs.values())
        raise bad_file("mixed_marks", line=line, given=text)
    if proofs or not doubtful:
        return next(iter(proofs), ".")
    # Decimals that are padded with a zero would be shown on every number, so beside `250`, `1.500` has none.
    marks = {text[-4] for _, text in doubtful}
    if has_bare and len(marks) == 1 and any(text.endswith("0") for _, text in doubtful):
        return OTHER[marks.pop()]
    raise bad_file("ambiguous_number", line=doubtful[0][0], given=doubtful[0][1])
