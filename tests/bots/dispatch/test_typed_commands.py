"""Whole commands as people type them: shares, any order, other names, and what is asked about."""

import pytest

from bots.cli.command_reference import reference
from tests.clubs.club import DAY


async def player(club, name):
    member = club.member(name)
    await member.says("/balance")
    await club.wait(DAY)  # A new wallet cannot give.
    return member


async def test_a_share_waits_for_confirm_and_is_then_given_once(club):
    ana, bo = await player(club, "Ana"), await player(club, "Bo")
    await ana.says(f"/give {bo.mention} 99")
    asked = await ana.says(f"/give {bo.mention} half")
    assert "450 chips" in asked.text
    assert await ana.balance() == 901
    await club.restart()
    await ana.presses("Confirm", asked)
    assert (await ana.balance(), await bo.balance()) == (451, 1549)


async def test_all_stops_at_the_halls_limit_and_is_confirmed_after_a_picker(console):
    ana, _ = await player(console, "ana"), await player(console, "bo")
    await console.manager().says("/admin set max_amount 300")
    await ana.says("/give todo")
    assert "300 chips" in (await ana.presses("bo")).text
    assert await ana.balance() == 1000
    await ana.presses("Confirm")
    assert await ana.balance() == 700


async def test_a_stake_may_be_a_share(console):
    ana = await player(console, "ana")
    await ana.says("/rocket new 25%")
    assert console.matches() == []
    await ana.presses("Confirm")
    assert "Bid 250 chips" in console.card().text


@pytest.mark.parametrize("line", ["/admin set daily_chips all", "/admin grant admin half"])
async def test_there_is_no_share_where_no_account_pays(console, line):
    assert "is not an amount" in (await console.manager().says(line)).text


async def test_options_come_in_any_order_but_the_declared_one_is_first(console):
    ana, bo, max_ = [await player(console, name) for name in ("ana", "bo", "max")]
    for line in (
        "/give 50 @bo",
        "/pay 1e1 bo",
        "/give amount:5 chips bo",
        "/dar bo 2 fichas",
        "/give max 50",
    ):
        assert (await ana.says(line)).refusal is None, line
    assert (await bo.balance(), await max_.balance()) == (1067, 1050)


@pytest.mark.parametrize(
    ("line", "buttons"),
    [
        ("/rocket new 2 mil", ["2,000", "2,000,000"]),
        ("/rocket new 1.500", ["1,500"]),
        ("/showdown new 5m", ["stake:5m", "timeout:5m"]),
        ("/shootout new 1 500", ["pot:1500"]),
        ("/admin set timezone IST", ["Jerusalem", "Kolkata", "Dublin"]),
        ("/admin set timezone CST", ["Chicago", "Havana", "Mexico City", "Shanghai"]),
    ],
)
async def test_what_is_unclear_is_refused_with_a_button_for_each_reading(console, line, buttons):
    answer = await console.manager().says(line)
    assert (answer.refusal, answer.buttons) == ("bad_option", buttons)
    assert all(label in answer.text for label in buttons)
    assert console.matches() == []


async def test_choosing_a_reading_keeps_the_rest_of_a_long_command(club):
    mod, name = club.manager(), "The very long name of our weekly rocket cup"
    asked = await mod.says(f"/tournament new name:{name} game:rocket start:03/04 19:00")
    assert len(asked.buttons) == 2
    await mod.presses(asked.buttons[1], asked)
    assert name in (await mod.says("/tournament show")).text


@pytest.mark.parametrize(
    ("words", "format_"),
    [
        ("format:double elimination", "double"),
        ("round robin", "roundrobin"),
        ("single-elim", "knockout"),
        ("format:todos contra todos", "roundrobin"),
        ("швейцарская система tomorrow at 8pm", "swiss"),
    ],
)
async def test_formats_may_be_spelt_out(console, words, format_):
    cup = (await console.manager().says(f"/tournament new Cup rocket {words}")).data
    assert (cup["name"], cup["format"]) == ("Cup", format_)


