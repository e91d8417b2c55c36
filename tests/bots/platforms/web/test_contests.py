import json

import pytest

from core.matches import record
from tests.bots.games.shootout.test_challenge import FIRST_DAY, takes_kicks
from tests.clubs.club import DAY


async def test_a_days_page_follows_its_scores_and_gives_kicks_away_only_once_it_is_over(console, site):
    page, view = f"/hall/{site.hall}/contest/challenge", f"/json/contest/{site.hall}/challenge"
    assert (await site.get(page)).status == 404
    await takes_kicks(console.member("Ana"), ["Right"] * 5)
    assert f"{page}-{FIRST_DAY}" in await (await site.get(f"/hall/{site.hall}")).text()
    shown, seen = await (await site.get(page)).text(), await (await site.get(view)).json()
    assert ("Ana" in shown, f"{view}-{FIRST_DAY}/rev" in shown) == (True, True)
    assert (seen["habit"], seen["secret"], seen["own"], seen["players"][0]["kicks"]) == (None, None, [], None)
    assert [(await site.get(f"{page}/{part}")).status for part in ("fairness", "record.json")] == [404, 404]

    await console.wait(DAY)
    assert f"{'➡️' * 5} <" in await (await site.get(page)).text()
    assert "checks out" in await (await site.get(f"{page}/fairness")).text()
    exported = json.loads(await (await site.get(f"{page}/record.json")).read())
    assert record.verify(exported, console.app.services.registry).moves == 7


async def test_the_latest_days_picture_is_not_taken_for_the_day_befores(console, site):
    ana, path = console.member("Ana"), f"/hall/{site.hall}/contest/challenge/picture.png"
    await ana.says("/shootout challenge")
    tag = {"If-None-Match": (await site.get(path)).headers["ETag"]}
    assert (await site.get(path, headers=tag)).status == 304
    await console.wait(DAY)
    await ana.says("/shootout challenge")
    assert (await site.get(path, headers=tag)).status == 200


@pytest.mark.parametrize("name", ["challenge-", "challenge-2027-02-30", "challenge-x", "rocket"])
async def test_any_other_name_is_not_found(site, name):
    assert (await site.get(f"/hall/{site.hall}/contest/{name}")).status == 404
