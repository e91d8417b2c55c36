import asyncio


async def eventually(holds, pause=0.02, seconds=60):
    """For work that runs by itself. The bound only stops a broken test from hanging."""
    for _ in range(int(seconds / pause)):
        found = holds()
        if found := await found if asyncio.iscoroutine(found) else found:
            return found
        await asyncio.sleep(pause)
    raise AssertionError("it never happened")
