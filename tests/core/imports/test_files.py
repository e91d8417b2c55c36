import gzip
import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.platforms.discord.sender import DISCORD
from core.imports.balances import MOST_BYTES, MOST_ROWS, Terms
from core.imports.files import read_balances
from core.machines.refusals import Refusal

SERVER, OTHER_SERVER = "910000000000000321", "920000000000000654"
ANA, BEN, CY = "511111111111111113", "622222222222222227", "1733333333333333331"
HELD = {ANA: 1500, BEN: 250, CY: 0}
TERMS = Terms("discord", DISCORD.account_ids, SERVER, ("ourhall",))


def red(held, server=SERVER, **more):
    accounts = {
        account: {"balance": balance, "name": f"n{account[-4:]}"} for account, balance in held.items()
    }
    bank = {"MEMBER": {server: accounts}} if server else {"GLOBAL": {"is_global": True}, "USER": accounts}
    return json.dumps({"384734293238749": bank | more}, indent=1).encode()


def sheet(held):
    return "".join(
        f"{account},{balance}\n" for account, balance in [("id", "balance"), *held.items()]
    ).encode()


def read(content, **terms):
    return read_balances(content.encode() if isinstance(content, str) else content, replace(TERMS, **terms))


def amounts(content, **terms):
    found = read(content, **terms)
    return dict(zip(found.accounts, found.amounts, strict=True))


USERS = [
    {"user_id": account, "cash": -50, "bank": held + 50, "total": str(held)} for account, held in HELD.items()
]
FORMS = {
    "red": red(HELD),
    "global red": red(HELD, None, MEMBER={SERVER: {ANA: {"balance": 9}}}),
    "red with floats": red({account: held + 0.75 for account, held in HELD.items()}),
    "red of another server": red(HELD, OTHER_SERVER),
    "unbelievaboat": json.dumps(USERS),
    "a page of it": json.dumps({"users": USERS, "total_pages": 1}),
    "with numbers for ids": json.dumps([{"user_id": int(each), "cash": held} for each, held in HELD.items()]),
    "in a code block": f"```json\n{json.dumps(USERS)}\n```\n",
    "csv": sheet(HELD),
    "gzipped": gzip.compress(sheet(HELD)),
    "excel's unicode text": sheet(HELD).decode().replace(",", "\t").encode("utf-16"),
    "spanish": f"\ufeffBanco\r\n\r\nID de usuario;SALDO\r\n{ANA};1.500,00\r\n;\r\n{BEN};250,00\r\n{CY};0,00",
    "russian": f"Имя;ID пользователя;Баланс\nАня;{ANA};1 500\nБорис;{BEN};250\nСаша;{CY};0\n".encode(
        "cp1251"
    ),
    "ids kept as text": f'user id,cash,bank\n="{ANA}",500,"1,000"\n\'{BEN},250,\n<@{CY}>,0,0\n',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_balances(form):
    assert amounts(FORMS[form]) == HELD


def test_a_rate_scales_exactly_and_rounds_down():
    assert amounts(sheet({ANA: 10**17 + 9, BEN: 29}), rate=Fraction(1, 10**6)) == {ANA: 10**11, BEN: 0}
    assert amounts(sheet({ANA: 100}), rate=Fraction("0.29")) == {ANA: 29}


def test_each_row_that_is_not_taken_as_it_stands_is_listed_with_its_line():
    ids = [str(int(ANA) + number) for number in range(6)]
    rows = zip(
        [*ids, "@ana", ids[0], ids[5]], ["7", "-5", "Infinity", "", "lots", "1", "3", "7", "2"], strict=True
    )
    found = read("id,balance\n" + "\n".join(map(",".join, rows)))
    assert list(zip(found.accounts, found.amounts, strict=True)) == [(ids[0], 7), (ids[1], 0)]
    assert [(each.line, each.cause) for each in found.remarks] == [
        (3, "negative"),
        (4, "infinite"),
        (5, "no_balance"),
        (6, "no_number"),
        (7, "conflicting"),
        (8, "no_id"),
        (9, "repeated"),
        (10, "conflicting"),
    ]


def test_missing_pages_are_counted():
    assert read(json.dumps({"users": USERS, "totalPages": 4})).pages == (1, 4)


def test_a_bank_of_several_servers_gives_this_one_or_asks():
    both = red({}, MEMBER={SERVER: {ANA: {"balance": 1}}, OTHER_SERVER: {BEN: {"balance": 2}}})
    assert (amounts(both), amounts(both, server=OTHER_SERVER)) == ({ANA: 1}, {BEN: 2})
    with pytest.raises(Refusal) as asked:
        read(both, chat="1")
    assert asked.value.details == {"servers": [[SERVER, 1], [OTHER_SERVER, 1]]}


def test_one_true_id_may_end_in_zeros():
    assert len(amounts(sheet(HELD | {"544444444444444000": 1}))) == 4


BAD = {
    "rounded_ids": (sheet({each[:15].ljust(len(each), "0"): 1 for each in HELD}), 2),
    "rounded_ids in a cell": (sheet({ANA: 1, "4.12346E+17": 2}), 3),
    "ambiguous_number": (sheet({ANA: "1.234"}), 2),
    "mixed_marks": (f"id;balance\n{ANA};1,5\n{BEN};2.5\n", 3),
    "wide_row": (sheet({ANA: "1,500"}), 2),
    "quotes": (sheet({ANA: 1, BEN: '"2'}), 3),
    "twin_columns": (f"id,balance,saldo\n{ANA},1,2\n", 1),
    "not_json": (b"\n".join(red(HELD).split(b"\n")[:6]), 6),
    "not_json but a comment": (b"// saved today\n" + red(HELD), 1),
    "no_usable_row": (sheet({"ana": 1}), 2),
    "no_headings": (f"{ANA},1\n", None),
    "no_rows": (" \n", None),
    "unknown_json": ("[" * 100_000, None),
    "workbook": (b"PK\x03\x04", None),
    "database": (b"SQLite format 3\0", None),
    "damaged": (gzip.compress(sheet(HELD))[:-9], None),
    "own_export": (f"id,balance,hall\ndiscord:{ANA},1,playhall:ourhall\n", None),
    "rows": ("id,balance\n" + "1,1\n" * (MOST_ROWS + 1), None),
    "file": (gzip.compress(b" " * (MOST_BYTES + 1), 1), None),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_with_its_cause_and_line(fault):
    content, line = BAD[fault]
    with pytest.raises(Refusal) as refused:
        read(content)
    assert (refused.value.why, refused.value.details.get("line")) == (fault.split()[0], line)


@settings(max_examples=300)
@given(
    st.sampled_from([each if isinstance(each, bytes) else each.encode() for each in FORMS.values()]),
    st.integers(0, 400),
    st.integers(0, 12),
    st.binary(max_size=3) | st.text('{}[]",:;-.e9\n\\', max_size=6).map(str.encode),
)
def test_a_damaged_file_is_refused_or_gives_whole_chips(content, at, lost, put):
    at %= len(content)
    try:
        found = amounts(content[:at] + put + content[at + lost :])
    except Refusal as refusal:
        assert refusal.code == "bad_file"
    else:
        assert all(account.isdecimal() and type(held) is int and held >= 0 for account, held in found.items())
