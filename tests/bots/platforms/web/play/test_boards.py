"""The games' boards in Chromium, at a phone's size: one player taps, and the other plays in chat."""

import re
import sys
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

from playwright.async_api import expect

from core.games.rocket.flight import Load
from core.games.rocket.views import mission_of
from tests.bots.api.test_example import EXAMPLE, snippets
from tests.bots.platforms.web.site import HOSTILE

from .browser import look, settled, sign_in
from .hall import Tab

ENGLISH = re.compile(r"\b(the|of|to|and|Aim|Seal|Undo|Move|Fuel|Place|Stage)\b")


def button(page, name, **more):
    return page.locator("#board").get_by_role("button", name=name, **more)


def keyed(page, key):
    return page.locator(f'#board [data-key="{key}"]')


async def idle(page):
    await expect(page.locator(".board-kit")).not_to_have_attribute("aria-busy", "true")
    await settled(page)


async def tap(target):
    await target.tap()
    await idle(target.page)


async def enter(target):
    await target.press("Enter")
    await idle(target.page)


async def says(member, line):
    answer = await member.says(line)
    assert answer.refusal is None, answer.text
    return answer


@asynccontextmanager
async def time_stopped(page):
    """So that an animation waits to be looked at, however slow the machine."""
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 60)
    yield
    await page.clock.resume()


async def plays_until(shown):
    while not await shown.count():
        await shown.page.clock.run_for(250)


async def tells_the_result(page):
    """The board ends by saying what the card's heading does."""
    await expect(page.locator("#card")).to_contain_text(re.compile("🏆|🤝"))
    said = await page.locator("#board .status").inner_text()
    assert said
    await expect(page.locator("#card h1")).to_contain_text(said)


async def speaks(page, language):
    await page.set_extra_http_headers({"Accept-Language": language})


async def has_no_english(page):
    assert not ENGLISH.findall(await page.locator("#board").aria_snapshot())


async def test_a_hearts_turn_is_four_taps_and_is_shared_with_chat_over_a_reload_and_a_restart(hall, page):
    ana, ben = hall.members("Ana", HOSTILE[0])
    match = await ana.opens("/showdown new mode:hearts stake:10")
    await sign_in(page, ana, match)
    await expect(page.locator("#board .status")).to_have_text("Waiting for players")
    await says(ben, "/showdown join")
    await expect(button(page, "Move to D5: 2 slots")).to_be_visible()
    await look(page, "hearts-start")
    slots, rival = page.locator(".timeline .unseen"), keyed(page, "@1")

    await page.evaluate("window.taps = 0; addEventListener('touchstart', () => window.taps++)")
    for target in (keyed(page, "D5"), rival):
        await tap(target)
    await expect(rival).to_have_accessible_name(re.compile("<img src=x.*: Shoot 56%"))
    await tap(rival)
    planned = ["2: Walk ↘", re.compile("4: Aim at ■"), re.compile("5: Snap at ■.* 56%")]
    await expect(slots).to_have_text(planned)
    await look(page, "hearts-plan")
    await tap(button(page, "Seal"))
    assert await page.evaluate("window.taps") == 4
    await expect(page.locator("#board .status")).to_contain_text("Your plan is sealed")
    await expect(slots).to_have_text(planned)

    async with time_stopped(page):
        await says(ben, "/showdown plan 1f:ahead")
        await plays_until(page.locator(".tracer"))
        await expect(page.locator(".timeline .past")).to_have_count(5)
        await look(page, "hearts-shot")
    await expect(page.locator(".street .turn")).to_have_text("Turn 2 of 12")
    assert (await hall.view(match))["lastTurn"]["plans"][0] == "1f:ahead,5f:aim:@1,7f:shoot:@1"

    await tap(rival)
    await says(ana, "/showdown plan")
    assert "Slot 2: Cock" in (await ana.presses("Turn…")).text
    await ana.presses("Face ↓")
    await hall.restart()
    await page.reload()
    await expect(slots).to_have_text(["2: Cock", "3: Face ↓", "4: Free", "5: Free"])
    await tap(button(page, "Undo"))
    await expect(slots).to_have_count(4)
    await expect(slots.nth(1)).to_have_text("3: Free")

    # Chat changes the draft behind the board's back, so Seal must not seal what was never shown here.
    await says(ana, "/showdown plan")
    await ana.presses("Undo")
    await tap(button(page, "Seal"))
    await expect(page.locator("#board .notes")).to_contain_text("nothing was sealed")
    assert not (await hall.view(match))["players"][0]["committed"]

    await page.emulate_media(reduced_motion="reduce")
    while (view := await hall.view(match))["status"] == "playing":
        await expect(page.locator(".street .turn")).to_have_text(f"Turn {view['turn']} of 12")
        await says(ben, "/showdown plan 1b:back")
        await tap(button(page, "Ready-made…"))
        await tap(page.locator(".menu button").first)
        await tap(button(page, "Seal"))
    await expect(page.locator("#board .status")).to_contain_text("Ana wins")
    await look(page, "hearts-end")
    async with time_stopped(page):
        await button(page, "Watch the last turn").tap()
        await button(page, "Skip").tap()
        await tells_the_result(page)


