"""Daily chips, their streak, and what the chips are called."""

from datetime import UTC, datetime
from itertools import pairwise

import pytest

from bots.presentation.currency import Currency
from bots.presentation.drawing.lettering import wording
from bots.presentation.text import Words, chips, msg
from core.players.streaks import Streak
from tests.bots.platforms.web.site import publish, visiting
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, HOUR


async def test_daily_chips_renew_at_midnight_in_the_halls_zone(console):
    ana = console.member("ana")
    await console.line("/admin set timezone Asia/Tokyo")  # The club's clock starts at 17:00 there.
    assert (await ana.says("/daily")).data == {"balance": 1100}
    await console.wait(7 * HOUR - 1)
    assert (await ana.says("/daily")).refusal == "too_early"
    await console.wait(1)
    assert "streak: 2 days" in (await ana.says("/daily")).text


async def test_a_day_of_25_hours_keeps_nobody_waiting_over_24_and_counts_once(settings):
    midnight_in_madrid = datetime(2027, 10, 30, 22, tzinfo=UTC)
    async with ConsoleClub(settings, int(midnight_in_madrid.timestamp())) as club:
        await club.line("/admin set timezone Europe/Madrid")
        await club.line("/daily")
        await club.wait(DAY)
        again = await club.line("/daily")
        assert (again.refusal, "streak" in again.text) == (None, False)


@pytest.mark.parametrize(
    ("days", "length"),
    [("xxx", 3), ("xx.x", 3), ("xx..x", 1), ("x.xxxxx.x", 1), ("x.xxxxxx.x", 8), ("x.x.xx", 2)],
)
def test_one_missed_day_in_seven_does_not_break_a_streak(days, length):
    streak = Streak()
    for day, mark in enumerate(days, start=740_000):
        streak = streak.after(day) if mark == "x" else streak
    assert streak.days == length


async def test_the_bonus_grows_for_seven_days_and_a_streaks_badges_are_told_once_in_its_answer(console):
    await console.line("/admin set streak_bonus 10")
    ana, answers = console.member("ana"), []
    for _ in range(31):
        answers.append(await ana.says("/daily"))
        await console.wait(DAY)
    balances = [1000, *(each.data["balance"] for each in answers[:9])]
    paid = [after - before for before, after in pairwise(balances)]
    assert paid == [110, 120, 130, 140, 150, 160, 170, 170, 170]
    assert [day for day, each in enumerate(answers, start=1) if "New badge" in each.text] == [7, 30]
    assert not console.channel


async def test_linking_keeps_the_longer_streak(direct):
    first, second = direct.member("Ana"), direct.member("Anna", "second", "telegram")
    await first.balance()
    await direct.manager().balance()
    await direct.pair(direct.manager(), direct.manager("second", "telegram"))
    for _ in range(3):
        await second.says("/daily")
        direct.clock.advance(DAY)
    await direct.link(first, second)
    assert "streak: 4 days" in (await first.says("/daily")).text


async def test_a_currency_names_the_chips_in_amounts_sentences_and_buttons_and_stays_text(chat):
    mod, ana = chat.manager(), chat.member("Ana")
    await ana.balance()
    await mod.says("/admin set currency *gem*, *gems*, 💎")
    await mod.says(f"/admin grant {ana.mention} 1")
    assert chat.said(" 1 *gem* 💎.")
    assert "You have 1,001 *gems* 💎" in (await ana.says("/balance")).text
    menu = await ana.says("/play")
    assert "Daily *gems*" in menu.buttons
    await ana.says("/rocket new bid:20")
    assert "chip" not in (menu.text + chat.card().text + (await ana.says("/top")).text).lower()
    await mod.says("/admin set currency none")
    assert await ana.balance() == 981


async def test_the_site_names_them_too(console):
    await console.line("/admin set currency coin coins")
    hall = await publish(console)
    async with visiting(console) as site:
        page = await (await site.get(f"/hall/{hall}")).text()
    assert "Most coins" in page
    assert "chip" not in page.lower()


@pytest.mark.parametrize("name", ["🪙", "a, b, c, d", "x" * 17, "coin coins <:coin:123456>"])
async def test_a_bad_currency_is_refused(console, name):
    assert "Write the singular" in (await console.line(f"/admin set currency {name}")).text


def test_russian_takes_three_forms_and_a_picture_no_emoji():
    words = Words("ru", currency=Currency.parse("монета, монеты, монет 🪙"))
    assert [words.plain(chips(each)) for each in (21, 3, 11)] == [
        "21 монета 🪙",
        "3 монеты 🪙",
        "11 монет 🪙",
    ]
    assert wording(words, msg("Pot: {chips}", chips=chips(5))) == "Банк: 5 монет"
    assert words.key != Words("ru").key
