"""What one delivery could not do stays in the outbox, among notices that it must not be taken for."""

import json

import pytest
from sqlalchemy import insert

from bots.background.delivery import DIGEST_FROM, STAND_IN
from core.matches.match import match_ref
from storage.sql import tables


@pytest.mark.parametrize("news_before", [0, DIGEST_FROM])
async def test_a_card_that_was_put_off_and_then_lost_gets_its_stand_in(group, news_before):
    match = await group.member("Ana").opens("/rocket new")
    view = await group.view(match)

    def owe(event=None, about=None):
        row = {"channel": view["channel"], "ref": str(match_ref(match)), "at": int(group.clock.now())}
        blobs = {
            name: each and json.dumps(each).encode() for name, each in (("event", event), ("about", about))
        }
        group.sql(insert(tables.notices).values(surface=False, nonce="0" * 24, **row, **blobs))

    for _ in range(news_before):
        owe({"name": "removed", "data": {"player": view["host"]}})
    owe({"name": STAND_IN, "data": {}}, {"stage": "waiting 1"})
    owe()
    await group.settle()
    assert len(group.news("(1 of 4)")) == 1
