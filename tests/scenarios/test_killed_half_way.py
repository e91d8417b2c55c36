"""The process dies before each write in turn. The books stay clean, and a restart finishes the work."""

from contextlib import suppress
from itertools import count

import pytest

from core.store.port import StorageDown
from tests.bots.features.pairing.test_pairing import fund_the_house


async def pairing(club, name):
    mods = club.manager(f"{name}a"), club.manager(f"{name}b", "telegram")
    players = [club.member(name + each, f"{name}b", "telegram") for each in "xy"]
    await fund_the_house(*players)
    await players[0].says("/notify dm")

    async def state():
        return [(await mods[1].says("/admin house")).data, *[await each.balance() for each in players]]

    before = await state()

    async def is_done():
        return await state() == before and (await mods[0].says("/admin house")).data == before[0]

    return mods[1], await club.pairing(*mods), is_done


async def linking(club, name):
    mods = club.manager(f"{name}a"), club.manager(f"{name}b", "telegram")
    await club.pair(*mods)
    sides = club.member(f"{name}x", f"{name}a"), club.member(f"{name}y", f"{name}b", "telegram")
    for side in sides:
        await side.says("/daily")

    async def is_done():
        return [await side.balance() for side in sides] == [2200, 2200]

    return sides[0], await club.linking(*sides), is_done


async def erasing(club, name):
    leaver, other = club.member(f"{name}x", name), club.member(f"{name}y", name)
    match = (await leaver.says("/showdown new stake:100")).match
    await other.says("/showdown join")

    async def is_done():
        return (await club.view(match))["status"] == "finished" and await leaver.balance() == 0

    return leaver, await leaver.says("/forgetme"), is_done


@pytest.mark.parametrize("prepare", [pairing, linking, erasing])
async def test_it_is_finished_once_whenever_the_process_dies(direct, prepare):
    for writes in count():
        caller, card, is_done = await prepare(direct, f"n{writes}")
        died = direct.die_after(writes)
        await caller.presses("Confirm", card, key=f"press{writes}")
        with suppress(StorageDown):
            await direct.settle()
        assert await direct.audit() == []
        await direct.restart(away=31)  # A dead worker's leases run out.
        await caller.presses("Confirm", card, key=f"press{writes}")  # The platform delivers it again.
        await direct.settle()
        assert await is_done(), writes
        if not died:
            break
    assert writes >= 3
