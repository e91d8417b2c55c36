"""Times a command while another process crawls the site: `python -m tests.bench.crawler`."""

import asyncio
import json
import random
import statistics
import sys
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from itertools import count

import aiohttp

from bots.dispatch.requests import Typed
from bots.platforms.web.serving import serve_web
from tests.bench.stores import fresh_stores
from tests.bots.platforms.web.site import duel, fight, paths_of, pot, publish, race, tournament, visiting
from tests.clubs import ConsoleClub

ROUNDS, SECONDS, PAUSE = 3, 12, 0.03
CONNECTIONS = 32
# How many addresses the crawler claims to have.
CRAWLERS = {"no crawler": 0, "one address": 1, "250 addresses": 250}
KEYS = count()


async def crawl(origin, addresses, paths):
    """Asks again as soon as it is answered, and ignores `Retry-After`."""
    rng, statuses = random.Random(1), Counter()

    async def connection(client):
        while True:
            headers = {"X-Forwarded-For": f"192.0.2.{rng.randrange(addresses)}"}
            async with client.get(rng.choice(paths), headers=headers) as response:
                await response.read()
                statuses[response.status] += 1

    async with aiohttp.ClientSession(origin) as client:
        print("ready", flush=True)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(connection(client) for _ in range(CONNECTIONS))), SECONDS)
    print(json.dumps(statuses))


async def fill(club):
    """Returns every route, for a match of each kind and a 64-player cup."""
    hall, (ana, ben) = await publish(club), club.members("Ana", "Ben")
    await club.manager().says("/admin set season monthly")
    matches = [await race(ana, ben), await pot(ana, ben), await duel(ana, ben), await fight(ana, ben, 4)]
    cup = await tournament(club, "", club.members(*(f"p{number}" for number in range(64))))
    ids = {"hall": hall, "tournament": cup, "player": (await club.view(matches[0]))["host"]}
    rest = {"turn": 1, "step": 1, "section": "live", "topic": "rocket", "name": "site.css"}
    async with visiting(club) as client:
        return [path for match in matches for path in paths_of(client.app, id=match, **ids, **rest)]


@asynccontextmanager
async def crawled(club, addresses, paths, statuses):
    """On a new site, so that the crawler starts with its whole allowance."""
    told = []
    async with serve_web(club.app, told.append):
        if not addresses:
            yield
            return
        arguments = ("-m", __spec__.name, told[0].split()[-1], str(addresses), *paths)
        crawler = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, stdout=asyncio.subprocess.PIPE
        )
        await crawler.stdout.readline()
        yield
        statuses.update(json.loads((await crawler.communicate())[0]))


async def play(club):
    """Each time runs from when the command was due, so that a wait for the event loop counts."""
    times, until = [], time.perf_counter() + SECONDS
    while (due := time.perf_counter() + PAUSE) < until:
        await asyncio.sleep(PAUSE)
        key = next(KEYS)
        reply = await club.ask("ana", Typed(f"/rocket load {key % 100} 30"), f"key{key}")
        times.append(1000 * (time.perf_counter() - due))
        assert reply.message.refusal is None, reply.message.text
    return times


async def compare(settings):
    """The cases take turns, so that a busy spell slows all alike."""
    times, statuses = {name: [] for name in CRAWLERS}, {name: Counter() for name in CRAWLERS}
    async with ConsoleClub(settings.model_copy(update={"web": "127.0.0.1:0", "web_proxies": 1})) as club:
        paths = await fill(club)
        await club.member("Ana").opens("/rocket new")
        for _ in range(ROUNDS):
            for name, addresses in CRAWLERS.items():
                async with crawled(club, addresses, paths, statuses[name]):
                    times[name] += await play(club)
    for name, taken in times.items():
        cuts = statistics.quantiles(taken, n=100)
        print(
            f"{name:<14}{len(taken):>5} commands: median {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms, "
            f"p99 {cuts[98]:.1f} ms; answers to the crawler {dict(sorted(statuses[name].items()))}"
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(crawl(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))
    else:
        with fresh_stores("sqlite") as fresh:
            asyncio.run(compare(fresh()))
