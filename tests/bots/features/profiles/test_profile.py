import io

import pytest
from PIL import Image

from bots.presentation.drawing.charts import BOTTOM, LEFT, PANEL, RIGHT, TOP, draw_charts
from bots.presentation.drawing.sketch import INK
from bots.presentation.text import Words
from core.players.careers import RATINGS_KEPT, Career
from tests.bots.features.tournaments.test_cups import play_out, started


async def duel(ana, ben, options=""):
    match = await ana.opens(f"/shootout duel {options}")
    await ben.says("/shootout join")
    while (view := await ana.club.view(match))["status"] == "playing":
        for player in (ana, ben):
            await player.says("/shootout kick curler-left")
            await player.says("/shootout keep read")
    return view


async def test_a_profile_tells_the_record_and_conversion_with_a_chart(console):
    ana, ben = console.members("ana", "ben")
    assert "No record yet" in (await ana.says("/profile")).text
    duels = [await duel(ana, ben) for _ in range(3)]
    seen = await ben.says("/profile ana")
    won = sum(view["winner"]["addr"] == seen.data["addr"] for view in duels)
    kicks = [goal for view in duels for goal in view["players"][0]["goals"]]
    assert f"won {won}, tied 0, lost {3 - won}" in seen.text
    assert f"Kicks scored: {sum(kicks)} of {len(kicks)}" in seen.text
    history = seen.data["records"]["shootout"]["ratings"]
    assert (history[0], len(history), history[-1]) == (1000, 4, seen.data["ratings"]["shootout"])
    assert seen.picture
    assert not {"notify", "dailyAt"} & set(seen.data)


async def test_a_profile_reaches_each_platform_with_its_chart(club):
    ana, ben = club.members("Ana", "Ben")
    await ana.opens()
    await ben.loads(50, 1)
    await ana.loads(60, 10)
    await ana.presses("Launch")
    seen = await ana.says("/profile")
    assert "Rating" in seen.text
    assert seen.picture


async def test_a_profile_lists_tournament_places(stored):
    players = await started(stored, "name:Spring *Cup* game:shootout", 4)
    final = await play_out(stored, players, "shootout")
    await stored.restart()
    for row in final["standings"]:
        text = (await players[row["addr"]].says("/profile")).text
        assert f"Played 1, won {int(row['place'] == 1)}\n#{row['place']} of 4 in Spring *Cup*" in text


async def test_a_duels_result_offers_another_on_the_same_terms(console):
    ana, ben = console.members("ana", "ben")
    await duel(ana, ben, "stake:30 timeout:45s")
    again = (await ben.presses("Rematch for 30")).data
    assert (again["status"], again["stake"], again["timeout"]) == ("waiting", 30, 45)


def test_a_career_keeps_its_totals_but_only_recent_history():
    career = Career()
    for number in range(100):
        career = career.after_match("rocket", "drawn", number).after_cup({"place": number + 1})
    assert career.records["rocket"].drawn == career.cups == 100
    assert career.records["rocket"].ratings == tuple(range(100 - RATINGS_KEPT, 100))
    assert (career.cups_won, [each["place"] for each in career.places]) == (1, [100, 99, 98, 97, 96])


@pytest.mark.parametrize(
    ("values", "first", "last"),
    [([1000, 1200], BOTTOM, TOP), ([5, -40], TOP, BOTTOM), ([7, 7], *[(TOP + BOTTOM) // 2] * 2)],
)
def test_a_chart_runs_from_the_first_value_to_the_last(values, first, last):
    chart = Image.open(io.BytesIO(draw_charts([("A", [1, 2]), ("B", values)], Words()))).convert("RGB")
    for point in ((LEFT, PANEL + first), (RIGHT, PANEL + last)):
        assert chart.getpixel(point)[0] > 200 > INK[0]
