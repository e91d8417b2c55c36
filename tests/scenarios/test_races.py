"""Faults that need an unlucky order of events."""

import asyncio

import pytest
from sqlalchemy import insert, select, update

from bots.background import scheduler
from bots.background.announcer import Announcer
from bots.background.leases import LEASE_SECONDS
from bots.dispatch.platform import Platform
from bots.dispatch.requests import Typed
from bots.dispatch.sending import Posted
from core.store.directory import Connection
from core.store.port import StorageDown
from core.store.writes import Beat
from storage.sql.tables import cards, heartbeats
from tests.clubs import DirectClub
from tests.clubs.club import DAY
from tests.clubs.direct import code_in


@pytest.fixture
async def hall(settings):
    async with DirectClub(settings) as opened:
        yield opened


pytestmark = pytest.mark.no_shortcuts  # So that the store has its threads.


class Board:
    """A sender whose next edit can be held up on its way."""

    platform = Platform("discord", merges_news=False)

    def __init__(self):
        self.shown = []
        self.hold = None
        self.hold_answer = None
        self.by_nonce = {}

    async def admit(self, place):
        pass

    async def is_buried(self, place, message_id):
        return False

    async def send(self, place, message, nonce):
        if nonce not in self.by_nonce:
            self.by_nonce[nonce] = str(len(self.shown))
            self.shown.append(None)
        return await self.edit(place, self.by_nonce[nonce], message)

    async def edit(self, place, message_id, message, *, had_picture=False):
        meanwhile, self.hold = self.hold, None
        if meanwhile:
            await meanwhile()
        self.shown[int(message_id)] = message
        meanwhile, self.hold_answer = self.hold_answer, None
        if meanwhile:
            await meanwhile()
        return Posted(message_id)


@pytest.mark.parametrize("later", ["/rocket join 50 50", "/admin void"])
async def test_an_edit_that_outlasts_its_lease_leaves_no_card_behind(hall, later):
    board, slow, other = Board(), hall.app.announcer, Announcer(hall.app.services)
    for worker in (slow, other):
        worker.add(board)
    match = (await hall.member("Ana").says("/rocket new")).match
    await slow.drain()

    async def overtake():
        await hall.manager().says(f"{later} match:{match}")
        hall.clock.advance(LEASE_SECONDS + 1)
        await other.drain()

    board.hold = overtake
    await hall.member("Ben").says("/rocket join 70 40")
    await slow.drain()
    assert board.shown[0].data["rev"] == (await hall.view(match))["rev"] == 3


async def test_nor_does_a_first_post_that_another_worker_has_repeated(hall):
    board, slow, other = Board(), hall.app.announcer, Announcer(hall.app.services)
    for worker in (slow, other):
        worker.add(board)
    match = (await hall.member("Ana").says("/rocket new")).match

    async def overtake():
        await hall.member("Ben").says("/rocket join 70 40")
        hall.clock.advance(LEASE_SECONDS + 1)
        await other.drain()

    board.hold = overtake
    await slow.drain()
    assert [card.data["rev"] for card in board.shown] == [(await hall.view(match))["rev"]] == [2]


@pytest.mark.parametrize("later", ["/rocket join 50 50", "/admin void"])
async def test_nor_does_one_that_lands_before_the_newer_edit_is_noted(hall, later):
    board, slow, other = Board(), hall.app.announcer, Announcer(hall.app.services)
    for worker in (slow, other):
        worker.add(board)
    match = (await hall.member("Ana").says("/rocket new")).match
    await slow.drain()
    is_held, may_land = asyncio.Event(), asyncio.Event()

    async def hold():
        is_held.set()
        await may_land.wait()

    async def land():
        may_land.set()
        await late

    board.hold = hold
    await hall.member("Ben").says("/rocket join 70 40")
    late = asyncio.create_task(slow.drain())
    await is_held.wait()
    await hall.manager().says(f"{later} match:{match}")
    hall.clock.advance(LEASE_SECONDS + 1)
    board.hold_answer = land
    await other.drain()
    assert board.shown[0].data["rev"] == (await hall.view(match))["rev"] == 3