async def test_a_classic_fight_is_played_by_keyboard_in_russian(hall, page):
    ana, ben = hall.members("Аня", "Боря")
    await speaks(page, "ru")
    match = await ana.opens("/showdown new turns:10")
    await says(ben, "/showdown join")
    await page.emulate_media(reduced_motion="reduce")
    await sign_in(page, ana, match)
    rival, slots = keyed(page, "@1"), page.locator(".timeline .unseen")

    await page.locator(".target.move[tabindex='0']").focus()
    first = await page.evaluate("document.activeElement.dataset.key")
    await page.keyboard.press("ArrowUp")
    chosen = await page.evaluate("document.activeElement.dataset.key")
    assert chosen != first
    await enter(page.locator(":focus"))
    await expect(page.locator("#board .notes")).to_contain_text(chosen)
    await page.keyboard.press("Backspace")
    await expect(slots).to_have_count(5)

    await enter(rival)
    await expect(rival).to_be_focused()
    await enter(keyed(page, "fire"))
    await has_no_english(page)
    await look(page, "classic-menu")
    await enter(keyed(page, "fire 5f:aim:"))
    await expect(keyed(page, "A1")).to_be_focused()
    await look(page, "classic-any-hex")
    await enter(keyed(page, "G6"))
    await expect(slots.last).to_contain_text("G6")

    while (view := await hall.view(match))["status"] == "playing":
        await expect(page.locator(".street .turn")).to_contain_text(f"{view['turn']} из")
        if (await ben.says("/showdown plan 1b:back")).refusal:  # He is too delayed to back away.
            await ben.says("/showdown plan pass")
        if view["host"] not in view["awaited"]:
            continue
        while "idle" not in await rival.get_attribute("class"):
            await enter(rival)
        if await keyed(page, "seal").is_enabled():
            await enter(keyed(page, "seal"))
        else:
            await enter(keyed(page, "pass"))
            await enter(keyed(page, "pass null"))
    await tells_the_result(page)
    await has_no_english(page)
    await look(page, "classic-end")


