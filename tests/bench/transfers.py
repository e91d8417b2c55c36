"""`/give` among 10,000 wallets, beside Red-DiscordBot's bank."""

import asyncio
import random
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.bench.load import crowd, rate
from tests.bench.report import RUNS, Row, at_least, spread
from tests.bench.stores import fresh_stores

WALLETS, PLAYERS, GIFTS_EACH = 10_000, 100, 50
RED_PLAYERS = 20  # It makes its transfers one at a time, so more would only take longer.
RED, RED_HOME = "Red-DiscordBot==3.5.24", Path(__file__).parents[2] / ".venv" / "red"


async def givers(people):
    await people.says("p0", "/admin set give_wait 0")
    for first in range(0, WALLETS, 200):
        await asyncio.gather(*(people.says(f"p{number}", "/balance") for number in range(first, first + 200)))
    chance = random.Random(1)

    async def giver(number):
        for own in cycle(range(number, WALLETS, PLAYERS)):
            other = (own + chance.randrange(1, WALLETS)) % WALLETS
            yield await people.says(f"p{own}", f"/give @p{other} {chance.randint(1, 99)}")

    return [giver(number) for number in range(PLAYERS)]


async def ours(settings, runs):
    async with crowd(settings) as people:
        players = await givers(people)
        return [await rate(players, GIFTS_EACH) for _ in range(runs)]


def reds(runs):
    """Red needs Python 3.11 or older."""
    python = RED_HOME / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", RED_HOME], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", RED], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(__file__).with_name("red_bank.py")
        command = [python, "-I", script, folder, *map(str, (WALLETS, RED_PLAYERS, runs))]
        return list(map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()))


def measure(runs=RUNS):
    with fresh_stores("sqlite") as fresh:
        own = asyncio.run(ours(fresh(), runs))
    red = reds(runs)
    ratio = median(own) / median(red)
    baseline = "Red's bank, whose JSON store rewrites a whole file for each transfer: "
    baseline += spread(red, ".2f", "a second")
    return [Row("Chip transfers", spread(own, ",.0f", "a second"), baseline, ratio, *at_least(ratio, 400))]
