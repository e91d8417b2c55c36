from types import SimpleNamespace

import pytest
from limits import RateLimitItemPerSecond
from limits.strategies import MovingWindowRateLimiter

from bots.dispatch.limit_storage import ClockStorage
from bots.dispatch.parser import MAX_COMMAND_LENGTH
from bots.dispatch.rate_limit import WINDOW_SECONDS, RequestLimit
from bots.dispatch.requests import MAX_NAME_LENGTH, Typed
from core.engine.clock import ManualClock
from core.games.showdown.rule_data import PLAN
from core.matches import record
from core.store.writes import NEWS_SECONDS
from tests.conftest import CLUBS


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_a_flood_is_refused_and_changes_nothing_for_anyone_else(settings, platform):
    async with CLUBS[platform](settings.model_copy(update={"request_limit": 2})) as club:
        ana, ben = club.members("Ana", "Ben")
        await ben.opens("/rocket new bid:50")
        card = club.card()
        answers = [(await ana.presses(label, card)).text for label in ("Cancel", "Cancel", "Safe")]
        assert ["too fast" in text for text in answers] == [False, False, True]
        assert "too fast" not in (await ben.presses("Cancel", card)).text
        assert "Ana" not in str([seen.text for seen in club.channel])
        await club.wait(WINDOW_SECONDS)
        assert await ana.balance() == 1000


def test_a_request_that_is_delivered_again_counts_once():
    clock = ManualClock(0)
    pacing = RequestLimit(2, clock)
    assert [pacing.allows("ana", key) for key in "aaabcb"] == [True, True, True, True, False, True]
    clock.advance(WINDOW_SECONDS)
    assert [pacing.allows("ana", key) for key in "cda"] == [True, True, False]


def test_the_window_moves_with_our_clock_even_if_that_is_put_back():
    clock, allowed = SimpleNamespace(now=lambda: now), []
    pacing = RequestLimit(2, clock)
    for now in 1000, 1006, 1009, 1010, 1015, 1016, 500, 501, 502:
        allowed.append(pacing.allows("ana", f"at {now}"))
    assert allowed == [True, True, False, True, False, True, True, True, False]


def test_the_librarys_storage_reports_a_window_and_forgets_the_idle():
    clock, rate = ManualClock(0), RateLimitItemPerSecond(3, 10)
    limiter = MovingWindowRateLimiter(ClockStorage(clock))
    for account in "ana", "ben", "ben", "cy":
        clock.advance(3)
        limiter.hit(rate, account)
    clock.advance(1)
    limiter.clear(rate, "cy")
    assert limiter.get_window_stats(rate, "ben") == (16, 1)
    assert limiter.storage.reset() == 1


async def test_news_is_given_up_after_a_week_but_a_card_is_not(console):
    await console.member("ben").balance()
    await console.manager().says("/admin set lobby_expiry 30d")
    await console.manager().says("/admin set give_wait 0")
    for key, line in enumerate(("/rocket new", "/give ben 5")):
        await console.ask("ana", Typed(line), f"early {key}")
    console.clock.advance(NEWS_SECONDS + 1)
    await console.ask("ana", Typed("/give ben 6"), "late")
    await console.settle()
    assert [len(console.said(words)) for words in ("Commitment", "5 chips", "6 chips")] == [1, 0, 1]
    assert await console.member("ben").balance() == 1011


async def test_long_input_is_refused_or_cut(console):
    ana, ben = console.members("a" * 60, "ben")
    assert (await ana.says("/give " + "9" * MAX_COMMAND_LENGTH * 50)).refusal == "too_long"
    match = await ana.opens("/showdown new")
    assert (await ben.says("/showdown join")).data["players"][0]["name"] == "a" * MAX_NAME_LENGTH
    assert (await ana.says("/showdown plan " + "1" * (PLAN["max_chars"] + 1))).refusal in (
        "too_long",
        "bad_syntax",
    )
    assert len((await console.view(match))["awaited"]) == 2


def test_a_record_may_be_nested_only_so_deep():
    deep = []
    for _ in range(record.MOST_NESTING):
        deep = [deep]
    with pytest.raises(record.NotARecord, match="nested"):
        record.verify({"format": 1, "view": {"deep": deep}}, None)
