import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from bots.dispatch.requests import Typed
from core.matches import record
from storage.sql import tables
from tests.bots.features.pairing.test_pairing import race
from tests.clubs import DirectClub


def everything_stored(club):
    return repr([club.sql(select(table)) for table in tables.Row.metadata.tables.values()]).casefold()


async def export(caller):
    return json.loads((await caller.says("/mydata")).files["playhall-data.json"])


async def test_the_export_has_every_hall_and_nothing_secret_of_anyone_else(direct):
    zelda, ben = direct.member("Zelda"), direct.member("Ben")
    match = (await ben.says("/rocket new bid:50")).match
    await ben.says("/rocket load 77 33")
    await zelda.says("/rocket join 66 22")
    await replace(zelda, chat="second").says("/daily")
    held = await export(replace(zelda, chat=None))
    assert sorted(each["balance"] for each in held["halls"]) == [950, 1100]
    assert [each["name"] for each in held["names"]] == ["Zelda"] * 2
    assert {each["chat"] for each in held["chats"]} == {"first", "second"}
    [joined] = [each for each in held["moves"] if each["in"] == f"match:{match}"]
    assert (joined["move"], joined["args"]["fuel"]) == ("join", 66)
    assert "Ben" not in json.dumps(held)
    assert [(await zelda.says("/mydata")).refusal for _ in range(3)] == [None, None, "slow_down"]


async def test_asking_stores_nothing(direct):
    zelda = direct.member("Zelda")
    assert "nothing" in (await zelda.says("/mydata")).text
    assert (await zelda.says("/forgetme")).refusal == "no_data"
    assert "zelda" not in everything_stored(direct)


async def test_erasure_leaves_no_name_or_chat_id_and_old_matches_still_verify(direct):
    zelda, other, ben = (
        direct.member("Zelda"),
        direct.member("Zelda2", "second", "telegram"),
        direct.member("Ben"),
    )
    match = await race(zelda, ben)
    for side in (zelda, other):
        await side.says("/notify dm")
    await direct.link(other, zelda)
    assert "zelda" in everything_stored(direct)
    asked = await zelda.says("/forgetme")
    await zelda.presses("Confirm", asked)
    assert (await zelda.presses("Confirm", asked)).refusal == "no_data"
    await direct.settle()

    assert "zelda" not in everything_stored(direct)
    assert "A former player" in (await ben.says(f"/show {match}")).text
    for board in ("", "rocket"):
        assert "former" not in (await ben.says(f"/top {board}")).text
    [exported] = (await ben.says(f"/verify {match}")).files.values()
    assert record.verify(json.loads(exported), direct.app.services.registry).id == match
    held = await export(zelda)
    assert (held["accounts"], len(held["keptAfterErasure"])) == ([], 2)


async def test_the_database_file_keeps_no_trace_either(settings):
    async with DirectClub(settings) as club:
        await club.member("Ben").balance()
        await club.member("Zelda").says("/notify dm")
        await club.erase(club.member("Zelda"))
    path = settings.folder / "playhall.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"ben" in path.read_bytes().lower()
    assert b"zelda" not in path.read_bytes().lower()


async def test_open_seats_are_forfeited_and_every_chip_is_accounted_for(direct):
    zelda, ben, mod = direct.member("Zelda"), direct.member("Ben"), direct.manager()
    fight = (await zelda.says("/showdown new stake:100")).match
    await ben.says("/showdown join")
    lobby = (await zelda.says("/rocket new bid:50")).match
    await ben.says("/rocket join 50 50")
    duel = (await ben.says("/shootout duel Zelda stake:20")).match
    await zelda.says(f"/shootout join match:{duel}")
    pot = (await zelda.says("/shootout new pot:100 fee:10")).match
    await mod.says("/tournament new game:rocket fee:10")
    await zelda.says("/tournament join")
    await mod.says("/admin treasurer Zelda")
    assert "5 matches or cups" in (await zelda.says("/forgetme")).text
    await direct.erase(zelda)

    views = [await direct.view(match) for match in (fight, duel, lobby, pot)]
    assert [view["status"] for view in views] == ["finished", "finished", "cancelled", "cancelled"]
    assert await ben.balance() == 880 + views[0]["payouts"][1] + views[1]["payouts"][0] > 1000
    assert (await mod.says("/tournament show")).data["entrants"] == []
    assert "No treasurer" in (await mod.says("/admin house")).text
    closed = select(tables.accounts.c.balance).where(tables.accounts.c.heir.is_not(None))
    assert direct.sql(closed) == [(0,)]


