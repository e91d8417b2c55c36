import asyncio


async def eventually(holds):
    """For work that runs by itself. The bound only stops a broken test from hanging."""
    for _ in range(3000):
        if found := holds():
            return found
        await asyncio.sleep(0.02)
    raise AssertionError("it never happened")
