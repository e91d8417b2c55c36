"""Words the lines of a wallet's statement, each by the feature that made it."""

from collections.abc import Sequence

from bots.dispatch.feature import Features
from bots.presentation.text import Bold, Code, Joined, Text, When, msg
from core.machines import ledger
from core.machines.ids import looks_like_match_id
from core.machines.machine import View
from core.store.reads import Posting


def ledger_lines(features: Features, postings: Sequence[Posting]) -> list[Text]:
    wording = {reason: words for each in features for reason, words in each.ledger_lines.items()}
    return [
        msg(
            "{change} {reason} → {balance} · {when}",
            change=Bold(signed(posting.amount)),
            reason=wording.get(posting.reason, _unworded)(posting),
            balance=posting.balance,
            when=When(posting.at),
        )
        for posting in postings
    ]


def signed(amount: int) -> Text:
    return Joined(["+" if amount > 0 else "−", abs(amount)], "")


def ledger_item(posting: Posting) -> View:
    kind, other = ledger.kind_of(posting.other), posting.party
    return {
        "amount": posting.amount,
        "balance": posting.balance,
        "reason": posting.reason,
        "at": posting.at,
        "match": other if kind == "escrow" and looks_like_match_id(other) else None,
        "player": {"addr": other} if kind == "wallet" else None,
    }


def _unworded(posting: Posting) -> Text:
    return Joined([posting.reason, Code(posting.party)], " ")