async def test_shootouts_are_played_by_tapping_the_goal(hall, page):
    ana, ben = hall.members("Ana", "Ben")
    status, commentary = page.locator("#board .status"), page.locator(".commentary")
    duel = await ben.opens("/shootout duel stake:10")
    await says(ana, "/shootout join")
    await sign_in(page, ana, duel)
    await tap(button(page, "Drive", exact=True))
    await look(page, "duel-shot")
    await tap(button(page, "Drive ↖, top left"))
    await look(page, "duel-dive")
    await tap(button(page, "Read it"))
    await expect(status).to_contain_text("Waiting for Ben")
    await tap(button(page, "Pick shot"))
    await expect(button(page, "top left")).to_have_attribute("aria-current", "true")
    await tap(button(page, "bottom right"))
    async with time_stopped(page):
        for move in ("kick panenka", "keep star"):
            await says(ben, f"/shootout {move}")
        await plays_until(page.locator(".banner b"))
        await look(page, "duel-kick")
        await page.locator(".pitch").tap()
        await expect(status).to_have_text("Pick your shot for round 2.")
    hers = next(kick for kick in (await hall.view(duel))["lastKicks"] if kick["shot"]["power"] > 400)
    assert (hers["shot"]["aimX"], hers["shot"]["aimY"], hers["shot"]["power"]) == (2000, 150, 900)

    await page.emulate_media(reduced_motion="reduce")
    while (await hall.view(duel))["status"] == "playing":
        for move in ("kick panenka", "keep star"):
            await says(ben, f"/shootout {move}")
        await enter(button(page, "bottom left"))
        await enter(button(page, "Stand big"))
    await tells_the_result(page)

    await speaks(page, "es")
    pot = await ben.opens("/shootout new pot:100 fee:5")
    await page.goto(f"/play?match={pot}")
    for move in ("join", "kick panenka"):
        await says(ben, f"/shootout {move} match:{pot}")
    await expect(commentary).to_contain_text("Ben")
    await expect(page.locator(".mouth button")).to_have_count(0)
    await says(ben, f"/shootout forfeit match:{pot}")
    await page.locator("#card").get_by_role("button", name=re.compile(" 5$")).tap()
    await expect(button(page, "arriba a la derecha")).to_be_visible()
    await has_no_english(page)
    await look(page, "pot-shot")
    while (view := await hall.view(pot))["attempt"]:
        await tap(
            button(page, "abajo a la derecha" if view["attempt"]["next"] == "kick" else "arriba a la izq")
        )
    last = view["lastAttempt"]
    assert (last["number"], last["playerKicks"] > 1, last["houseKicks"] > 1) == (2, True, True)
    await expect(page.locator(".score b")).to_have_text([str(last["playerGoals"]), str(last["houseGoals"])])
    await look(page, "pot-end")


async def test_rockets_are_loaded_by_sliders_whose_odds_follow_them(hall, page):
    ana, ben = hall.members("Ana", "Ben")
    odds, status = page.locator(".odds b"), page.locator("#board .status")
    fuel, payload = (page.get_by_role("slider", name=name) for name in ("Fuel", "Payload"))
    for scoring in ("classic", "cargo"):
        match = await ben.opens(f"/rocket new bid:20 scoring:{scoring}")
        await (sign_in(page, ana, match) if scoring == "classic" else page.goto(f"/play?match={match}"))
        mission = mission_of(await hall.view(match))
        await fuel.fill("20")
        await payload.fill("60")
        await expect(odds).to_have_text(["0%", "0"])
        await expect(page.locator(".warning")).to_contain_text("Fuel shortage")
        await fuel.press("End")
        await says(ben, "/rocket load 50 20")
        await expect(page.locator(".lanes")).to_contain_text("Ben: Sealed")
        await payload.press("ArrowLeft")
        load = Load(100, 59)
        await expect(odds).to_have_text([f"{float(mission.survival(load)):.0%}", f"{mission.score(load):,}"])
        await look(page, f"rocket-{scoring}")
        await tap(button(page, "Join for 20"))
        await page.reload()
        await expect(status).to_contain_text("Sealed: fuel 100, payload 59")
        await expect(payload).to_have_value("59")
        await says(ben, "/rocket start")
        await expect(page.locator(".craft[data-state]")).to_have_count(2)
        await page.locator(".sky").tap()
        await expect(status).to_contain_text(re.compile("wins|lost"))
        await expect(page.locator(".lanes")).to_contain_text("(fuel 100, payload 59)")
        await look(page, f"rocket-{scoring}-end")
        await page.emulate_media(reduced_motion="reduce")

    await speaks(page, "ru")
    match = await ana.opens("/rocket new scoring:daring")
    await page.goto(f"/play?match={match}")
    await page.get_by_role("slider").press("ArrowRight")
    chance = (await hall.view(match))["mission"]["risks"][3]["chance"]
    await expect(odds).to_have_text([re.compile(f"^{chance}"), "70"])
    await says(ben, "/rocket join risk:1")
    await expect(keyed(page, "rocket start")).to_be_visible()
    await has_no_english(page)
    await look(page, "rocket-daring")
    await tap(keyed(page, "rocket start"))
    assert {each["seat"]: each["risk"] for each in (await hall.view(match))["result"]["flights"]} == {
        0: 4,
        1: 1,
    }
    await look(page, "rocket-daring-end")


