import re

import pytest

LOADS = ["Feather", "Light", "Steady", "Heavy", "Reckless"]


async def test_a_daring_race_is_opened_flown_checked_and_played_again_by_buttons(chat):
    ana, ben = chat.members("Ana", "Ben")
    stakes = await ana.presses("Race for chips", await ana.says("/play"))
    await ana.presses("50 chips", await ana.presses("Daring", stakes))
    lobby = chat.card()
    assert lobby.buttons[:5] == LOADS
    assert len(re.findall(r"\b\d\d% to survive", lobby.text)) == 5
    sealed = await ben.presses("Heavy", lobby)
    assert "Sealed: Heavy" in sealed.text
    await chat.restart()
    await ana.presses("Feather", await ana.presses("Launch", chat.card()))

    [match] = chat.matches()
    assert {each["risk"] for each in (await chat.view(match))["result"]["flights"]} == {1, 4}
    result = ben.sees_button("Verify")
    assert result.picture
    assert all(name in result.text for name in ("Heavy", "Feather"))
    assert "check out" in (await ben.presses("Verify", result)).text
    await ben.presses(next(label for label in result.buttons if label.startswith("Rematch")), result)
    assert chat.card().buttons[:5] == LOADS


async def test_risks_are_typed_by_name_and_other_loads_are_explained(console):
    ana, ben = console.members("Ana", "Ben")
    await ana.says("/rocket new scoring:daring")
    assert "risk:1" in (await ben.says("/rocket join 90 90")).text
    assert (await ben.says("/rocket join risk:6")).refusal == "out_of_range"
    assert (await ben.says("/rocket join")).buttons == LOADS
    assert (await ben.says("/rocket join risk:2")).data["load"]["risk"] == 2
    assert (await ben.says("/rocket load risk:5")).data["load"]["risk"] == 5
    assert {each["risk"] for each in (await ana.says("/rocket start risk:1")).data["result"]["flights"]} == {
        1,
        5,
    }
    await ana.says("/rocket new")
    assert "not a daring race" in (await ben.says("/rocket join risk:2")).text


async def test_a_risk_typed_in_a_group_is_a_secret(old_group):
    ana, ben = old_group.members("Ana", "Ben")
    match = await ana.opens("/rocket new scoring:daring")
    await ben.says("/rocket join risk:2")
    assert len((await old_group.view(match))["players"]) == 1


@pytest.mark.parametrize("bots", [1, 3])
async def test_house_bots_race_at_a_daring_table(console, bots):
    ana = console.member("Ana")
    await ana.says("/rocket new scoring:daring")
    for _ in range(bots):
        await ana.presses("Add bot")
    flights = (await ana.says("/rocket start risk:3")).data["result"]["flights"]
    assert len([each["risk"] for each in flights]) == bots + 1


async def test_practice_leads_on_to_the_same_kind_of_race_with_the_hall(chat):
    ana = chat.member("Ana")
    result = await ana.presses("Heavy", await ana.presses("Daring race", await ana.says("/play")))
    await ana.presses("Race the hall", result)
    assert chat.card().buttons[:5] == LOADS


@pytest.mark.parametrize(
    ("presses", "scoring", "stake"),
    [
        (["50 chips"], "classic", 50),
        (["Cargo", "10 chips"], "cargo", 10),
        (["Daring", "No bid"], "daring", 0),
    ],
)
async def test_the_scoring_is_chosen_with_the_bid(console, presses, scoring, stake):
    ana = console.member("Ana")
    await ana.says("/play")
    for label in ("Race for chips", *presses):
        await ana.presses(label)
    assert (console.card().data["mission"]["scoring"], console.card().data["stake"]) == (scoring, stake)


async def test_a_press_that_brought_back_a_practice_opens_no_table_when_it_is_repeated(console):
    ana = console.member("ana")
    await ana.says("/play")
    press = console.button("ana", "Daring race")
    await console.ask("ana", press, "first")
    assert (await console.ask("ana", press, "second")).message.refusal == "already_seated"
    await ana.says("/rocket load risk:1")
    assert (await console.ask("ana", press, "second")).message.refusal == "refused_before"
    assert len(console.matches()) == 1
