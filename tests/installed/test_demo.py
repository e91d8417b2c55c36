import asyncio
import os
import sys
from types import SimpleNamespace

from aiohttp import ClientSession
from yarl import URL

from tests.bots.platforms.web.play.hall import Tab
from tests.command import PLAYHALL
from tests.waiting import eventually


async def test_the_demo_opens_a_hall_on_loopback_where_a_house_bot_answers(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    elsewhere = {"PLAYHALL_WEB": "0.0.0.0:1", "PLAYHALL_PUBLIC_URL": "https://games.example.org"}
    environment = os.environ | elsewhere | {"BROWSER": f"{sys.executable} {browser} %s"}
    process = await asyncio.create_subprocess_exec(
        PLAYHALL, "demo", "--port", "0", stdout=asyncio.subprocess.PIPE, env=environment
    )
    try:
        link = (await process.stdout.readline()).split()[-1].decode()
        assert URL(link).host == "127.0.0.1"
        await eventually(lambda: opened.exists() and opened.read_text() == link)
        async with ClientSession(URL(link).origin()) as http:
            tab = Tab(SimpleNamespace(http=http))
            tab.token = (await tab.spends(link))["token"]
            match = (await tab.acts("showdown practice", seats=2))["match"]
            first = (screen := await tab.screen(match))["stage"]
            assert (await tab.acts("showdown plan", match, plan="pass"))["refusal"] is None
            while screen["stage"] == first:
                screen = await tab.screen(match, seen=screen["tag"])
            assert (screen["player"], screen["board"]["path"]) == ("Ana", "/play/boards/showdown")
    finally:
        process.terminate()
        status = await process.wait()
    assert status == 0
