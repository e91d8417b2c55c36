"""Red-DiscordBot's bank on its default JSON store. In Red's own environment, it prints each run's rate."""

import asyncio
import random
import sys
import time
from types import SimpleNamespace

from redbot.core import _drivers, bank, data_manager


async def main(folder, wallets, players, runs):
    data_manager.basic_config = data_manager.basic_config_default | {
        "DATA_PATH": folder,
        "STORAGE_TYPE": "JSON",
        "STORAGE_DETAILS": {},
    }
    await _drivers.get_driver_class().initialize()
    await bank._init()
    guild, chance = SimpleNamespace(id=1), random.Random(1)
    members = [
        SimpleNamespace(id=number, guild=guild, display_name=f"p{number}") for number in range(wallets)
    ]
    accounts = {
        str(each.id): {"name": each.display_name, "balance": 1000, "created_at": 1} for each in members
    }
    await bank._config._get_base_group(bank._config.MEMBER, "1").set(accounts)
    everyone = chance.sample(members, 2 * players * runs)
    for run in range(runs):
        chosen, began = everyone[run::runs], time.perf_counter()
        await asyncio.gather(
            *(bank.transfer_credits(*pair, 5) for pair in zip(chosen[::2], chosen[1::2], strict=True))
        )
        elapsed = time.perf_counter() - began
        assert await bank.get_balance(chosen[1]) == 1005
        print(players / elapsed)


asyncio.run(main(sys.argv[1], *map(int, sys.argv[2:])))
