"""Holds what the players were told against the record and the chats."""

import re
from collections import Counter

import psycopg

from .halls import DiscordHall, Told


def rows(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchall()


def is_settled(url):
    return rows(url, "SELECT (SELECT count(*) FROM notice) + (SELECT count(*) FROM timer)") == [(0,)]


def broken_promises(url, halls, figures):
    """Call it once `is_settled`. Also counts into `figures`."""
    debits = (
        "SELECT reason, -amount, account, ref FROM posting WHERE amount < 0 AND reason IN ('gift', 'stake')"
    )
    made = rows(url, debits)
    yield from _moves(made, halls, figures)
    for hall in halls:
        yield from _gift_notices(made, hall, figures)
        yield from _endings(url, made, hall, figures)
    [(figures["prizes paid"],)] = rows(
        url, "SELECT count(*) FROM posting WHERE reason = 'prize' AND amount > 0"
    )
    if left := rows(url, "SELECT id, balance FROM account WHERE kind = 'escrow' AND balance <> 0"):
        yield f"chips are left in escrow: {left}"


def _moves(made, halls, figures):
    yield from (
        f"made {times} times: {each}" for each, times in Counter(m[:3] for m in made).items() if times > 1
    )
    times, least, most = Counter(each[:2] for each in made), Counter(), Counter()
    for attempt in (each for hall in halls for each in hall.attempts):
        figures[f"moves {attempt.told.value}"] += 1
        least[attempt.reason, attempt.amount] += attempt.told is Told.DONE
        most[attempt.reason, attempt.amount] += attempt.told in (Told.DONE, Told.NOTHING)
    for key in times.keys() | most.keys():
        if not least[key] <= times[key] <= most[key]:
            yield f"{key} was made {times[key]} times, but the answers allow {least[key]} to {most[key]}"
    figures["unanswered moves that were made"] = times.total() - least.total()


def _gift_notices(made, hall, figures):
    text = "\n".join(message.text for message in hall.messages)
    said = Counter(int(amount.replace(",", "")) for amount in re.findall(r"🎁 .* ([\d,]+) chips", text))
    own = {attempt.amount for attempt in hall.attempts}
    gifts = {amount for reason, amount, *_ in made if reason == "gift" and amount in own}
    if gifts != set(said):
        yield f"in chat {hall.chat}, gifts and their notices differ: {gifts ^ set(said)}"
    figures["notices checked"] += len(gifts)
    figures[f"notices repeated on {_platform(hall)}"] += said.total() - len(said)


def _endings(url, made, hall, figures):
    own = {attempt.amount for attempt in hall.attempts}
    news = [
        part
        for message in hall.messages
        if not message.edits
        for part in (message.text.split("\n") if "Catching up" in message.text else [message.text])
    ]
    for ref in {ref for reason, amount, _, ref in made if reason == "stake" and amount in own}:
        match = ref.removeprefix("match:")
        moves = [move for (move,) in rows(url, f"SELECT move FROM journal WHERE ref = '{ref}'")]
        figures["races launched" if "start" in moves else "deadlines fired"] += 1
        figures["notices checked"] += 1
        if moves.count("claim") + moves.count("start") != 1:
            yield f"{ref} did not end exactly once: {moves}"
        said = [part for part in news if match in part]
        if not any(re.search("expired|wins|share|lost", part) for part in said):
            yield f"the end of {ref} was not announced: {said}"


def _platform(hall):
    return "Discord" if isinstance(hall, DiscordHall) else "Telegram"
