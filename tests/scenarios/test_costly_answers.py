"""All that a member or a visitor can ask for has a bounded cost, and none of it goes ahead of a move."""

import asyncio
import gzip
import json
import threading
from functools import partial
from types import SimpleNamespace

import pytest

from bots.dispatch import attachments, costly
from bots.dispatch.child_process import ChildProcess
from bots.dispatch.drawing_process import DrawingProcess
from bots.features.privacy import commands as privacy
from bots.gamekit import verification
from bots.games.showdown.replays import _film
from bots.platforms.web.throttle import Throttle
from bots.presentation import picture_cache
from bots.presentation.text import Words
from tests.bots.platforms.web.site import fight, plan, publish, race, tournament, visiting
from tests.waiting import eventually


@pytest.fixture
def child(monkeypatch):
    """Notes the costly work that is done, and holds it up while `free` is cleared."""
    watch = SimpleNamespace(given=[], free=asyncio.Event())
    watch.free.set()

    async def watched(run, *given):
        watch.given.append(given[-1].func.__name__)
        await watch.free.wait()
        return await run(*given)

    run = ChildProcess.run
    monkeypatch.setattr(ChildProcess, "run", lambda *given: watched(run, *given))
    draw = DrawingProcess.run
    monkeypatch.setattr(
        DrawingProcess,
        "run",
        lambda *given: watched(draw, *given) if given[-1].func is _film else draw(*given),
    )
    return watch


@pytest.mark.no_shortcuts
async def test_each_costly_answer_is_made_once_in_the_real_child_but_personal_data_is_not_kept(
    console, child
):
    ana, ben = console.members("Ana", "Ben")
    match = await fight(ana, ben, 1)
    await tournament(console, "", [ana, ben])
    for command in (f"/showdown film {match}", f"/verify {match}", "/tournament export", "/mydata"):
        first, second = await ana.says(command), await ben.says(command)
        assert first.files and (first.files == second.files) == (command != "/mydata")
    for command in ("/shootout practice", *["/shootout new 10 1 config:goalWidth=6801"] * 2):
        assert (await ana.says(command)).refusal is None
    assert child.given == ["_film", "_checked", "_files", "_data_file", "_data_file", "best_play_chance"]


async def test_a_kept_answer_gives_way_to_a_move_and_to_an_erasure(direct):
    ana, ben = direct.member("Ana"), direct.member("Benedict")
    await ana.says("/showdown new")
    match = (await ben.says("/showdown join")).match
    films = []
    for _ in range(2):
        await plan(ana, match)
        await plan(ben, match)
        films.append(await ana.says("/showdown film"))
    assert [len(each.data["turns"]) for each in films] == [1, 2]
    await ana.says("/showdown surrender")
    [before] = (await ana.says("/verify")).files.values()
    await direct.erase(ben)
    [after] = (await ana.says("/verify")).files.values()
    assert (b"Benedict" in before, b"Benedict" in after) == (True, False)


async def test_someone_who_keeps_asking_is_told_when_to_come_back(chat, monkeypatch):
    monkeypatch.setattr(costly, "LEAST_CHARGE", 2 * costly.PERSON_BURST)
    ana, ben = chat.members("Ana", "Ben")
    await ana.says("/rocket new")
    assert (await ana.says("/verify")).files
    assert "you have had your share for now. You can try again" in (await ana.says("/verify")).text
    assert (await ben.says("/verify")).files
    await chat.wait(600)
    assert (await ana.says("/verify")).files


async def test_a_groups_moves_go_ahead_of_its_slow_answer(group, child):
    ana = group.member("Ana")
    match = await ana.opens("/rocket new")
    child.free.clear()
    for text in ("/verify", "/rocket cancel"):
        ana.user.say(group.group, text, openly=True)
    await asyncio.wait_for(group.poller.poll(0), 30)
    assert ((await group.view(match))["status"], group.said("Fairness")) == ("cancelled", [])
    assert group.app.services.priority._calm.is_set()  # Deliveries do not wait for it either.
    child.free.set()
    await group.poll()
    assert group.said("Fairness")[0].files


