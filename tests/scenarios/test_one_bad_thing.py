"""A slow, failing or missing game spoils its own matches and nothing else, and those can be voided."""

import asyncio
import threading
from dataclasses import replace
from itertools import pairwise

import pytest

from bots import app
from bots.api import Card, Refusal, msg
from bots.api.extras import Feature, on_match_finished
from bots.cli.doctor import _games
from bots.dispatch.feature import Features
from bots.dispatch.refusals import WORDING
from core.store.directory import Connection
from core.store.reads import ParkedTimers
from core.store.writes import PARKED_AFTER, RETRY_SECONDS
from storage.sql import tables
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, MINUTE
from tests.games import dice
from tests.waiting import eventually


def broken(*args):
    raise ZeroDivisionError


async def install(club, **changes):
    club.plugins = [*club.plugins[:-1], replace(dice.plugin, **changes)]
    await club.restart()


async def dice_match(club, stake=50):
    ana, *others = club.members("ana", "ben", "cy")
    match = await ana.opens(f"/dice new {stake}")
    for each in others:
        await each.says("/dice join")
    return match


async def balances(club):
    return [await each.balance() for each in club.members("ana", "ben", "cy")]


async def test_house_bots_that_never_finish_thinking_hold_up_no_deadline_and_no_other_bot(
    console, monkeypatch
):
    may_finish, thinking, quick = threading.Event(), [], dice.Dice.bot

    def slow(rules, view, draws):
        thinking.append(view)
        may_finish.wait()
        return quick(rules, view, draws)

    services, hall = console.app.services, console.members("ana", "ben", "cy")
    await console.line("/admin set lobby_expiry 1m")
    lobby = await hall[0].opens("/rocket new")
    monkeypatch.setattr(dice.Dice, "bot", slow)
    monkeypatch.setattr("core.engine.thinking.PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(type(console.app), "settle", lambda app: asyncio.sleep(0))
    monkeypatch.setattr(console, "settle", lambda: asyncio.sleep(0))
    try:
        stuck = [await each.opens("/dice new") for each in hall]
        for each, match in zip(hall * 2, stuck * 2, strict=True):
            await each.says(f"/bot {match}")
        await console.app.scheduler.fire_due()
        await eventually(lambda: len(thinking) == len(stuck))

        fight = await hall[0].opens("/showdown practice")
        console.clock.advance(MINUTE)
        await console.app.scheduler.fire_due()
        assert (await console.view(lobby))["endReason"] == "expired"

        async def bot_has_planned():
            return len((await console.view(fight))["awaited"]) == 1

        await eventually(bot_has_planned)
        assert (await hall[0].says(f"/dice call 3 {stuck[0]}")).refusal is None
        assert (await console.line(f"/admin void {stuck[1]}")).refusal is None
        assert len(thinking) == len(stuck)
    finally:
        may_finish.set()
    await eventually(lambda: not console.app.scheduler._slow)
    assert await services.store.read(ParkedTimers(int(console.clock.now()))) == []


async def test_each_house_bot_at_a_table_thinks_once_for_its_move(console, monkeypatch):
    thoughts, quick = [], dice.Dice.bot

    def counted(rules, view, draws):
        thoughts.append(view)
        return quick(rules, view, draws)

    monkeypatch.setattr(dice.Dice, "bot", counted)
    monkeypatch.setattr(type(console.app), "settle", lambda app: asyncio.sleep(0))
    monkeypatch.setattr(console, "settle", lambda: asyncio.sleep(0))
    ana = console.member("ana")
    match = await ana.opens("/dice new")
    for _ in range(2):
        await ana.says(f"/bot {match}")

    async def both_have_moved():
        await console.app.scheduler.fire_due()
        return len((await console.view(match))["awaited"]) == 1 and not console.app.scheduler._slow

    await eventually(both_have_moved)
    assert len(thoughts) == 2


@pytest.mark.logs_errors
async def test_a_failing_timer_backs_off_is_parked_shows_in_doctor_and_its_match_can_be_voided(
    stored, monkeypatch
):
    match, tries = await dice_match(stored), set()

    def failing(*args):
        tries.add(stored.clock.now())
        raise ZeroDivisionError

    with monkeypatch.context() as patch:
        patch.setattr(dice.Dice, "timeout", failing)
        patch.setattr(dice.Dice, "refunds", broken)
        await stored.wait((await stored.view(match))["deadline"] - stored.clock.now())
        for seconds in (*(part for wait in RETRY_SECONDS for part in (wait - 1, 1)), DAY):
            await stored.wait(seconds)
        assert [later - earlier for earlier, later in pairwise(sorted(tries))] == list(RETRY_SECONDS)

        patch.setattr(app.SystemClock, "now", lambda clock: stored.clock.now())
        [finding] = _games(stored.settings)
        assert f"match:{match}" in finding.text
        assert "ZeroDivisionError" in finding.text
        assert f"/admin void {match}" in finding.fix

        await stored.restart()
        await stored.wait(DAY)
        assert len(tries) == PARKED_AFTER + 1

        assert (await stored.line(f"/admin void {match}")).refusal is None
    assert await balances(stored) == [1000] * 3
    assert stored.sql(tables.timers.select()) == []


@pytest.mark.logs_errors
@pytest.mark.parametrize("fate", ["uninstalled", "changed"])
async def test_a_missing_games_matches_and_cups_can_be_seen_and_ended_with_refunds(settings, fate):
    async with ConsoleClub(settings) as club:
        await club.line("/tournament new name:Dicey game:dice fee:10")
        for each in club.members("ana", "ben"):
            await each.says("/tournament join")
        await club.line("/tournament start")
        match, everything = await dice_match(club), club.plugins
        other = type("Other", (dice.Dice,), {"state_type": list[int]})
        club.plugins = everything[:-1] + (
            [] if fate == "uninstalled" else [replace(dice.plugin, rules=[other()])]
        )
        await club.app.heartbeats.beat(Connection("console"))
        await club.stop()
        club.clock.advance(10 * MINUTE)
        await club.start()
        await club.app.heartbeats.beat(Connection("console"))
        await club.wait(DAY)

        ana = club.member("ana")
        assert f"/admin void {match}" in (await ana.says(f"/show {match}")).text
        assert match in (await ana.says("/games")).text
        assert "Dicey" in (await ana.says("/tournament list")).text
        assert "not working" in (await ana.says(f"/claim {match}")).text
        for line in ("/play", "/tournament show", "/profile", "/mydata", f"/verify {match}"):
            assert (await ana.says(line)).refusal != "internal_error", line
        assert (await club.line(f"/admin void {match}")).refusal is None
        assert club.said("voided by a manager")
        assert (await club.line("/tournament cancel")).refusal is None
        assert await balances(club) == [1000] * 3
        assert (await ana.says("/games")).data["items"] == []

        club.plugins = everything  # The closing audit replays the voiding by the real rules.
        await club.restart()


@pytest.mark.logs_errors
async def test_a_card_that_fails_spoils_no_list(console):
    match, race = await dice_match(console), await console.member("ana").opens("/rocket new")
    await install(console, card=broken, summary=broken)
    listed = await console.member("ana").says("/games")
    assert {item["id"] for item in listed.data["items"]} == {match, race}
    assert (await console.line(f"/admin void {match}")).refusal is None
    assert await balances(console) == [1000] * 3


@pytest.mark.logs_errors
async def test_a_games_failing_subscription_stops_no_match_from_ending(console):
    await install(console, extras=Feature(name="dice", subscriptions=[on_match_finished(broken)]))
    ana, ben = console.members("ana", "ben")
    fight = await ana.opens("/showdown new")
    await ben.says("/showdown join")
    await ben.says("/showdown surrender")
    assert (await console.view(fight))["status"] == "finished"


@pytest.mark.parametrize(
    "data", [{"rounds": 2}, {"players": 3}, {"players": ["nobody"]}, {"name": "x", "addr": 1}]
)
async def test_a_games_announcement_may_have_any_keys(console, monkeypatch, data):
    play = dice.Dice.play

    def announcing(rules, game, table, move):
        table.announce("splash", **data)
        table.announce("not_worded", **data)
        return play(rules, game, table, move)

    monkeypatch.setattr(dice.Dice, "play", announcing)
    await install(console, news={**dice.plugin.news, "splash": lambda event, view: Card([msg("Splash!")])})
    await dice_match(console)
    await console.member("ana").says("/dice call 3")
    assert len(console.said("Splash!")) == 1


async def test_a_game_may_refuse_with_any_of_our_codes_and_no_details(console, monkeypatch):
    await dice_match(console)
    codes = {key.partition(".")[0] for key in (*WORDING, *console.app.services[Features].refusals_for(""))}
    assert {"too_early", "ambiguous_match", "insufficient_funds"} <= codes
    for code in sorted(codes):

        def refusing(*args, code=code):
            raise Refusal(code)

        monkeypatch.setattr(dice.Dice, "play", refusing)
        assert (await console.member("ana").says("/dice call 3")).refusal == code


@pytest.mark.logs_errors
async def test_a_games_failing_hooks_stop_nobodys_export_or_erasure(console):
    await install(console, extras=Feature(name="dice", export=broken, belongings=broken, on_erasure=broken))
    ana = console.member("ana")
    await ana.says("/daily")
    assert (await ana.says("/mydata")).files
    await ana.says("/forgetme")
    assert (await ana.presses("Confirm")).refusal is None


@pytest.mark.logs_errors
async def test_a_game_that_comes_back_gives_its_players_the_time_that_it_was_away(console):
    match, everything = await dice_match(console), console.plugins
    left = (await console.view(match))["deadline"] - console.clock.now()
    console.plugins = everything[:-1]
    await console.restart(away=0)
    await console.wait(DAY)
    console.plugins = everything
    await console.restart(away=0)
    view = await console.view(match)
    assert (view["round"], view["deadline"] - console.clock.now()) == (1, left)
