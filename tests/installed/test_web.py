"""The examples of docs/web.md, against the real command."""

import asyncio
import json
import os
import re
import signal
import socket
from pathlib import Path

import aiohttp
import pytest

from bots.platforms.web.monitor import make_monitor
from bots.platforms.web.site import make_site
from tests.command import PLAYHALL, playhall

PAGE = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `(/[^`]*)` \| `([^`]+)` \| (?:`([{0-9][^`]*)` \|)?", PAGE, re.MULTILINE)
MONITORING = ("/healthz", "/readyz", "/metrics")


def part_of(whole, shown):
    if isinstance(shown, dict):
        return {key: part_of(whole[key], value) for key, value in shown.items()}
    if isinstance(shown, list) and shown:
        return [part_of(*pair) for pair in zip(whole, shown, strict=False)]
    return whole


async def test_every_route_and_metric_is_documented(console):
    sites = make_site(console.app.services), make_monitor(console.app)
    routes = {resource.canonical for site in sites for resource in site.router.resources()}
    assert routes == {route for route, _, _ in ROWS}
    names = [family.name for family in console.app.services.metrics.registry.collect()]
    assert [name for name in names if name.startswith("playhall") and f"`{name}" not in PAGE] == []


async def test_the_console_serves_each_example_while_it_waits_for_input_and_stops_on_ctrl_c():
    script, pipe = PAGE.split("```\n")[1], asyncio.subprocess.PIPE
    environment = os.environ | dict.fromkeys(("PLAYHALL_WEB", "PLAYHALL_MONITOR"), "127.0.0.1:0")
    process = await asyncio.create_subprocess_exec(
        PLAYHALL,
        "console",
        "--seed",
        "web",
        "--now",
        "2027-01-15T23:59Z",
        "--json",
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    )
    try:
        site, monitor = [(await process.stderr.readline()).split()[-1].decode() for _ in range(2)]
        process.stdin.write(script.encode())
        while json.loads(await process.stdout.readline()) != {"line": script.count("\n"), "done": True}:
            pass
        async with aiohttp.ClientSession() as client:
            for route, example, shown in ROWS:
                url = (monitor if route in MONITORING else site) + example
                response = await client.get(url)
                while response.status == 429:
                    await asyncio.sleep(int(response.headers["Retry-After"]))
                    response = await client.get(url)
                body = await response.read()
                assert response.status == 200, example
                if shown:
                    assert part_of(json.loads(body), json.loads(shown)) == json.loads(shown), example
    finally:
        process.send_signal(signal.SIGINT)
        await process.wait()
        _, errors = await process.communicate()  # Read to the end, which closes the pipes.
    assert process.returncode > 0
    assert b"Traceback" not in errors


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("PLAYHALL_WEB", "8080", "HOST:PORT"),
        ("PLAYHALL_PUBLIC_URL", "https://example.org/games", "with no path"),
        ("PLAYHALL_MONITOR", "127.0.0.1:{port}", "Cannot listen"),
    ],
)
def test_a_bad_address_names_its_setting(setting, value, words):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = playhall("console", **{setting: value.format(port=taken.getsockname()[1])})
    assert (status, setting in errors, words in errors, "Traceback" in errors) == (2, True, True, False)
