"""`/give` among 10,000 wallets, beside Red-DiscordBot's bank."""

import asyncio
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench.load import crowd, rate
from tests.bench.report import Row
from tests.bench.stores import fresh_stores

WALLETS, PLAYERS, GIFTS_EACH = 10_000, 100, 100
RED, RED_HOME = "Red-DiscordBot==3.5.24", Path(__file__).parents[2] / ".venv" / "red"


async def givers(people):
    await people.says("p0", "/admin set give_wait 0")
    for first in range(0, WALLETS, 200):
        await asyncio.gather(*(people.says(f"p{number}", "/balance") for number in range(first, first + 200)))
    chance = random.Random(1)

    async def giver(number):
        for own in range(number, WALLETS, PLAYERS):
            other = (own + chance.randrange(1, WALLETS)) % WALLETS
            yield await people.says(f"p{own}", f"/give @p{other} {chance.randint(1, 99)}")

    return [giver(number) for number in range(PLAYERS)]


async def ours(settings):
    async with crowd(settings) as people:
        return await rate(await givers(people), GIFTS_EACH)


def reds():
    """Red needs Python 3.11 or older."""
    python = RED_HOME / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", RED_HOME], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", RED], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-I", Path(__file__).with_name("red_bank.py"), folder, str(WALLETS), str(PLAYERS)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def measure():
    with fresh_stores("sqlite") as fresh:
        own = asyncio.run(ours(fresh()))
    red = reds()
    return [
        Row(
            "Chip transfers",
            f"{own:,.0f}/s",
            f"Red's bank: {red:.2f}/s",
            own / red,
            "300x or more",
            own >= 300 * red,
        )
    ]