@pytest.mark.parametrize("words", ["timeout:1 hour 30 min", "timeout:1h 30m", "90 минут 2 50"])
async def test_a_duration_may_have_several_words(console, words):
    match = await console.member("ana").opens(f"/showdown new {words}")
    assert (await console.view(match))["timeout"] == 5400


async def test_a_zone_is_answered_with_the_time_there(console):
    mod = console.manager()  # It is 08:00 in UTC.
    assert "13:30" in (await mod.says("/admin set timezone UTC+5:30")).text
    assert (await mod.says("/tournament new game:rocket start:7pm repeat:daily")).refusal is None
    behind = (await mod.says("/admin set timezone Etc/GMT+3")).text
    assert "05:00" in behind and "behind UTC" in behind
    await mod.says("/admin set timezone IST")
    assert (await mod.presses("Kolkata")).data == {"timezone": "Asia/Kolkata"}


async def test_a_zone_that_is_no_longer_accepted_stays_where_it_is_stored(console, monkeypatch):
    mod = console.manager()
    with monkeypatch.context() as earlier:
        earlier.setattr("bots.dispatch.options.zones_named", lambda text, now: [text])
        await mod.says("/admin set timezone EST")
    await console.restart()
    assert (await mod.says("/admin set")).data["timezone"] == "EST"


@pytest.mark.parametrize(("alias", "name"), [("bal", "balance"), ("lb", "top"), ("leaderboard", "top")])
async def test_other_names_for_commands_work_in_a_group(group, alias, name):
    ana = await player(group, "Ana")
    assert (await ana.says(f"/{alias}")).text == (await ana.says(f"/{name}")).text


async def test_a_refused_command_runs_once_when_it_is_corrected(old_group):
    ana, bo = await player(old_group, "Ana"), await player(old_group, "Bo")
    message = ana.user.say(old_group.group, "/give Bo fifty")
    await old_group.poll()
    await old_group.restart()
    for text in ("/give Bo 5o", "/give Bo 50", "/give Bo 60"):
        ana.user.edit(message, text)
        await old_group.poll()
    assert await bo.balance() == 1050


async def test_an_edit_does_nothing_if_the_command_ran_or_its_words_are_the_same(old_group):
    ana, bo = await player(old_group, "Ana"), await player(old_group, "Bo")
    ran, refused = (
        ana.user.say(old_group.group, "/give Bo 10"),
        ana.user.say(old_group.group, "/give Bo 1000"),
    )
    await old_group.poll()
    await bo.says("/give Ana 500")
    ana.user.edit(ran, "/give Bo 20")
    ana.user.edit(refused, "/give Bo 1000")
    await old_group.poll()
    assert await bo.balance() == 510


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("/rocket jion 70 40", True),
        ("/rocket_jion 70 40", True),
        ("/rokcet join 70 40", True),
        ("/rocket 70 40", True),
        ("/rocket risk:3", True),
        ("/showdown paln 1f:ahead", True),
        ("/shootout kcik driven-low-left", True),
        ("/lnik ABCD1234", True),
        ("/rocket nwe 50", False),
        ("/rocket jion", False),
        ("/like this", False),
    ],
)
async def test_a_misspelt_secret_is_deleted_from_a_group(group, line, is_secret):
    group.group = group.server.group("Secrets", bot_is_admin=True)
    ana = group.member("Ana")
    await ana.opens()
    await ana.says(line, openly=True)
    assert any(each.text == line for each in group.group.messages) != is_secret


async def test_help_and_the_reference_say_who_may_cancel_and_give_no_absurd_range(console):
    help_lines = (await console.member("ana").says("/help tournament")).text.splitlines()
    for lines in (help_lines, reference().splitlines()):
        assert "its organiser" in next(line for line in lines if "/tournament cancel" in line)
    assert "11,574" not in reference() and "(0 seconds" not in reference()
    assert "30 seconds" in (await console.member("ana").says("/shootout duel timeout:99999999999d")).text
