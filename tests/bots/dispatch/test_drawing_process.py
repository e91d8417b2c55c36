"""Pictures are drawn in a child process, and no message is lost with it."""

import asyncio
import os
import pickle
import signal
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from bots.dispatch import child_process
from bots.dispatch.drawing_process import DrawingProcess
from bots.presentation.cards import Card
from bots.presentation.drawing.warm_up import FIRST_WARM_UPS, LAST_WARM_UPS
from bots.wiring import installed_plugins
from core.halls.settings import HallSettings
from core.machines.refusals import Refusal
from tests.bots.dispatch.drawings import die, held, in_parent_only
from tests.waiting import eventually


@pytest.fixture
async def drawing():
    started = DrawingProcess()
    started.start()
    yield started
    await started.close()


async def pid_of(drawing):
    return pickle.loads(await drawing.run(os.getpid))


async def begun(drawing, folder):
    """A drawing that is under way, and ends once the folder has a file named `go`."""
    task = asyncio.create_task(drawing.draw(partial(held, folder)))
    await eventually((folder / "begun").exists)
    return task


async def test_a_picture_waits_for_no_film_and_a_killed_child_loses_neither(drawing, tmp_path):
    film = await begun(drawing, tmp_path)
    first = await pid_of(drawing)
    assert (first != os.getpid(), film.done()) == (True, False)
    os.kill(first, signal.SIGTERM)
    assert await pid_of(drawing) not in (first, os.getpid())
    (tmp_path / "go").touch()
    assert await film == b"drawn"


async def test_a_drawing_that_overruns_is_stopped_and_the_others_are_done_again(
    drawing, tmp_path, monkeypatch
):
    picture = await begun(drawing, tmp_path)
    first = await pid_of(drawing)
    usual = child_process.LONGEST_SECONDS
    monkeypatch.setattr(child_process, "LONGEST_SECONDS", 0.01)
    with pytest.raises(Refusal, match="too_long"):
        await drawing.run(partial(time.sleep, 100))
    monkeypatch.setattr(child_process, "LONGEST_SECONDS", usual)
    (tmp_path / "go").touch()
    assert (await picture, await pid_of(drawing) != first) == (b"drawn", True)


async def test_what_the_child_cannot_draw_is_drawn_here(drawing):
    assert await drawing.draw(lambda: b"not picklable") == b"not picklable"
    assert await drawing.draw(partial(in_parent_only, os.getpid())) == b"drawn"
    with pytest.raises(ValueError, match="invalid literal"):
        await drawing.draw(partial(int, "a bug"))


async def test_pictures_are_drawn_here_while_no_child_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    drawing = DrawingProcess([os.getpid])
    drawing.start()
    assert [await pid_of(drawing) for _ in range(2)] == [os.getpid()] * 2
    await drawing.close()


async def test_warming_up_holds_up_no_picture_and_outlasts_a_failure(tmp_path):
    drawing = DrawingProcess([partial(int, "a bug"), partial(held, tmp_path), (tmp_path / "warm").touch])
    drawing.start()
    try:
        await eventually((tmp_path / "begun").exists)
        pid = await pid_of(drawing)
        (tmp_path / "go").touch()
        await eventually((tmp_path / "warm").exists)
    finally:
        await drawing.close()
    assert not await asyncio.to_thread(Path(f"/proc/{pid}").exists)


def test_our_own_warm_ups_can_be_sent_to_the_child_and_work():
    games = [each for plugin in installed_plugins() for each in plugin.warm_ups]
    for each in (*FIRST_WARM_UPS, *games, *LAST_WARM_UPS):
        pickle.loads(pickle.dumps(each))()


@pytest.mark.no_shortcuts
async def test_a_picture_that_kills_the_child_is_left_out_and_play_goes_on(console):
    console.app.drawing.start()
    card = Card(["Words"], picture=die)
    message = await console.app.services.wording.finish(
        card, "hall", HallSettings.of(await console.app.services.hall_view("hall")), "console"
    )
    assert (message.text, message.picture) == ("Words", None)
    ana = console.member("Ana")
    await ana.says("/shootout practice")
    assert (await ana.says("/shootout kick panenka")).picture.startswith(b"\x89PNG")
