"""Real Chromium at a phone's size. PLAYHALL_TEST_SCREENSHOTS names a folder for a picture of each `look`."""

import os
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.servers import program

from .hall import link_for

PHONE = {"width": 360, "height": 740}
# Chromium logs each refused call, and each one that finds the bot down.
EXPECTED = ("Failed to load resource: net::", "status of 401", "status of 403", "status of 503")
expect.set_options(timeout=30_000)


@asynccontextmanager
async def phone(club, **options):
    """A page. It fails on a script error, a breach of the content policy, or a request to anywhere else."""
    faults = []

    def logged(message):
        if message.type == "error" and not any(each in message.text for each in EXPECTED):
            faults.append(message.text)

    async with async_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = await playwright.chromium.launch(executable_path=program("chromium"), args=[offline])
        context = await browser.new_context(base_url=club.origin, viewport=PHONE, has_touch=True, **options)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", faults.append)
        context.on("console", logged)
        context.on("request", lambda sent: sent.url.startswith(club.origin) or faults.append(sent.url))
        try:
            yield await context.new_page()
        finally:
            await browser.close()
            assert faults == [], faults


async def sign_in(page, member, match=""):
    """Send /web in chat, open its link, and wait for the screen."""
    await page.goto(await link_for(member, match))
    await page.locator("#gate button").click()
    await expect(page.locator("#screen")).to_be_visible()


async def press(page, label, within="#screen"):
    """Press a button, and wait for its answer. `within` may be "#card", "#answer" or "#board"."""
    await page.locator(within).get_by_role("button", name=label, exact=True).first.click()
    await settled(page)


async def settled(page):
    """Wait until no act is under way."""
    await expect(page.locator("#screen")).not_to_have_attribute("aria-busy", "true")


async def look(page, name):
    """Nothing sticks out sideways."""
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
    if folder := os.environ.get("PLAYHALL_TEST_SCREENSHOTS"):
        for scheme in ("dark", "light"):
            await page.emulate_media(color_scheme=scheme)
            await page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)
