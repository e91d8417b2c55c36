import hashlib
import io
import json

import pytest
from PIL import Image

from bots.app import back_up, restore
from bots.dispatch.requests import Pressed
from bots.games.shootout.challenge import cards, words
from bots.presentation.locales import languages
from bots.presentation.text import Words
from bots.settings.model import Settings
from core.games.shootout.challenge import keeper
from core.games.shootout.challenge.habits import HABITS
from core.matches import record
from tests.balance.challenge import PlayedDay, in_turn
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY

SHOTS = ("Left", "Right", "Middle", "Left", "Right")
FIRST_DAY = "2027-01-15"


async def takes_kicks(player, shots=SHOTS):
    answer = await player.says("/shootout challenge")
    for shot in shots:
        answer = await player.presses(shot, answer)
    return answer


async def today(player):
    return (await player.says("/shootout challenge")).data


def rows(view):
    return [row["name"] for row in view["players"]]


async def test_a_day_is_played_by_buttons_through_a_restart_on_one_card_that_ends_with_the_habit(chat):
    ana, ben = chat.members("Ana", "Ben")
    report = answer = await ana.presses("Daily keeper", await ana.says("/play"))
    assert report.private
    assert report.picture
    for number, shot in enumerate(SHOTS):
        assert not chat.said("Can you read")
        if number == 2:
            await chat.restart()
        answer = await ana.presses(shot, answer)
    assert (answer.private, "of 5 today" in answer.text) == (True, True)
    assert "Here are your daily" in (await ana.presses("Daily chips", answer)).text
    assert await ana.balance() == 1100

    answer = await ben.presses("Take my kicks", chat.said("Can you read")[0])
    for shot in SHOTS:
        answer = await ben.presses(shot, answer)
    [card] = chat.said("Can you read")
    assert all(each in card.text for each in ("Ana", "Ben", "streak: 1 day"))
    assert card.text.count("⚽") + card.text.count("❌") == 10
    assert not any(arrow in card.text for arrow in words.ARROWS.values())

    await chat.wait(DAY)
    [card] = chat.said("This was his habit")
    assert (chat.said("Can you read"), "Ben" in card.text) == ([], True)
    assert "checks out" in (await ana.presses("Verify", card)).text
    assert "You have five kicks" in (await ana.presses("Daily keeper", card)).text


async def test_there_are_five_kicks_once_and_an_old_button_takes_none(console):
    ana = console.member("ana")
    await ana.says("/shootout challenge")
    first = console.button("ana", "Left")
    await ana.presses("Left")
    assert (await console.ask("ana", first, "again")).message.refusal == "wrong_turn"
    done = await takes_kicks(ana, SHOTS[1:])
    assert [kick["side"] for kick in done.data["own"]] == [shot.lower() for shot in SHOTS]
    assert "Left" not in (await ana.says("/shootout challenge")).buttons
    sixth = Pressed(first.button.replace("|0|", "|4|"))
    assert (await console.ask("ana", sixth, "sixth")).message.refusal == "wrong_turn"

    await console.wait(DAY)
    await ana.says("/shootout challenge")
    late = (await console.ask("ana", first, "late")).message
    assert (late.refusal, late.keys[0][0].label) == ("too_late", "Daily keeper")
    assert (await today(ana))["own"] == []


async def test_nothing_gives_away_the_habit_or_anothers_kicks_until_the_day_is_over(console):
    ana, ben = console.members("Ana", "Ben")
    await takes_kicks(ana)
    seen = await today(ben)
    assert (seen["habit"], seen["secret"], seen["own"], seen["players"][0]["kicks"]) == (None, None, [], None)
    for name in ("challenge", f"challenge-{FIRST_DAY}"):
        assert (await ben.says(f"/verify {name}")).refusal == "too_early"
    await console.wait(DAY)
    await today(ben)
    past = (await ben.presses("◀ Last keeper")).data
    assert hashlib.sha256(bytes.fromhex(past["secret"])).hexdigest() == seen["commitment"]
    assert past["habit"] == keeper.habit_of(past["secret"])
    assert [kick["side"] for kick in past["players"][0]["kicks"]] == [shot.lower() for shot in SHOTS]