async def test_coming_back_gives_no_chips_no_daily_and_lifts_no_ban(direct):
    zelda, elsewhere, mod = direct.member("Zelda"), direct.member("Zelda", "second"), direct.manager()
    await elsewhere.says("/daily")
    await zelda.balance()
    await mod.says("/admin ban Zelda")
    old = await zelda.says("/forgetme")
    await direct.erase(zelda)

    assert "barred" in (await zelda.says("/play")).text
    assert (await elsewhere.says("/daily")).refusal == "too_early"
    assert [await zelda.balance(), await elsewhere.balance()] == [0, 0]
    assert "Erase your data?" in (await zelda.presses("Confirm", old)).text
    await mod.says("/admin unban Zelda")
    assert (await zelda.says("/play")).refusal is None


async def test_pairing_does_not_wash_out_an_erasure(direct):
    zelda, mods = direct.member("Zelda", "second"), (direct.manager("first"), direct.manager("second"))
    await zelda.balance()
    await mods[1].says("/admin ban Zelda")
    await direct.erase(zelda)
    await direct.pair(*mods)
    assert "barred" in (await zelda.says("/play")).text
    assert await zelda.balance() == 0


async def test_a_mention_does_not_bring_an_erased_name_back(direct):
    zelda, mod = direct.member("Zelda"), direct.manager()
    await zelda.balance()
    await direct.erase(zelda)
    request = replace(mod.request(), people={"@them": zelda.request().person})
    assert (await direct.app.dispatcher.handle(request, Typed("/admin grant @them 5"))).message.refusal
    assert "zelda" not in everything_stored(direct)


async def is_barred(caller):
    return "has barred you" in (await caller.says("/play")).text


async def test_a_bar_waits_for_each_account_of_an_erased_player(direct, sides):
    await direct.link(*sides)
    await direct.manager().says("/admin ban Ana")
    await direct.erase(sides[0])
    assert "former player" not in repr(await direct.manager().says("/admin unban"))
    assert [each["barred"] for each in (await export(sides[0]))["keptAfterErasure"]].count(True) == 1
    assert [await is_barred(side) for side in sides] == [True, True]


async def test_linking_does_not_wash_out_an_erasure(direct, sides):
    elsewhere = replace(sides[0], chat="third")
    await elsewhere.balance()
    await direct.manager().says("/admin ban Ana")
    await direct.erase(sides[0])
    await direct.link(sides[1], replace(sides[0], chat=None))
    assert [await is_barred(side) for side in reversed(sides)] == [True, True]
    await direct.pair(direct.manager("third"), direct.manager("fourth", "telegram"))
    assert await replace(sides[1], chat="fourth").balance() == 0


async def test_pairing_keeps_the_bar_and_the_wait_of_someone_erased_from_both_halls(direct):
    first, second = direct.member("Zelda"), direct.member("Zelda", "second")
    await first.balance()
    await second.says("/daily")
    await direct.manager("second").says("/admin ban Zelda")
    await direct.erase(first)
    await direct.pair(direct.manager(), direct.manager("second"))
    assert await is_barred(second)
    await direct.manager().says("/admin unban Zelda")
    assert (await second.says("/daily")).refusal == "too_early"


@pytest.mark.parametrize(
    ("game", "opening", "move"),
    [("shootout", "duel", "kick curler-left"), ("showdown", "new seats:3", "plan 1f:ahead")],
)
async def test_a_move_that_comes_again_after_its_player_has_a_new_id_is_only_acknowledged(
    direct, game, opening, move
):
    ana, ben, eva = direct.members("Ana", "Ben", "Eva")
    await ben.says(f"/{game} {opening}")
    for player in (ana, eva):
        await player.says(f"/{game} join")
    await ana.asks(Typed(f"/{game} {move}"), key="twice")
    # As an erasure does, but without ending the match.
    direct.sql(update(tables.identities).filter_by(id="id-of-Ana").values(player="someoneelse"))
    again = (await ana.asks(Typed(f"/{game} {move}"), key="twice")).message
    assert again.text == "That was done already, so I have not done it again."


async def test_a_cup_goes_on_when_it_seats_someone_whose_erasure_it_has_yet_to_hear_of(direct):
    mod, players = direct.manager(), direct.members("Ana", "Ben", "Cy", "Dee")
    await mod.says("/tournament new game:rocket fee:10")
    for player in players:
        await player.says("/tournament join")
    await players[0].presses("Confirm", await players[0].says("/forgetme"))
    started = await mod.says("/tournament start")  # Or a table's result, which nobody would send again.
    assert started.refusal is None
    await direct.settle()
    await direct.wait(86400)
    assert (await mod.says(f"/tournament show {started.data['id']}")).data["phase"] in (
        "finished",
        "cancelled",
    )