async def test_the_site_serves_others_while_a_record_is_made_and_makes_it_once(console, child):
    await publish(console)
    ana, ben = console.members("Ana", "Ben")
    match = await race(ana, ben)
    child.free.clear()
    async with visiting(console, Throttle(lambda: 0)) as site:
        asked = asyncio.gather(*(site.get(f"/game/{match}/{page}") for page in ("record.json", "fairness")))
        await eventually(lambda: child.given)
        assert (await asyncio.wait_for(site.get(f"/json/rev/{match}"), 30)).status == 200
        child.free.set()
        record, page = await asked
        assert [await record.read()] == list((await ana.says("/verify")).files.values())
    assert (page.status, child.given) == (200, ["_checked"])


async def test_a_visitor_who_keeps_asking_gets_a_429_and_members_do_not_pay_for_it(console, monkeypatch):
    monkeypatch.setattr("bots.platforms.web.site.REFUSAL_HELD_SECONDS", 0)
    monkeypatch.setattr(costly, "LEAST_CHARGE", 2 * costly.PERSON_BURST)
    await publish(console)
    ana, ben = console.members("Ana", "Ben")
    path = f"/game/{await race(ana, ben)}/record.json"
    async with visiting(console) as site:
        first, second = await site.get(path), await site.get(path)
        assert (await ana.says("/verify")).files
        console.clock.advance(int(second.headers["Retry-After"]))
        assert (first.status, second.status, (await site.get(path)).status) == (200, 429, 200)


async def test_a_large_record_is_gzipped_and_a_huge_one_is_refused_unread(console, child, monkeypatch):
    monkeypatch.setattr(attachments, "GZIP_FROM_BYTES", 100)
    await publish(console)
    ana, ben = console.members("Ana", "Ben")
    small, large = await race(ana, ben), await fight(ana, ben, 2)
    monkeypatch.setattr(verification, "MOST_MOVES", 5)
    async with visiting(console) as site:
        packed = (await ana.says(f"/verify {small}")).files[f"rocket-{small}.json.gz"]
        assert await (await site.get(f"/game/{small}/record.json")).read() == gzip.decompress(packed)
        assert (await site.get(f"/game/{large}/fairness")).status == 422
    assert "too many moves for me to check. The most is 5" in (await ana.says(f"/verify {large}")).text
    assert child.given == ["_checked"]


async def test_personal_data_that_is_read_in_pages_has_every_move_once(stored, monkeypatch):
    ana, ben = stored.members("Ana", "Ben")
    for _ in range(2):
        await fight(ana, ben, 2)
        await stored.wait(1)
    [whole] = (await ana.says("/mydata")).files.values()
    monkeypatch.setattr(privacy, "PAGE_ROWS", 2)
    [paged] = (await ana.says("/mydata")).files.values()
    assert json.loads(paged)["moves"] == json.loads(whole)["moves"]
    assert len(json.loads(whole)["moves"]) >= 6


RELEASED = threading.Event()


def slow_picture(number, words):
    RELEASED.wait(60)
    return bytes(picture_cache.KEPT_BYTES // 4)


async def test_replays_pictures_hold_up_no_moves_and_are_left_out_when_too_many_wait(console):
    ana, ben = console.members("Ana", "Ben")
    match = await fight(ana, ben, 1)
    pictures, numbers = console.app.services.wording.pictures, range(picture_cache.MOST_WAITING)
    RELEASED.clear()
    waiting = asyncio.gather(*(pictures.draw(partial(slow_picture, n), Words(), True) for n in numbers))
    try:
        await eventually(lambda: pictures.is_swamped)
        replay = await ana.says(f"/replay {match}")
        assert ("turn 1" in replay.text, replay.upload) == (True, None)
        await ana.says("/shootout practice")
        assert (await ana.says("/shootout kick panenka")).upload
    finally:
        RELEASED.set()
    await waiting
    assert sum(map(len, pictures._kept.values())) <= picture_cache.KEPT_BYTES
    assert (await ana.says(f"/replay {match}")).upload
