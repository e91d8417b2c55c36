"""Reads the JSON that Red-DiscordBot and UnbelievaBoat keep their balances in."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from core.imports.balances import (
    MOST_ROWS,
    QUOTED_LENGTH,
    Balances,
    Row,
    Terms,
    bad_file,
    checked,
    too_many_rows,
)
from core.imports.numbers import plain_number
from core.imports.sheets import added_up

RED_BANK = "384734293238749"
SERVERS_OFFERED = 8
TO_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+[{}]', re.DOTALL)


class _Object(dict[str, Any]):
    """A JSON object that knows the line where it starts. Its numbers are text, so no id is rounded."""

    __slots__ = ("line",)
    line: int


def read_bot_file(text: str, terms: Terms) -> Balances:
    data = _parsed(text)
    if isinstance(data, _Object) and RED_BANK in data:
        return _red(_part(data, RED_BANK), terms)
    items = data if isinstance(data, list) else [data]
    if all(isinstance(each, _Object) and isinstance(each.get("users"), list) for each in items):
        return _unbelievaboat([user for page in items for user in page["users"]], items, terms)
    if any(isinstance(each, _Object) and "user_id" in each for each in items):
        return _unbelievaboat(items, [], terms)
    raise bad_file("unknown_json")


def _red(bank: _Object, terms: Terms) -> Balances:
    balances = Balances("red")
    if _part(bank, "GLOBAL").get("is_global") is True:
        accounts = _part(bank, "USER")
    else:
        servers = _part(bank, "MEMBER")
        server = _server(servers, terms)
        accounts, balances.other_server = _part(servers, server), "" if server == terms.chat else server
    if len(accounts) > MOST_ROWS:
        raise too_many_rows()
    held = ((account, _part(accounts, account)) for account in accounts)
    rows = (
        Row(each.line, account.strip(), _text(each.get("name")), _number(each.get("balance")))
        for account, each in held
    )
    return checked(balances, rows, terms)


def _server(servers: _Object, terms: Terms) -> str:
    """One file covers all of that bot's servers."""
    sizes = {server: size for server in servers if (size := len(_part(servers, server)))}
    if not sizes:
        raise bad_file("no_rows")
    if (wanted := terms.server or terms.chat) in sizes:
        return wanted
    if len(sizes) == 1 and not terms.server:
        return next(iter(sizes))
    largest = sorted(sizes.items(), key=lambda each: -each[1])[:SERVERS_OFFERED]
    raise bad_file("which_server", servers=[[server[:QUOTED_LENGTH], size] for server, size in largest])


def _unbelievaboat(users: list[Any], pages: list[_Object], terms: Terms) -> Balances:
    if len(users) > MOST_ROWS:
        raise too_many_rows()
    if not all(isinstance(user, _Object) for user in users):
        raise bad_file("unknown_json")
    counts = [_text(page.get("total_pages", page.get("totalPages"))) for page in pages]
    all_pages = max((int(count) for count in counts if re.fullmatch("[0-9]{1,9}", count)), default=0)
    rows = (Row(user.line, _text(user.get("user_id")).strip(), "", _total(user)) for user in users)
    return checked(Balances("unbelievaboat", pages=(len(pages), all_pages)), rows, terms)


def _total(user: _Object) -> Decimal | str:
    if user.get("total") is not None:
        return _number(user["total"])
    return added_up([_number(user.get("cash")), _number(user.get("bank"))])


def _number(value: object) -> Decimal | str:
    return "" if value is None else plain_number(value) if isinstance(value, str) else type(value).__name__


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _part(whole: _Object, key: str) -> _Object:
    """The object under a key, or an empty one."""
    if not isinstance(part := whole.get(key), _Object):
        part = _Object()
        part.line = whole.line
    return part


def _parsed(text: str) -> Any:
    lines = _first_lines(text)

    def located(pairs: list[tuple[str, Any]]) -> _Object:
        found = _Object(pairs)
        found.line = next(lines)
        for key, value in pairs if len(found) < len(pairs) else ():
            if found[key] != value:
                raise bad_file("twin_keys", line=found.line, given=key[:QUOTED_LENGTH])
        return found

    try:
        return json.loads(text, object_pairs_hook=located, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise bad_file("not_json", line=error.lineno, column=error.colno) from None
    except RecursionError:
        raise bad_file("unknown_json") from None


def _first_lines(text: str) -> Iterator[int]:
    """The line where each object starts, in the order that they end, which is how the parser gives them."""
    line, position, unclosed = 1, 0, []
    while found := TO_NEXT_BRACE.match(text, position):
        line, position = line + text.count("\n", position, found.end()), found.end()
        if text[position - 1] == "{":
            unclosed.append(line)
        else:
            yield unclosed.pop()