async def test_a_board_is_the_same_whatever_a_rival_has_chosen(hall):
    ana, ben, cy = hall.members("Ana", "Ben", "Cy")
    tabs = [await Tab.of(hall, each) for each in (ben, cy)]

    async def boards(match):
        shown = [(await tab.screen(match))["board"] for tab in tabs]
        assert None not in shown
        return shown

    for opening, joining, choices in (
        ("/rocket new", "/rocket join 50 20", ("/rocket load 70 30", "/rocket load 90 10")),
        ("/shootout duel", "/shootout join", ("/shootout kick panenka", "/shootout kick curler-left")),
    ):
        match = await ana.opens(opening)
        await says(ben, joining)
        await says(ana, choices[0])
        before = await boards(match)
        await says(ana, choices[1])
        assert await boards(match) == before

    seen = []
    for plan in ("1f:ahead", "9f:1:0"):
        match = await ana.opens("/showdown new")
        await says(ben, f"/showdown join match:{match}")
        before = await boards(match)
        await says(ana, f"/showdown plan match:{match}")
        await ana.presses("Draw and aim")
        assert await boards(match) == before
        await says(ana, f"/showdown plan plan:{plan} match:{match}")
        seen.append(await boards(match))
    assert seen[0] == seen[1]


async def test_boards_are_described_in_lobbies_lessons_and_after_any_ending(hall):
    ana, ben = hall.members("Ana", "Ben")
    tab = await Tab.of(hall, ana)

    async def described(match):
        return (await tab.screen(match))["board"]["data"]

    for opening in ("showdown new seats:4", "shootout duel", "shootout new pot:10 fee:5", "rocket new"):
        match = await ana.opens(f"/{opening}")
        await described(match)
        await says(ana, f"/{opening.split()[0]} cancel match:{match}")
        cancelled = await described(match)
        assert not any(cancelled.get(name) for name in ("choices", "dials", "status"))
    for game, opening, quitting in (("showdown", "new", "surrender"), ("shootout", "duel", "forfeit")):
        match = await ana.opens(f"/{game} {opening}")
        for move in ("join", quitting):
            await says(ben, f"/{game} {move} match:{match}")
        assert "Ana wins" in (await described(match))["status"]
    assert "Lesson 1" in (await described(await ana.opens("/showdown tutorial")))["lesson"][0]


async def test_the_guides_board_for_pearls_is_played(hall, page, tmp_path, monkeypatch):
    [python], [script] = snippets("py"), snippets("js")
    folder = tmp_path / "board"
    folder.mkdir()
    (folder / "board.js").write_text(script, encoding="utf-8")
    (folder / "board.css").touch()
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = {**vars(import_module("pearls")), "Path": Path, "__file__": str(tmp_path / "pearls.py")}
    del sys.modules["pearls"]
    exec(python, names)
    hall.plugins.append(names["plugin"])
    await hall.restart()

    ana, ben = hall.members("Ana", "Ben")
    match = await ben.opens("/pearls new 10")
    await says(ana, "/pearls join")
    await sign_in(page, ana, match)
    await button(page, "Dive to 4 m").tap()
    await expect(page.locator("#board button")).to_have_count(0)
    await says(ben, "/pearls dive 1")
    assert hall.said("Ana dived 4 m")
