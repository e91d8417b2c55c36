"""Names, deleted messages, lost channels and secrets, on both platforms."""

import json
import re

import pytest
from sqlalchemy import select

from core.matches.match import match_ref
from storage.sql.tables import Row
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, HOUR

NAMES = [
    "`tick`",
    "@everyone",
    "<b>x</b>",
    "a_b_c **d**",
    "[x](y)",
    "\u200fשלום",
    "<@1> <#2>",
    "{n} %s",
    "@handle1",
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.full_chatter
async def test_a_name_shows_literally_and_pings_nobody(club, name):
    host, odd = club.members("Ana", name)
    await host.says("/rocket new")
    await odd.presses("Safe", club.card())
    assert name in club.card().text
    await host.presses("Launch", club.card())
    await host.presses("Safe")
    [result] = [seen for seen in club.channel if seen.picture]
    assert name in result.text
    assert [seen.pinged for seen in club.channel if seen.pinged] == [{host.account}]


async def test_a_direction_override_cannot_reach_beyond_its_name(chat):
    await chat.member("\u202eevil\nname").says("/rocket new")
    assert "evil name (host)" in chat.card().text
    assert "\u202e" not in chat.card().text


async def test_a_deleted_card_is_posted_again(chat):
    ana, ben = chat.members("Ana", "Ben")
    await ana.says("/rocket new")
    await ben.presses("Join", chat.card())
    await chat.delete(chat.card())
    await ben.presses("Safe")
    assert "Ben: 🔒 loaded" in chat.card().text


@pytest.mark.parametrize(("chatter", "card_is_last"), [(0, False), (12, True)])
async def test_a_buried_card_is_posted_again_when_it_needs_a_move(chat, chatter, card_is_last):
    ana = chat.member("Ana")
    await ana.says("/rocket new")
    await chat.chatter(ana, chatter)
    await chat.wait(20 * HOUR)
    assert len(chat.said("Commitment")) == 1
    assert ("Commitment" in chat.channel[-1].text) is card_is_last


async def test_show_brings_the_live_card_down(chat):
    ana, ben = chat.members("Ana", "Ben")
    await ana.says("/rocket new")
    assert not (await ben.says("/show")).private
    await ben.presses("Safe", chat.card())
    [card] = chat.said("Commitment")
    assert "Ben: 🔒 loaded" in card.text


async def test_with_the_channel_gone_a_lobby_still_refunds_and_the_outbox_empties(chat):
    match = await chat.member("Ana").opens("/rocket new bid:50")
    chat.shut_out_bot()
    await chat.wait(DAY)
    assert (await chat.view(match))["payouts"] == [50]
    assert chat.owed() == 0
    assert not chat.said("expired")


async def test_until_launch_a_secret_load_changes_only_its_hash_for_everyone_else(settings, tmp_path):
    async def seen_by_others(load, folder):
        async with ConsoleClub(settings.model_copy(update={"data": tmp_path / folder})) as club:
            ana, ben, cy = club.members("ana", "ben", "cy")
            await ana.says("/rocket new bid:50")
            seal = (await ben.says(f"/rocket join {load}")).data["players"][1]["commit"]
            for line in (
                "/show",
                "/games",
                "/games player:ben",
                "/play",
                "/verify",
                "/claim",
                "/rocket load",
                "/history",
            ):
                await ana.says(line)
                await cy.says(line)
            shown = [
                (s.text, s.buttons, s.picture, s.files, json.dumps(s.data))
                for s in ana.visible() + cy.visible()
            ]
            return re.sub(seal, "HASH", repr(shown))

    assert await seen_by_others("70 40", "one") == await seen_by_others("3 99", "two")


async def test_secrets_are_encrypted_in_sql_and_redis(stored):
    match = await stored.member("ana").opens()
    await stored.member("ben").loads(67, 43)
    services = stored.app.services
    secret = services.codec.snapshot(await services.store.load(match_ref(match))).secret
    rows = [stored.sql(select(table)) for table in Row.metadata.tables.values()]
    held = repr([rows, (await services.live.get(match_ref(match))).blob])
    assert [word for word in (secret, "67,43", "67|43", '"fuel"') if word in held] == []


async def test_only_the_directory_holds_names_and_chat_ids(group):
    ana = group.member("Anastasia")
    await ana.says("/rocket new")
    await group.manager().says(f"/admin grant {ana.mention} 5")
    for word in ("Anastasia", ana.account, str(group.group.id)):
        holders = {
            name for name, table in Row.metadata.tables.items() if word in repr(group.sql(select(table)))
        }
        assert holders
        assert holders <= {"presence", "identity", "attendance", "chat", "channel"}
