import asyncio
import json
import re

import pytest

from bots.games.showdown import timelock
from bots.settings.model import Settings
from core.games.showdown.sealing import plan_hash
from tests.bots.games.showdown.test_fights import duel
from tests.clubs import ConsoleClub, DiscordClub, TelegramClub
from tests.clubs.club import MINUTE
from tests.command import playhall
from tests.fakes.beacon import GENESIS, SIGNATURES, Relay
from tests.waiting import eventually

# A five-minute turn that starts then is locked to round 1000.
AUGUST_2023 = GENESIS + 2574
PLAN = "9f:1:0"

pytestmark = pytest.mark.full_chatter


@pytest.fixture
async def relay():
    async with Relay() as opened:
        yield opened


@pytest.fixture(params=[ConsoleClub, DiscordClub, TelegramClub], ids=["console", "discord", "telegram"])
async def hall(request, settings, relay):
    async with request.param(Settings(data=settings.data, beacon_url=relay.url), AUGUST_2023) as club:
        relay.now = club.clock.now
        yield club


async def sealed_duel(hall, locked=None):
    match, ana, ben = await duel(hall)
    assert (await hall.view(match))["lockRound"] == 1000
    locked = locked or timelock.lock("ab", PLAN, 1000)
    await ana.says(f"/showdown commit hash:{plan_hash(match, 1, 0, 'ab', PLAN)} locked:{locked}")
    await ben.presses("Pass", hall.card(match))
    assert hall.news("reveal your plan")[0].pinged == {ana.account}
    return match, ana


async def test_a_plan_that_is_never_revealed_is_opened_by_the_beacon(hall, relay):
    match, _ = await sealed_duel(hall)
    await hall.wait(7 * MINUTE - 10)
    assert (relay.statuses, (await hall.view(match))["phase"]) == ([], "revealing")
    await hall.wait(MINUTE)
    view = await hall.view(match)
    assert (view["lastTurn"]["plans"], view["players"][0]["missed"], relay.statuses) == ([PLAN, ""], 0, [200])
    assert len(hall.news("The beacon opened the timelocked plan of Ana")) == 1


async def test_with_the_relay_down_the_seat_misses_the_turn_at_the_end_of_grace(hall, relay):
    relay.is_down = True
    match, ana = await sealed_duel(hall)
    await hall.wait((await hall.view(match))["revealUntil"] - hall.clock.now() - 1)
    assert [seen.pinged for seen in hall.news("can't use the beacon")] == [{ana.account}]
    assert (len(relay.statuses), hall.said("Time ran out")) == (6, [])
    await hall.wait(1)
    view = await hall.view(match)
    assert (view["lastTurn"]["plans"], view["players"][0]["missed"]) == (["", ""], 1)
    assert len(hall.news("Ana never revealed their plan. 2 more misses")) == 1


async def test_a_relay_that_comes_back_in_time_still_opens_the_plan(hall, relay):
    relay.is_down = True
    match, _ = await sealed_duel(hall)
    await hall.wait(8 * MINUTE)
    relay.is_down = False
    await hall.wait(MINUTE)
    assert (await hall.view(match))["lastTurn"]["plans"] == [PLAN, ""]


@pytest.mark.parametrize(
    "lie",
    [SIGNATURES[1001], "ab" * 48, "c0" + "00" * 47, "abcd", "no hex", 7, SIGNATURES[1000] + " " * 5000],
    ids=["another round's", "no point", "infinity", "short", "no hex", "no text", "too long"],
)
async def test_a_wrong_signature_is_not_believed_and_is_asked_for_again(settings, relay, lie):
    async with ConsoleClub(Settings(data=settings.data, beacon_url=relay.url), AUGUST_2023) as club:
        relay.now, relay.lie = club.clock.now, lie
        match, _ = await sealed_duel(club)
        await club.wait(9 * MINUTE)
        assert (len(club.news("can't use the beacon")), club.news("would not open")) == (1, [])
        relay.lie = None
        await club.wait(MINUTE)
        assert (await club.view(match))["lastTurn"]["plans"] == [PLAN, ""]


async def test_other_relays_are_asked_at_once_when_one_lies_or_is_down(settings, relay, monkeypatch):
    async with Relay() as down, Relay() as honest, Relay() as unasked:
        monkeypatch.setenv("PLAYHALL_BEACON_SPARE_URLS", f"{down.url}, {honest.url},{unasked.url}")
        async with ConsoleClub(Settings(data=settings.data, beacon_url=relay.url), AUGUST_2023) as club:
            relay.now = down.now = honest.now = club.clock.now
            relay.lie, down.is_down = SIGNATURES[1001], True
            match, _ = await sealed_duel(club)
            await club.wait(8 * MINUTE)
            assert (await club.view(match))["lastTurn"]["plans"] == [PLAN, ""]
    assert [each.statuses for each in (relay, down, honest, unasked)] == [[200], [503], [200], []]


def test_the_public_relays_stand_in_for_each_other_but_not_for_an_operators_own():
    assert len(set(Settings(beacon_url="https://api.drand.sh").beacon_relays)) == 4
    assert Settings(beacon_url="https://relay.example").beacon_relays == ["https://relay.example/"]