@pytest.mark.parametrize(
    ("opening", "claim"),
    [("/shootout duel", "/claim"), ("/shootout new 100 10", "/shootout forfeit")],
    ids=["duel", "pot"],
)
async def test_no_deadline_is_claimed_while_a_paired_chat_is_cut_off(hall, opening, claim):
    await hall.pair(hall.manager("first"), hall.manager("second", "telegram"))
    ana, ben = hall.member("Ana"), hall.member("Ben", "second", "telegram")
    match = (await ana.says(opening)).match
    await ben.says(f"/shootout join match:{match}")
    before, left_at = await hall.view(match), int(hall.clock.now())
    hall.clock.advance(before["deadline"] - left_at + 1)
    hall.sql(insert(heartbeats).values(platform="telegram", shard=0, shards=1, at=left_at))

    assert (await ana.says(f"{claim} match:{match}")).refusal == "try_again"
    assert await hall.view(match) == before
    await hall.app.heartbeats.beat(Connection("telegram"))
    assert (await ana.says(f"{claim} match:{match}")).refusal == "too_early"
    hall.clock.advance(before["deadline"] - left_at)
    assert (await ana.says(f"{claim} match:{match}")).refusal is None


@pytest.mark.parametrize("looks_at", [30, 60], ids=["one is back", "both are, but one is silent again"])
async def test_outages_that_overlap_in_a_paired_hall_are_made_up_for_whole(direct, looks_at):
    await direct.pair(direct.manager("first"), direct.manager("second", "telegram"))
    match = (await direct.member("Ana").says("/showdown new timeout:10m")).match
    await direct.member("Ben", "second", "telegram").says("/showdown join")
    store, noon = direct.app.services.store, int(direct.clock.now())
    direct.clock.club = None  # Heartbeats no longer keep pace by themselves.
    for minutes, platform in ((0, "telegram"), (20, "discord"), (30, "discord"), (60, "telegram")):
        direct.clock.advance(noon + 60 * minutes - direct.clock.now())
        await store.run(Beat(Connection(platform), noon + 60 * minutes))
        await direct.settle()
        if minutes == looks_at:
            await direct.view(match)
    direct.sql(update(heartbeats).values(at=noon + 3600))
    await direct.settle()
    view = await direct.view(match)
    assert (view["turn"], view["deadline"]) == (1, noon + 70 * 60)


@pytest.mark.parametrize(("opening", "kept"), [("/shootout practice", []), ("/shootout duel", [("1",)])])
async def test_only_a_card_that_will_be_kept_up_becomes_the_live_one(hall, opening, kept):
    ana = hall.member("Ana")
    reply = await ana.asks(Typed(f"/show {(await ana.says(opening)).match}"))
    await hall.app.announcer.adopt(reply, ana.request().place, Posted("1"))
    assert hall.sql(select(cards.c.message)) == kept


async def test_a_repeat_of_an_accepted_request_is_never_refused(hall):
    host, guest = hall.manager("first"), hall.manager("second", "telegram")
    entering = Typed(f"/admin pair {code_in(await host.says('/admin pair'))}")
    await guest.presses("Confirm", (await guest.asks(entering, key="entered")).message)
    again = (await guest.asks(entering, key="entered")).message
    assert again.refusal is None
    assert "done already" in again.text


async def test_a_pairing_code_that_is_refused_is_not_used_up(hall):
    host, guest = hall.manager("first"), hall.manager("second", "telegram")
    await hall.pair(host, guest)
    entering = f"/admin pair {code_in(await hall.manager('third').says('/admin pair'))}"
    assert (await guest.says(entering)).refusal == "not_allowed"
    assert (await hall.manager("fourth").says(entering)).refusal is None


@pytest.mark.logs_errors
@pytest.mark.parametrize("error", [StorageDown, ValueError])
async def test_a_failure_to_settle_closed_accounts_holds_up_no_deadline(hall, monkeypatch, error):
    async def failing(services):
        raise error

    match = (await hall.member("Ana").says("/rocket new")).match
    hall.clock.advance(DAY)
    monkeypatch.setattr(scheduler, "pass_on_closed_accounts", failing)
    await hall.settle()
    assert (await hall.view(match))["endReason"] == "expired"
