"""Memory is flat, and rows that have done their work are cleared."""

from functools import cache

import pytest
from cachetools import LRUCache
from sqlalchemy import func, insert, select

from bots.dispatch.once_tokens import WEEK_SECONDS, WEEKS, once_token, stored_until
from bots.dispatch.requests import Pressed
from core.machines.refusals import Refusal
from core.store.writes import NEWS_SECONDS
from storage.sql import tables
from tests.clubs.club import DAY, HOUR, START
from tests.clubs.direct import code_in
from tests.memory import held_bytes, strangers_play

BOUNDED = (LRUCache, type(cache(print)))  # They fill up to their size, and no further.


def count(club, table, *where):
    return club.sql(select(func.count()).select_from(table).where(*where))[0][0]


async def pruned_after(club, seconds):
    await club.wait(seconds)
    await club.app.scheduler.prune()


async def test_what_strangers_leave_in_memory_is_freed(group):
    held = []
    for number in range(5):
        await strangers_play(group, number)
        await group.wait(8 * DAY)
        held.append(held_bytes(group.app, group.poller, without=BOUNDED))
    assert held[-1] - held[1] < 1000, held


async def test_an_old_once_button_is_refused_and_only_then_is_its_token_cleared(stored):
    ana, ben = stored.members("ana", "ben")
    assert await ana.balance() == await ben.balance()
    await stored.wait(DAY)
    await ana.says("/give ben")
    fifty, answers, tokens = stored.button("ana", "50"), [], []
    for days in (0, 27, 9, 40):
        await pruned_after(stored, days * DAY)
        tokens.append(count(stored, tables.receipts, tables.receipts.c.key.startswith("once:")))
        answers.append((await stored.ask("ana", fifty, f"after {days}")).message.text)
    assert tokens == [0, 1, 1, 0]
    assert ["done already" in answers[1], "too old" in answers[2], "too old" in answers[3]] == [True] * 3
    assert (await ana.balance(), await ben.balance()) == (950, 1050)


async def test_a_once_button_of_the_first_release_acts_once_however_old(stored):
    ana, ben = stored.members("ana", "ben")
    assert await ana.balance() == await ben.balance()
    await ana.says("/daily")
    await stored.wait(DAY)
    await ana.says("/give ben")
    head, rest = stored.button("ana", "50").button.split("~")
    undated = Pressed(f"{head}~k3f9q2{rest[6:]}")
    for attempt in range(2):
        await pruned_after(stored, 400 * DAY)
        assert ("done already" in (await stored.ask("ana", undated, str(attempt))).message.text) == attempt
    assert await ben.balance() == 1050


@pytest.mark.parametrize(
    "made", [START, WEEKS * WEEK_SECONDS - 1, WEEKS * WEEK_SECONDS, 2 * WEEKS * WEEK_SECONDS - 1]
)
def test_a_token_lasts_four_to_five_weeks_and_is_stored_for_longer(made):
    token = once_token("seed", made)
    [until] = {stored_until(token, made + days * DAY) for days in (-30, 0, 28)}
    assert (len(token), until > made + 56 * DAY) == (6, True)
    for late in (made + 35 * DAY, until, made + 3650 * DAY):
        with pytest.raises(Refusal):
            stored_until(token, late)


async def test_add_bot_acts_once_and_its_token_is_cleared_too(console):
    ana = console.member("ana")
    match = await ana.opens("/showdown new seats:4")
    add = console.button("ana", "Add bot")
    for key in "ab":
        await console.ask("ana", add, key)
    assert sum(bool(seat["addr"]) for seat in (await console.view(match))["players"]) == 2
    await pruned_after(console, 70 * DAY)
    assert count(console, tables.receipts) == 0


async def test_an_outage_is_kept_while_a_clock_may_still_be_owed_it(direct):
    ana, ben = direct.member("Ana"), direct.member("Ben")
    match = (await ana.says("/showdown new timeout:30d")).match
    await ben.says("/showdown join")
    deadline = (await direct.view(match))["deadline"]
    for started in (START - DAY, START + HOUR):
        outage = {"platform": "discord", "shard": 0, "shards": 1, "started": started, "ended": started + HOUR}
        direct.sql(insert(tables.outages).values(outage))
    await pruned_after(direct, 10 * DAY)
    assert count(direct, tables.outages) == 1
    assert (await direct.view(match))["deadline"] == deadline + HOUR
    await pruned_after(direct, 1)
    assert count(direct, tables.outages) == 0


async def test_the_outbox_of_a_platform_that_is_not_served_is_given_up_and_its_cards_go(direct):
    ana, ben = direct.member("Ana"), direct.member("Ben")
    ended = (await ana.says("/rocket new")).match
    await ana.says("/rocket cancel")
    running = (await ben.says("/shootout new 10 1")).match
    [(channel,)] = direct.sql(select(tables.notices.c.channel).distinct())
    for match in (ended, running):
        card = {"ref": f"match:{match}", "channel": channel, "message": "1", "rev": 1, "has_picture": False}
        direct.sql(insert(tables.cards).values(card))
    news = tables.notices.c.event.is_not(None)
    await pruned_after(direct, NEWS_SECONDS)
    assert count(direct, tables.notices, news) > 0
    await pruned_after(direct, 1)
    assert (count(direct, tables.notices, news), direct.owed() > 0, count(direct, tables.cards)) == (
        0,
        True,
        2,
    )
    await pruned_after(direct, 30 * DAY)
    assert (direct.owed(), direct.sql(select(tables.cards.c.ref))) == (0, [(f"match:{running}",)])


async def test_a_cups_table_starts_its_clock_when_its_call_is_given_up(direct):
    await direct.manager().says("/tournament new game:rocket")
    for name in ("Ana", "Ben"):
        await direct.member(name).says("/tournament join")
    await direct.manager().says("/tournament start")
    await direct.settle()
    carrying = tables.notices.c.then_id.is_not(None)
    [(owed,)] = direct.sql(select(tables.notices.c.then_id).where(carrying).distinct())
    direct.clock.advance(NEWS_SECONDS + 1)
    await direct.app.scheduler.prune()
    assert (
        count(direct, tables.notices, carrying),
        count(direct, tables.timers, tables.timers.c.id == owed),
    ) == (0, 1)


async def test_old_codes_are_cleared_and_the_journal_stays(direct, sides):
    await direct.link(*sides)
    unused = code_in(await direct.member("Cy").says("/link"))
    codes, entries = (tables.machines, tables.CODES), count(direct, tables.journal)
    await pruned_after(direct, 6 * DAY)
    assert count(direct, *codes) == 3
    await pruned_after(direct, 2 * DAY)
    assert (count(direct, *codes), count(direct, tables.journal)) == (0, entries)
    assert (
        await direct.member("Dee", "second", "telegram").says(f"/link {unused}")
    ).refusal == "no_such_code"


async def test_more_than_a_batch_of_spendings_and_problems_is_cleared(direct):
    direct.sql(insert(tables.spendings).values([{"key": "k", "until": START + at} for at in range(1, 502)]))
    problem = {
        "platform": "discord",
        "chat": "1",
        "room": "",
        "kind": "k",
        "text": "",
        "fix": "",
        "at": START,
    }
    direct.sql(insert(tables.problems).values(problem))
    await pruned_after(direct, 500)
    assert (count(direct, tables.spendings), count(direct, tables.problems)) == (1, 1)
    await pruned_after(direct, 7 * DAY)
    assert (count(direct, tables.spendings), count(direct, tables.problems)) == (0, 0)
