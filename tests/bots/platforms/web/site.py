"""A console hall with its site, and something of everything to look at."""

import re
from contextlib import asynccontextmanager
from html import unescape
from itertools import count

from aiohttp.test_utils import TestClient, TestServer

from bots.platforms.web.site import make_site
from bots.platforms.web.throttle import Throttle
from tests.bots.features.tournaments.test_cups import cup, open_tables, play_table

HOSTILE = ("<img src=x onerror=alert(1)>", "</title>\"'><script>x()", "W" * 32, "\u202eשלום {{7*7}} &amp;")


class Rested(Throttle):
    """Every request finds the budgets full, however slow the machine."""

    def admit(self, address):
        return Throttle(count().__next__).admit(address)


@asynccontextmanager
async def visiting(club, throttle=None):
    async with TestClient(TestServer(make_site(club.app.services, throttle or Rested()))) as client:
        yield client


async def publish(club):
    return (await club.manager().says("/admin set public on")).data["hall"]


async def text(site, path):
    response = await site.get(path)
    assert response.status == 200
    return await response.text()


def read(html):
    """Markup as the words that a visitor reads."""
    return " ".join(unescape(re.sub("<[^>]*>", "", re.sub("</p>|<small>|</li>", " ", html))).split())


def part(html, start, end):
    return html.split(start, 1)[1].split(end, 1)[0]


async def race(ana, ben):
    match = await ana.opens("/rocket new bid:20")
    await ben.says(f"/rocket join 70 30 match:{match}")
    await ana.says(f"/rocket start 60 40 match:{match}")
    return match


async def fight(ana, ben, turns=2):
    match = await ana.opens("/showdown new stake:10")
    await ben.says(f"/showdown join match:{match}")
    for _ in range(turns):
        for player in (ana, ben):
            await plan(player, match)
    return match


async def plan(player, match, written="1f:ahead"):
    assert (await player.says(f"/showdown plan plan:{written} match:{match}")).refusal is None


async def duel(ana, ben, rounds=2):
    match = await ana.opens("/shootout duel")
    await ben.says(f"/shootout join match:{match}")
    for _ in range(rounds):
        for player in (ana, ben):
            await player.says(f"/shootout kick curler-left match:{match}")
            await player.says(f"/shootout keep read match:{match}")
    return match


async def pot(ana, ben):
    """With one attempt, of three kicks."""
    match = await ana.opens("/shootout new pot:100 fee:5")
    for move in ("join", "kick curler-left", "keep read", "kick curler-left", "forfeit"):
        assert (await ben.says(f"/shootout {move} match:{match}")).refusal is None
    return match


async def tournament(club, options, entrants, tables_played=0):
    await club.manager().says(f"/tournament new game:rocket {options}")
    players = {}
    for player in entrants:
        players[(await player.says("/tournament join")).data["entrants"][-1]["addr"]] = player
    await club.manager().says("/tournament start")
    for _ in range(tables_played):
        await play_table(club, players, open_tables(await cup(club))[0])
    return (await cup(club))["id"]


def paths_of(site, **values):
    """Every route, filled in. `id` is a match's, but under /tournament."""
    paths, values = [], {"number": 1, **values}
    for resource in site.router.resources():
        given = values | ({"id": values["tournament"]} if "/tournament/" in resource.canonical else {})
        paths.append(
            re.sub(r"\{(\w+)\}", lambda found, given=given: str(given[found[1]]), resource.canonical)
        )
    return paths
