"""In real Chromium. PLAYHALL_TEST_SCREENSHOTS names a folder for a picture of each page."""

import os
import re
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from tests.bots.features.tournaments.test_cups import cup, open_tables
from tests.bots.games.shootout.test_challenge import takes_kicks
from tests.clubs.club import DAY
from tests.servers import program

from .site import HOSTILE, duel, fight, plan, pot, race, tournament

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
LINES_MEET = """[...document.querySelectorAll(".stage + .stage")].every(stage => {
  const feeders = stage.previousElementSibling.querySelectorAll("li");
  return [...stage.querySelectorAll("li")].every((slot, index) => {
    const box = slot.getBoundingClientRect(), above = feeders[2 * index];
    return Math.abs(above.getBoundingClientRect().bottom - box.top - box.height / 2) < 1
      && getComputedStyle(above, "::after").borderRightWidth === "1px"
      && getComputedStyle(slot, "::before").borderTopWidth === "1px";
  });
})"""
expect.set_options(timeout=30_000)


@pytest.fixture
async def page(site):
    """Fails on a script error, a dialog, a breach of the content policy, or a request to anywhere else."""
    chromium, faults, origin = program("chromium"), [], str(site.make_url(""))
    async with async_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = await playwright.chromium.launch(executable_path=chromium, args=[offline])
        page = await browser.new_page(base_url=origin, viewport=PHONE)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        yield page
        await browser.close()
    assert faults == []


async def look(page, name):
    """At both widths: nothing sticks out sideways, and every picture has loaded."""
    for width, size, scheme in (("desktop", DESKTOP, "light"), ("phone", PHONE, "dark")):
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=scheme)
        assert await page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        assert await page.evaluate("[...document.images].every(image => image.naturalWidth > 0)"), name
        if folder := os.environ.get("PLAYHALL_TEST_SCREENSHOTS"):
            await page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=True)


async def test_a_match_page_follows_play_to_the_end_without_reloading(console, page):
    ana, ben = console.members(*HOSTILE[:2])
    match = await ana.opens("/showdown new stake:10")
    await page.goto(f"/game/{match}")
    await page.evaluate("window.untouched = true")
    await page.get_by_role("link", name="Rules").focus()
    await ben.says("/showdown join")
    for player in (ana, ben):
        await plan(player, match)
    await expect(page.locator(".lines")).to_contain_text("turn 2 of")
    await expect(page.locator(".lines")).to_contain_text(HOSTILE[0][:12])
    await expect(page.get_by_role("link", name="Rules")).to_be_focused()
    await look(page, "live")
    await ana.says("/showdown surrender")
    await expect(page.locator(".lines")).to_contain_text(f"{HOSTILE[1][:15]}… wins")
    await expect(page.locator("main")).not_to_have_attribute("data-watch", f"/json/rev/{match}")
    assert await page.evaluate("window.untouched")
    await page.get_by_role("link", name="Check fairness").click()
    await expect(page.locator("main")).to_contain_text("2 finished rounds check out")
    await look(page, "fairness")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the record").click()
    assert (await download.value).suggested_filename == f"showdown-{match}.json"


async def test_each_games_replay_is_stepped_through_by_keyboard(console, site, page):
    ana, ben = console.members(HOSTILE[0], HOSTILE[3])
    for play, steps in ((fight, {2}), (duel, {4}), (pot, {3}), (race, {3, 4, 5})):
        await page.goto(f"/game/{await play(ana, ben)}")
        await page.get_by_role("link", name="Replay", exact=True).press("Enter")
        where, seen = page.locator(".stepper span"), []
        while True:
            seen.append((await where.inner_text(), await page.locator(".lines").inner_text()))
            if not await page.locator("#later").get_attribute("href"):
                break
            await page.keyboard.press("ArrowRight")
            await expect(where).not_to_have_text(seen[-1][0])
        assert len(set(seen)) == len(seen) in steps
        assert any(HOSTILE[0] in text or "שלום" in text for _, text in seen)
        await expect(page.locator(".card img")).to_be_visible()
        await look(page, f"replay-{play.__name__}")
        await page.get_by_role("link", name="Earlier").click()
        await expect(where).to_have_text(seen[-2][0])
        await page.reload()
        await expect(where).to_have_text(seen[-2][0])

    # Both presses land before the first step has loaded.
    await page.goto(page.url.rsplit("/", 1)[0] + "/1")
    press = "document.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));"
    await page.evaluate(2 * press)
    await expect(where).to_have_text(seen[2][0])

    await console.manager().says(f"/admin set title {HOSTILE[1]}")
    for name, link in (
        ("front", "Playhall"),
        ("lobby", HOSTILE[1]),
        ("leaders", "Leaders"),
        ("profile", HOSTILE[0]),
        ("help", "Help"),
        ("rules", "Showdown"),
    ):
        await page.get_by_role("link", name=link, exact=True).first.click()
        await page.wait_for_load_state()
        await look(page, name)


