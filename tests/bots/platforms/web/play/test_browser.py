"""The page itself, in Chromium at a phone's size. Each game's board has tests of its own."""

from dataclasses import replace
from urllib.parse import quote

from playwright.async_api import expect

from bots.gamekit.plugin import Games
from bots.platforms.web.play.launching import FRESH_SECONDS
from tests.bots.platforms.web.site import HOSTILE

from .browser import look, phone, press, sign_in
from .hall import board_link, link_for


async def test_a_race_is_played_by_card_buttons_against_someone_in_chat(hall, page):
    games = hall.app.services[Games]
    games["rocket"] = replace(games["rocket"], board=None)
    ana, ben = hall.members(HOSTILE[2], HOSTILE[0])
    link = await link_for(ana)
    await page.goto(link)
    await expect(page.get_by_role("button", name="Play as WWW")).to_be_focused()
    await look(page, "gate")
    await page.keyboard.press("Enter")
    await expect(page.locator("#balance")).to_have_text("1,000 chips")
    assert page.url == f"{hall.origin}/play"

    match = await ben.opens("/rocket new bid:20")
    await press(page, match)
    await press(page, "Custom…", "#card")
    for fuel in ("lots", "70"):
        await page.get_by_label("Fuel").first.fill(fuel)
        await page.get_by_label("Payload").last.fill("30")
        await page.keyboard.press("Enter")
        if fuel == "lots":
            await expect(page.locator("#form-fault")).to_contain_text("fuel")
            await look(page, "form")
    await expect(page.locator("#answer")).to_be_focused()
    await look(page, "answer")
    await press(page, "Confirm", "#answer")
    await expect(page.locator("#balance")).to_have_text("980 chips")

    await ben.says("/rocket start 60 40")
    await expect(page.locator("#card img")).to_be_visible()
    await expect(page.locator("#card")).to_contain_text(HOSTILE[0][:12])
    await look(page, "result")
    await page.locator("#card").get_by_role("button", name="Rematch").click()
    await expect(page).not_to_have_url(f"/play?match={match}")
    assert len(hall.matches()) == 2
    await page.go_back()
    await expect(page.locator("#card img")).to_be_visible()

    await press(page, "Sign out", "header")
    await expect(page.locator("#gate")).to_contain_text("You are not signed in")
    await page.goto(link)
    await expect(page.locator("#gate")).to_contain_text("That link has been used")
    await look(page, "signed-out")


async def test_a_turn_survives_a_reload_and_a_restart_of_the_bot(hall, page):
    ana, ben = hall.members("ana", "ben")
    match = await ben.opens("/showdown new")
    await ana.says("/showdown join")
    await sign_in(page, ana)
    await expect(page).to_have_url(f"/play?match={match}")
    await press(page, "Run", "#card")
    sealed = (await hall.view(match))["players"][1]["commit"]
    await page.reload()
    await expect(page.locator("#card h1")).to_contain_text("ben")
    await expect(page.locator("#card h1")).not_to_contain_text("ana")
    await expect(page.locator("#board .status")).to_contain_text("Your plan is sealed")

    await hall.stop()
    await expect(page.locator("#offline")).to_contain_text("Trying again")
    await look(page, "offline")
    await hall.start()
    assert sealed
    assert (await hall.view(match))["players"][1]["commit"] == sealed
    await ben.says("/showdown plan pass")
    await expect(page.locator("#card")).to_contain_text("turn 2 of")
    await expect(page.locator("#offline")).to_be_empty()

    await hall.stop()
    await page.locator("#card").get_by_role("button", name="Pass", exact=True).click()
    await expect(page.locator("#offline")).to_contain_text("Trying again")
    await hall.start()
    await expect(page.locator("#card h1")).not_to_contain_text("ana")
    assert (await hall.view(match))["awaited"] == [(await hall.view(match))["players"][0]["addr"]]

    await ana.says("/rocket new")
    await page.get_by_role("link", name="Waiting for you 1").click()
    await expect(page.locator("#running")).to_contain_text(match)
    await look(page, "hall")


async def test_a_player_checks_in_and_sees_their_deadline_without_scrolling(hall, page):
    ana, ben = hall.members("ana", "ben")
    await hall.manager().says("/tournament new game:showdown start:in 20m checkin:15m")
    for player in (ana, ben):
        await player.says("/tournament join")
    await hall.wait(6 * 60)
    await sign_in(page, ana)
    await look(page, "check-in")
    await press(page, "Check in")
    await ben.says("/tournament checkin")
    await hall.wait(15 * 60)
    await page.locator("#waiting a").click()

    deadline, board = page.locator("#deadline"), page.locator("#board")
    await expect(deadline).to_contain_text("Deadline: in ")
    await expect(deadline).to_be_in_viewport()
    await expect(board).to_contain_text("Tap a hex")
    await look(page, "deadline")
    top = (await board.bounding_box())["y"]
    await ana.says("/showdown plan pass")
    await expect(deadline).to_be_empty()
    assert (await board.bounding_box())["y"] == top


async def test_a_mini_app_opens_at_its_match_and_refuses_data_that_is_not_telegrams_own(telegram):
    ana, ben = telegram.members("Ana", "Ben")
    telegram.speak(ben, "ru")
    match = await ana.opens("/showdown new")
    link = board_link(telegram.channel[-1])
    good, others = (ben.user.launch_data(link, token) for token in (telegram.server.token, "1:" + "z" * 35))

    async with phone(telegram) as page:
        await page.add_init_script(
            "told = []; TelegramWebviewProxy = { postEvent: (name) => told.push(name) }"
        )

        async def launch(data):
            await page.goto("about:blank")
            await page.goto(f"/play#tgWebAppData={quote(data, safe='')}&tgWebAppVersion=9.1")

        await launch(good)
        await expect(page.locator("#name")).to_have_text("Ben")
        await page.locator("#card button.primary").click()
        await expect(page.locator("#card h1")).to_contain_text("Ben")
        assert (await telegram.view(match))["status"] == "playing"
        assert "web_app_expand" in await page.evaluate("told")
        await look(page, "mini-app")

        telegram.clock.advance(FRESH_SECONDS + 1)
        await launch(good)  # As a reload does.
        await expect(page.locator("#sign-out")).to_have_text("Выйти")
        fresh = ben.user.launch_data(link, telegram.server.token)
        for data in (fresh.replace(ben.account, ana.account), others, good):
            await launch(data)
            await expect(page.locator("#gate")).to_contain_text("I cannot sign you in")
            await expect(page.locator("#screen")).to_be_hidden()
