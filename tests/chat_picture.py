"""Draws the README's picture of a chat: `python -m tests.chat_picture`. It needs `chromium`.

The words, picture and buttons are what the bot sends to Telegram. The frame around them is ours.
"""

import asyncio
import tempfile
from base64 import b64encode
from html import escape
from pathlib import Path

from playwright.async_api import async_playwright

from bots.platforms.telegram.markup import CAPTION_LIMIT, html
from bots.settings.model import Settings
from tests.clubs.direct import DirectClub
from tests.servers import program

TARGET = Path(__file__).parents[1] / "docs/pictures/chat.png"
STYLE = """
body { margin: 0; padding: 12px; background: #17212b; color: #fff; font: 14px/1.35 sans-serif }
p, section { margin: 0 0 6px; border-radius: 12px; background: #242f3d; overflow: hidden }
p, section div { padding: 7px 10px; white-space: pre-line }
p { width: fit-content }
cite { display: block; color: #6ab3f3; font-style: normal; font-weight: bold }
img { display: block; width: 100% }
blockquote { display: none }
nav { display: flex; gap: 3px; margin-bottom: 3px }
nav b { flex: 1; padding: 8px 2px; border-radius: 7px; background: #2b5278; text-align: center }
"""
OPENING = "/shootout duel stake:50"


async def duel_card():
    with tempfile.TemporaryDirectory() as folder:
        async with DirectClub(Settings(_env_file=None, data=folder, request_limit=0)) as club:
            ana, ben = (club.member(name, platform="telegram") for name in ("Ana", "Ben"))
            await ana.says(OPENING)
            await ben.says("/shootout join")
            for player, shot in ((ana, "curler-left"), (ben, "curler-right")):
                await player.says(f"/shootout kick {shot}")
                await player.says("/shootout keep read")
            return await ana.says("/show")


def page(card):
    picture = f'<img src="data:image/png;base64,{b64encode(card.picture).decode()}">'
    rows = ("".join(f"<b>{escape(key.label)}</b>" for key in row) for row in card.keys)
    return (
        f"<style>{STYLE}</style><p><cite>Ana</cite>{OPENING}</p>"
        f"<section><div><cite>Playhall</cite></div>{picture}<div>{html(card, CAPTION_LIMIT)}</div></section>"
        + "".join(f"<nav>{row}</nav>" for row in rows)
    )


async def main():
    card = await duel_card()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program("chromium"))
        tab = await browser.new_page(viewport={"width": 360, "height": 300}, device_scale_factor=1.5)
        await tab.set_content(page(card))
        await tab.screenshot(path=TARGET, full_page=True)


if __name__ == "__main__":
    asyncio.run(main())
