import asyncio

from storage.batching import Batcher


def batcher(batches):
    async def run(items):
        batches.append(list(items))
        await asyncio.sleep(0)
        return items

    return Batcher(run, 3)


async def test_a_patient_item_goes_with_the_next_that_is_not():
    batches = []
    line = batcher(batches)
    patient = line.submit("settle", patience=600)
    for _ in range(10):
        await asyncio.sleep(0)
    assert batches == []
    assert (await line.submit("move"), await patient, batches) == ("move", "settle", [["settle", "move"]])


async def test_patient_items_go_alone_when_their_time_is_up_or_the_store_closes():
    batches = []
    line = batcher(batches)
    for _ in range(2):
        assert await asyncio.gather(*(line.submit(each, 0.001) for each in range(5))) == [0, 1, 2, 3, 4]
    last = line.submit(5, patience=600)
    await asyncio.sleep(0)
    await line.finish()
    assert (await last, batches) == (5, [[0, 1, 2], [3, 4]] * 2 + [[5]])


async def test_a_patient_item_that_comes_during_a_batch_is_not_forgotten():
    line = batcher([])
    first = line.submit("move")
    for _ in range(2):
        await asyncio.sleep(0)
    assert (await line.submit("settle", 0.001), await first) == ("settle", "move")