async def test_a_days_record_checks_out_offline_and_a_changed_one_does_not(console):
    ana = console.member("Ana")
    await takes_kicks(ana)
    await console.wait(DAY)
    await today(ana)
    answer = await ana.says("/verify challenge")
    [file], registry = answer.files.values(), console.app.services.registry
    assert (answer.data["verified"], answer.data["day"]) == (True, FIRST_DAY)
    assert record.verify(json.loads(file), registry).moves == 7
    for path, forged in (
        (("view", "habit"), "none"),
        (("moves", 1, "args", "side"), "right"),
        (("rounds", 0, "secret"), "0" * 64),
    ):
        place = changed = json.loads(file)
        for key in path[:-1]:
            place = place[key]
        place[path[-1]] = forged
        with pytest.raises(record.Mismatch, match=r"habit|kick|commitment"):
            record.verify(changed, registry)


async def test_the_streak_counts_days_on_which_anyone_finished(stored):
    ana, ben, streaks = *stored.members("Ana", "Ben"), []
    for player, shots in ((ana, SHOTS), (ben, SHOTS), (ana, SHOTS[:2]), (ben, SHOTS)):
        streaks.append((await takes_kicks(player, shots)).data["streak"])
        await stored.wait(DAY)
    assert streaks == [1, 2, 2, 1]
    assert len(stored.news("Can you read")) == 3


async def test_midnight_is_the_halls_and_changing_its_zone_gives_no_second_go(console):
    ana = console.member("Ana")
    await console.line("/admin set timezone Asia/Tokyo")
    ends_at = (await takes_kicks(ana)).data["endsAt"]
    assert ends_at % DAY == 15 * 3600
    await console.line("/admin set timezone Pacific/Honolulu")
    assert len((await today(ana))["own"]) == 5
    await console.wait(ends_at - console.clock.now())
    assert (await today(ana))["day"] == "2027-01-16"


async def test_a_day_that_ends_while_the_bot_is_down_closes_when_it_is_back(console):
    await takes_kicks(console.member("Ana"))
    await console.restart(away=3 * DAY)
    assert console.said("This was his habit")
    assert (await today(console.member("Ana")))["streak"] == 0


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("/shootout challenge yesterday", "bad_option"),
        ("/shootout challenge 2027-02-30", "bad_option"),
        ("/shootout challenge 2026-01-15", "no_such_day"),
        ("/verify challenge", "no_such_match"),
        ("/verify challenge-2026-01-15", "no_such_match"),
        (f"/shootout challenge {FIRST_DAY}", None),
    ],
)
async def test_a_day_is_named_by_its_date(console, line, code):
    assert (await console.line(line)).refusal == code


async def test_it_is_off_with_the_game(console):
    await console.line("/admin set shootout off")
    assert (await console.line("/shootout challenge")).refusal == "not_allowed"


@pytest.mark.parametrize("first", [0, 1])
async def test_linking_keeps_the_earlier_of_two_goes(direct, sides, first):
    earlier = (await takes_kicks(sides[first], ["Left"] * 5)).data["own"]
    direct.clock.advance(60)
    await takes_kicks(sides[1 - first], ["Right"] * 5)
    await direct.link(*sides)
    for side in sides:
        view = await today(side)
        assert (view["own"], len(view["players"])) == (earlier, 1)


@pytest.mark.parametrize("first", [0, 1])
async def test_kicks_begun_on_one_account_are_finished_on_the_other(direct, sides, first):
    await takes_kicks(sides[first], SHOTS[:2])
    await direct.link(*sides)
    assert len((await takes_kicks(sides[1 - first], SHOTS[2:])).data["players"]) == 1


@pytest.mark.parametrize("host_has_played", [False, True])
async def test_pairing_brings_the_streak_and_todays_scores(direct, host_has_played):
    ana, ben = direct.member("Ana"), direct.member("Ben", "second", "telegram")
    await takes_kicks(ben)
    direct.clock.advance(DAY)
    own = (await takes_kicks(ben)).data["own"]
    cy = direct.member("Cy", "second", "telegram")
    old_report = await cy.says("/shootout challenge")
    if host_has_played:
        await takes_kicks(ana)
    await direct.pair(direct.manager("first"), direct.manager("second", "telegram"))
    view = await today(ben)
    assert (view["own"], view["streak"], view["commitment"]) == (own, 2, (await today(ana))["commitment"])
    assert {row["name"]: row["carried"] for row in view["players"]} == {"Ben": True} | (
        {"Ana": False} if host_has_played else {}
    )
    assert (await cy.presses("Left", old_report)).refusal == "too_late"
    assert (await takes_kicks(cy)).data["streak"] == 2
    direct.clock.advance(DAY)
    await direct.settle()
    assert (await ben.says("/verify challenge")).data["verified"]
    assert (await takes_kicks(ana)).data["streak"] == 3