async def test_after_a_very_late_claim_the_beacon_still_opens_a_plan(hall):
    match, ana, _ = await duel(hall)
    locked = timelock.lock("ab", PLAN, 1000)
    await ana.says(f"/showdown commit hash:{plan_hash(match, 1, 0, 'ab', PLAN)} locked:{locked}")
    hall.clock.advance(60 * MINUTE)
    await hall.settle()
    view = await hall.view(match)
    assert (view["lastTurn"]["plans"], [seat["missed"] for seat in view["players"]]) == ([PLAN, ""], [0, 1])


async def test_a_copy_that_will_not_open_is_announced_and_its_player_can_still_reveal(hall):
    match, ana = await sealed_duel(hall, timelock.lock("ab", "7f", 1000))
    await hall.wait(9 * MINUTE)
    assert [seen.pinged for seen in hall.news("would not open")] == [{ana.account}]
    await ana.says(f"/showdown reveal salt:ab plan:{PLAN}")
    assert (await hall.view(match))["lastTurn"]["plans"] == [PLAN, ""]


async def test_a_relay_that_hangs_holds_up_no_other_deadline(settings, relay, monkeypatch):
    asked = asyncio.Event()

    async def hang(url, number):
        asked.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(timelock, "_signature", hang)
    async with ConsoleClub(Settings(data=settings.data, beacon_url=relay.url), AUGUST_2023) as club:
        await sealed_duel(club)
        await club.manager().says("/admin set lobby_expiry 8m")
        await club.member("cy").says("/rocket new")
        club.app.start()
        club.clock.advance(7 * MINUTE + 10)
        await asked.wait()
        club.clock.advance(MINUTE)
        await eventually(lambda: club.news("expired"))


async def test_playhall_seal_prints_commands_that_work_as_they_are(settings):
    async with ConsoleClub(settings, AUGUST_2023) as club:
        match, ana, ben = await duel(club)
        printed = {}
        for player, plan in ((ana, "9F:1:0, 5f:aim:@1"), (ben, "pass")):
            arguments = re.search(r"playhall (seal .*) PLAN", (await player.says("/showdown commit")).text)[
                1
            ].split()
            status, output, errors = await asyncio.to_thread(playhall, *arguments, plan)
            assert (status, errors) == (0, "")
            commit, printed[player] = re.findall("^/showdown .*", output, re.MULTILINE)
            assert (await player.says(commit)).refusal is None
        assert len({len(seat["locked"]) for seat in (await club.view(match))["players"]}) == 1
        await ben.says(printed[ben])
        assert (await ben.says(printed[ana])).data["lastTurn"]["plans"] == ["9f:1:0,5f:aim:@1", ""]


async def test_several_seats_are_revealed_at_once(console):
    match, ana, ben = await duel(console)
    await ana.says(f"/showdown commit {plan_hash(match, 1, 0, 'ab', PLAN)} none")
    await ben.says(f"/showdown commit {plan_hash(match, 1, 1, 'cd', '')} none")
    answer = await console.member("cy").says(f"/showdown reveal salt:ab;cd plan:{PLAN}; seat:0;1")
    assert (answer.text, answer.data["turn"]) == ("2 plans were revealed.", 2)


async def test_a_copy_locked_to_the_wrong_round_is_refused(console):
    _, ana, _ = await duel(console)
    assert (
        await ana.says(f"/showdown commit {'0' * 64} {timelock.lock('ab', PLAN, 1000)}")
    ).refusal == "bad_locked"


def test_a_copy_opens_only_whole_and_with_its_rounds_signature():
    locked = timelock.lock("ab", PLAN, 1001)
    assert [timelock.unlock(locked, SIGNATURES[number]) for number in (1000, 1001)] == [None, ("ab", PLAN)]
    for start in range(0, 590, 7):
        damaged = locked[:start] + ("B" if locked[start] == "A" else "A") + locked[start + 1 :]
        assert timelock.unlock(damaged, SIGNATURES[1001]) in (None, ("ab", PLAN))


def test_seal_without_a_round_warns_and_a_bad_plan_is_bad_usage():
    where = ("--match", "k3f9q2", "--turn", 1, "--seat", 0)
    status, output, errors = playhall("seal", *where, "--json", "7b,6b:nothing")
    sealed = json.loads(output)
    assert (status, "reveal the plan yourself" in errors) == (0, True)
    assert sealed["hash"] == plan_hash("k3f9q2", 1, 0, sealed["salt"], "7b:damage,6b")
    status, _, errors = playhall("seal", *where, "1f:back")
    assert (status, "1f:back" in errors) == (2, True)


async def test_a_commit_without_a_copy_never_asks_the_beacon_and_its_player_is_told_to_reveal(hall, relay):
    match, ana = await sealed_duel(hall, "none")
    assert "Reveal your plan now" in (await ana.says("/showdown plan")).text
    await hall.wait(10 * MINUTE)
    assert (relay.statuses, hall.said("imelocked"), (await hall.view(match))["turn"]) == ([], [], 2)
