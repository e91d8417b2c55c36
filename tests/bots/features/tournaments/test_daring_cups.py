import pytest

from core.games.showdown.rules import Showdown
from tests.clubs.club import DAY

from .test_cups import cup, cups, open_tables, play_table, started


@pytest.mark.parametrize("form", ["knockout", "heats"])
async def test_a_daring_cup_is_played_to_its_end(console, form):
    players = await started(console, f"mode:daring format:{form} fee:10", 5)
    assert "Daring race · " in (await console.manager().says("/tournament show")).text
    while found := open_tables(await cup(console)):
        assert (await console.view(found[0]["match"]))["mission"]["scoring"] == "daring"
        await play_table(console, players, found[0], loads=dict.fromkeys(players, "/rocket load risk:1"))
    view = await cup(console)
    assert (view["phase"], view["name"]) == ("finished", "Daring race cup")
    assert sum(each["prize"] for each in view["standings"]) == 50


async def test_the_wizard_offers_a_mode_beside_the_games(chat):
    mod = chat.manager()
    answer = await mod.says("/tournament new")
    for label in ("Daring race", "Round robin", "100 chips", "In an hour", "Weekly"):
        answer = await mod.presses(label, answer)
    await mod.presses("Name it…", answer)
    await mod.types(name="Friday")
    view = await cup(chat)
    assert (view["game"], view["options"]) == ("rocket", {"scoring": "daring"})


async def test_a_mode_lasts_through_edits_and_editions_until_it_or_the_game_is_changed(console):
    mod, daring = console.manager(), {"scoring": "daring"}
    await mod.says("/tournament new game:rocket start:in 1h repeat:daily")
    for edit, options in (
        ("mode:daring", daring),
        ("game:showdown", dict(Showdown.event_options)),
        ("game:rocket", {}),
        ("mode:daring", daring),
        ("mode:classic", {}),
        ("mode:daring", daring),
        ("fee:5", daring),
    ):
        assert (await mod.says(f"/tournament edit {edit}")).data["options"] == options
    await console.wait(DAY / 2)
    assert [each["options"] for each in await cups(console)] == [daring, daring]


@pytest.mark.parametrize("options", ["game:shootout mode:daring", "game:rocket mode:wild", "mode:classic"])
async def test_a_mode_must_be_its_games(console, options):
    assert (await console.manager().says(f"/tournament new {options}")).refusal == "bad_option"
    assert await cups(console) == []