async def test_a_players_kicks_are_exported_and_erasure_takes_their_row_off_the_card(console):
    ana, ben = console.members("Ana", "Ben")
    own = (await takes_kicks(ana)).data["own"]
    await takes_kicks(ben)
    [file] = (await ana.says("/mydata")).files.values()
    held = json.loads(file)
    assert held["halls"][0]["challenge"] == {"day": FIRST_DAY, "kicks": own}
    assert [move["move"] for move in held["moves"]].count("kick") == 5
    await ana.says("/forgetme")
    await ana.presses("Confirm")
    card = console.said("Can you read")[-1]
    assert (card.source.is_edit, rows(card.data), "Ana" in card.text) == (True, ["Ben"], False)
    await console.wait(DAY)
    [file] = (await ben.says("/verify challenge")).files.values()
    assert b"Ana" not in file


async def test_a_day_goes_on_with_its_keeper_after_a_restore_and_still_checks_out(tmp_path):
    old, new = (Settings(data=tmp_path / name, key="ab" * 32) for name in ("old", "new"))
    async with ConsoleClub(old) as club:
        before = (await takes_kicks(club.member("Ana"), SHOTS[:2])).data
        back_up(old, tmp_path / "copy", lambda done, total: None)
    restore(new, tmp_path / "copy", lambda done, total: None)
    async with ConsoleClub(new) as club:
        ana = club.member("Ana")
        after = (await takes_kicks(ana, SHOTS[2:])).data
        assert (after["commitment"], after["own"][:2]) == (before["commitment"], before["own"])
        await club.wait(DAY)
        assert (await takes_kicks(ana)).data["streak"] == 2
        assert (await ana.says("/verify challenge")).data["verified"]


async def test_erasure_takes_both_of_a_linked_players_names_off_a_day_that_is_over(direct, sides):
    for side in sides:
        await takes_kicks(side)
    direct.clock.advance(DAY)
    await direct.settle()
    await direct.link(*sides)
    ben = direct.member("Ben")
    assert set(rows((await ben.says(f"/shootout challenge {FIRST_DAY}")).data)) == {"Ana", "Anya"}
    await sides[0].presses("Confirm", await sides[0].says("/forgetme"))
    await direct.settle()
    assert set(rows((await ben.says(f"/shootout challenge {FIRST_DAY}")).data)) == {"A former player"}


async def test_a_group_without_private_answers_sees_only_the_scores(old_group):
    ana = old_group.member("Ana")
    await takes_kicks(ana)
    assert not [each for each in old_group.channel if "your kicks" in each.text]
    assert len(old_group.said("Can you read")) == 1


def test_every_keeper_and_habit_has_its_words():
    assert (list(words.KEEPERS), list(words.HABITS)) == (list(keeper.NAMES), list(HABITS))


@pytest.mark.parametrize("language", languages())
def test_a_crowded_days_cards_fit_both_platforms(language):
    day = PlayedDay(0)
    own = day.play("ana", in_turn(["left"] * 5))
    crowd = [{"addr": f"p{n}", "goals": [True] * 5, "carried": n == 0, "kicks": None} for n in range(1000)]
    view = day.machine.view(day.state, None) | {"players": crowd, "streak": 1000, "previous": "2027-01-14"}
    closed = view | {"phase": "closed", "habit": "mirrors_kick", "secret": "0" * 64, "own": own}
    closed["players"] = [row | {"kicks": own, "carried": True} for row in crowd]
    reader = Words(language, names={row["addr"]: "W" * 32 for row in crowd})
    shown = [cards.own_card(view | {"own": own[:taken]}) for taken in (0, 4, 5)]
    for card in (*shown, cards.own_card(closed), cards.scores_card(view), cards.scores_card(closed)):
        text = "\n".join(map(reader.plain, [card.title, *card.lines]))
        assert len(text.encode("utf-16-le")) // 2 <= (1024 if card.picture else 4096)
    assert Image.open(io.BytesIO(shown[2].picture(reader))).width == 720