async def test_a_bracket_of_64_is_whole_and_follows_results(console, page):
    entrants = console.members(*HOSTILE, *(f"Player {number}" for number in range(60)))
    await page.goto(f"/tournament/{await tournament(console, f'name:{HOSTILE[0]}', entrants, 3)}")
    await expect(page.locator("h1")).to_contain_text(HOSTILE[0])
    assert [await stage.locator(".tie").count() for stage in await page.locator(".stage").all()] == [
        32,
        16,
        8,
        4,
        2,
        1,
    ]
    names = await page.locator(".stage").first.locator("bdi").all_text_contents()
    assert (len(set(names)), set(HOSTILE[:3]) <= set(names)) == (64, True)
    await look(page, "bracket")
    # Each pair's lines meet at the height of the slot that they feed, for every round.
    assert await page.evaluate(LINES_MEET)

    bracket, won = page.get_by_role("region", name="Bracket"), await page.locator(".won").count()
    await bracket.press("ArrowRight")
    await expect(bracket).not_to_have_js_property("scrollLeft", 0)
    await console.manager().says(f"/tournament award #{open_tables(await cup(console))[0]['players'][0]}")
    await expect(page.locator(".won")).to_have_count(won + 1)
    await expect(bracket).not_to_have_js_property("scrollLeft", 0)
    await page.get_by_role("link", name="Watch").first.click()
    await expect(page.get_by_role("link", name="Its tournament")).to_be_visible()


@pytest.mark.parametrize(
    ("kind", "heading"),
    [
        ("swiss", "Standings"),
        ("double", "Lower bracket"),
        ("heats", "Round 1"),
        ("arena teams:<b>Red,Blue", "Latest games"),
    ],
)
async def test_the_other_formats_have_their_pages(console, page, kind, heading):
    entrants = console.members(*HOSTILE, *"abc")
    name = await tournament(console, f"format:{kind} fee:10", entrants, 1 if kind == "heats" else 4)
    await page.goto(f"/tournament/{name}")
    await expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    await look(page, kind.split()[0])


async def test_a_russian_halls_pages_fit_a_phone_with_no_english_left(console, site, page):
    ana, ben = console.members("Аня", "Боря")
    await console.manager().says("/admin set language ru")
    hall, match = f"/hall/{site.hall}", await fight(ana, ben)
    player = (await console.view(match))["host"]
    name = await tournament(console, "format:swiss fee:10", [ana, ben])
    paths = [hall, f"{hall}/leaders", f"{hall}/player/{player}", f"/tournament/{name}"]
    paths += [f"/game/{match}{part}" for part in ("", "/replay/1/1", "/fairness")]
    for number, path in enumerate(paths):
        await page.goto(path)
        await look(page, f"russian-{number}")
        assert not re.search(r"\b(the|of|to|and)\b", await page.locator("body").inner_text()), path


async def test_a_days_challenge_follows_its_scores_to_the_habit(console, site, page):
    await takes_kicks(console.member(HOSTILE[2]))
    await page.goto(f"/hall/{site.hall}/contest/challenge")
    await takes_kicks(console.member("Ben"))
    await expect(page.locator("main")).to_contain_text("Ben")
    await console.wait(DAY)
    await expect(page.locator("main")).to_contain_text("This was his habit")
    await page.wait_for_function("() => [...document.images].every(image => image.complete)")
    await look(page, "challenge")
