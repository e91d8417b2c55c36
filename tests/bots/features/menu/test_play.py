import pytest

from bots.wiring import installed_plugins
from core.halls.settings import HallSettings


@pytest.mark.parametrize(
    ("label", "move", "played"),
    [("Daring race", "Steady", "Rematch"), ("Daily keeper", "Left", "Middle")],
)
async def test_a_newcomer_opens_a_game_with_one_press_and_plays_with_the_second(chat, label, move, played):
    ana = chat.member("Ana")
    game = await ana.presses(label, await ana.says("/play"))
    assert game.private
    answer = await ana.presses(move, game)
    assert answer.picture
    assert any(each.startswith(played) for each in answer.buttons)


def test_each_games_row_starts_with_its_one_highlighted_button():
    for game in installed_plugins():
        offered = [
            each for each in game.menu_row if each.offered_if is None or each.offered_if(HallSettings())
        ]
        assert [each.style for each in offered] == ["primary", *["plain"] * (len(offered) - 1)], game.name


async def test_without_house_bots_a_daring_race_is_opened_for_the_hall(console):
    await console.line("/admin set house_bots off")
    assert (await console.line("/play")).buttons.count("Daring race") == 1
    await console.line("press Daring race")
    assert console.card().data["mission"]["scoring"] == "daring"
