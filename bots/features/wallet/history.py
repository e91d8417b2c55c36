"""/history: a player's own ledger lines."""

from collections.abc import Callable, Mapping

from bots.dispatch.call import Call
from bots.dispatch.feature import Features
from bots.dispatch.pickers import PAGE_SIZE, page_buttons, page_window
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Code, Joined, Text, When, msg
from core.machines import ledger
from core.machines.ids import looks_like_match_id
from core.machines.machine import View
from core.store.reads import Posting, Statement


async def history(call: Call) -> Card:
    found = await call.read(Statement(ledger.wallet(call.hall, call.player), **page_window(call)))
    wording = {
        reason: words for each in call.services[Features] for reason, words in each.ledger_lines.items()
    }
    shown = found[:PAGE_SIZE]
    return Card(
        [_line(posting, wording) for posting in shown] or [msg("There is nothing on this page.")],
        title=msg("Your chips, newest first"),
        buttons=[page_buttons(call, len(found))],
        data={"items": [_item(posting) for posting in shown]},
    )


def _line(posting: Posting, wording: Mapping[str, Callable[[Posting], Text]]) -> Text:
    return msg(
        "{change} {reason} → {balance} · {when}",
        change=Bold(Joined(["+" if posting.amount > 0 else "−", abs(posting.amount)], "")),
        reason=wording.get(posting.reason, _unworded)(posting),
        balance=posting.balance,
        when=When(posting.at),
    )


def _unworded(posting: Posting) -> Text:
    return Joined([posting.reason, Code(posting.party)], " ")


def _item(posting: Posting) -> View:
    kind, other = ledger.kind_of(posting.other), posting.party
    return {
        "amount": posting.amount,
        "balance": posting.balance,
        "reason": posting.reason,
        "at": posting.at,
        "match": other if kind == "escrow" and looks_like_match_id(other) else None,
        "player": {"addr": other} if kind == "wallet" else None,
    }
