import csv
import io
import json
import re
from datetime import datetime
from itertools import takewhile
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select

from core.tournaments.cup import tournament_ref
from storage.sql import tables
from tests.clubs import ConsoleClub
from tests.clubs.club import DAY, HOUR, MINUTE

MOVES = {"rocket": ["/rocket load 60 30"], "shootout": ["/shootout kick curler-left", "/shootout keep read"]}


async def cups(club):
    """Oldest first."""
    rows = club.sql(
        select(tables.machines.c.ref, tables.machines.c.hall).where(tables.machines.c.rules == "tournament")
    )
    views = [
        await club.app.services.engine.view(hall, tournament_ref(ref.split(":")[1])) for ref, hall in rows
    ]
    return sorted(views, key=lambda view: view["startAt"])


async def cup(club):
    return (await cups(club))[0]


def open_tables(view):
    return [table for table in view["tables"] if table["open"]]


async def started(club, options, count):
    """Players by their ids."""
    assert (await club.manager().says(f"/tournament new {options}")).refusal is None
    players = {}
    for player in club.members(*(f"p{number}" for number in range(count))):
        players[(await player.says("/tournament join")).data["entrants"][-1]["addr"]] = player
    await club.manager().says("/tournament start")
    return players


async def play_table(club, players, table, game="rocket", loads=None):
    while (view := await club.view(table["match"]))["status"] == "playing":
        player = view["awaited"][0]
        for line in [loads[player]] if loads else MOVES[game]:
            assert (await players[player].says(line)).refusal is None


async def play_out(club, players, game="rocket"):
    while found := open_tables(await cup(club)):
        await play_table(club, players, found[0], game)
    return await cup(club)


def notified(club, *calls):
    """By these messages, and by those that follow each to mention the rest."""
    channel, found = club.channel, set()
    for call in calls:
        later = channel[[seen.source.id for seen in channel].index(call.source.id) + 1 :]
        found = found.union(
            call.pinged, *(seen.pinged for seen in takewhile(lambda seen: "🔔" in seen.text, later))
        )
    return found


async def test_a_sixteen_player_cup_with_fees_check_in_and_two_no_shows_runs_itself(chat):
    mod, people = chat.manager(), chat.members(*(f"Player{number}" for number in range(17)))
    await mod.says("/tournament new name:Friday Cup game:rocket fee:50 size:16 start:in 2h checkin:15m")
    for person in people:
        await person.presses("Join for 50", chat.said("Seeding commitment")[-1])
    await chat.restart()
    await chat.wait((await cup(chat))["startAt"] - 15 * MINUTE - chat.clock.now())
    [reminder], [checkin] = chat.news("⏰ It starts"), chat.news("Press Check in")
    assert notified(chat, reminder) == notified(chat, checkin) == {person.account for person in people}
    for person in people[1:]:  # The first forgets, so the reserve gets in.
        await person.presses("Check in", checkin)
    players = dict(zip((each["addr"] for each in (await cup(chat))["entrants"]), people, strict=True))
    await chat.restart()
    await chat.wait((await cup(chat))["startAt"] - chat.clock.now())

    view = await cup(chat)
    assert (view["phase"], view["pot"], len(open_tables(view)), await people[0].balance()) == (
        "running",
        800,
        8,
        1000,
    )
    assert notified(chat, *chat.news("Round 1")) == {person.account for person in people[1:]}
    absent = [table["players"][0] for table in open_tables(view)[:2]]
    restarted = False
    while (view := await cup(chat))["phase"] == "running":
        waiting = [
            each
            for table in open_tables(view)
            for each in (await chat.view(table["match"]))["awaited"]
            if each not in absent
        ]
        if not waiting:
            await chat.wait(MINUTE)
            continue
        player = players[waiting[0]]
        await player.presses(
            "Safe", await player.presses("Where do I play next?", chat.said("being played")[-1])
        )
        if not restarted:
            restarted = await chat.restart() is None

    assert sorted(each["addr"] for each in view["entrants"] if each["status"] == "no_show") == sorted(absent)
    assert [row["prize"] for row in view["standings"][:4]] == [400, 240, 80, 80]
    prizes = {row["addr"]: row["prize"] for row in view["standings"]}
    for addr, player in list(players.items())[1:]:
        assert await player.balance() == 950 + prizes.get(addr, 0)
    assert len(chat.news("#1 ")) >= 1
    await chat.restart()
    assert await cup(chat) == view


async def test_a_telegram_round_of_32_reaches_everyone_in_few_messages_and_clocks_start_with_the_call(group):
    mod, people = group.manager(), group.members(*(f"Player{number}" for number in range(32)))
    await mod.says("/tournament new game:shootout")
    await people[0].whispers("/help")
    for person in people:
        await person.presses("Join", group.said("Seeding commitment")[-1])
    before = len(group.channel)
    group.server.fail(
        "sendMessage", 429, "Too Many Requests: retry after 200", chat=group.group, retry_after=200
    )
    begun = group.clock.now()
    await mod.says("/tournament start")

    posted = group.channel[before:]
    assert len(posted) <= 2 + 32 / 5  # One message notifies only five.
    assert set().union(*(seen.pinged for seen in posted)) == {person.account for person in people}
    for table in open_tables(await cup(group)):
        assert begun + 200 + 299 <= (await group.view(table["match"]))["timeoutAt"] <= group.clock.now() + 300
    assert "Pick your shot" in (await people[0].presses("Pick shot", people[0].direct_messages()[-1])).text


async def test_a_discord_table_gets_a_thread_or_else_the_channel(guild):
    mod = guild.manager()
    await mod.says("/tournament new game:rocket")
    for player in guild.members("Ana", "Ben", "Cy", "Dee"):
        await player.says("/tournament join")
    guild.env.inject_error("POST", "/channels/*/threads", status=503, times=1)
    await mod.says("/tournament start")
    [thread] = guild.room.threads
    assert ("The race is" in thread.last_message.embeds[0].title, len(guild.said("The race is"))) == (True, 1)


@pytest.mark.parametrize(
    ("options", "count", "played"),
    [
        ("game:rocket format:double", 7, (12, 13)),
        ("game:shootout format:roundrobin", 3, (3,)),
        ("game:rocket format:heats", 9, (6,)),
        ("game:rocket format:swiss bestof:3", 5, (6,)),
    ],
)
async def test_each_format_ends_by_itself_and_pays_out_the_pool(console, options, count, played):
    players = await started(console, f"{options} fee:33", count)
    view = await play_out(console, players, "shootout" if "shootout" in options else "rocket")
    assert (view["phase"], sum(row["prize"] for row in view["standings"])) == ("finished", 33 * count)
    assert sum(table["match"] is not None for table in view["tables"]) in played
    assert sum([await player.balance() for player in players.values()]) == 1000 * count


async def test_results_that_end_together_each_arrive_once(stored):
    await started(stored, "game:rocket fee:10", 16)
    stored.clock.advance(5 * MINUTE)
    await stored.app.scheduler.fire_due()
    await stored.restart()
    view = await cup(stored)
    assert (view["phase"], view["standings"], {each["status"] for each in view["entrants"]}) == (
        "finished",
        [],
        {"no_show"},
    )
    assert (await stored.manager().says("/admin house")).data == {"balance": 160}


async def test_a_tie_that_decides_is_played_again_once_and_then_drawn(console):
    players = await started(console, "game:rocket", 2)
    for _ in range(2):
        [table] = open_tables(await cup(console))
        await play_table(console, players, table, loads=dict.fromkeys(players, "/rocket load 0 90"))
    view = await cup(console)
    assert (len(console.news("play-off")), [row["place"] for row in view["standings"]]) == (1, [1, 2])


async def test_a_showdown_tie_goes_to_whoever_held_the_middle(console):
    players = await started(console, "game:showdown", 2)
    [table] = open_tables(await cup(console))
    hider, holder = (players[addr] for addr in table["players"])
    for turn in range(10):
        await hider.says("/showdown plan " + ("1b:back" if turn == 0 else "pass"))
        await holder.says("/showdown plan pass")
    assert (await cup(console))["tables"][0]["winners"] == table["players"][1:]
    assert console.said(f"{holder.name} wins!")
    assert not console.said(f"{holder.name} draw.")


async def test_a_duellist_is_a_no_show_at_the_second_deadline(console):
    players = await started(console, "game:shootout", 2)
    [table] = open_tables(await cup(console))
    await players[table["players"][1]].says("/shootout kick panenka")
    await console.wait(5 * MINUTE + 44)
    assert (await cup(console))["phase"] == "running"
    await console.wait(1)
    assert [row["addr"] for row in (await cup(console))["standings"]] == table["players"][1:]


async def test_tables_are_rated_and_seeds_follow_the_ratings(console):
    players = await started(console, "game:shootout", 4)
    final = await play_out(console, players, "shootout")
    champion = players[final["standings"][0]["addr"]]
    shown = [
        int(re.search(r"Rating: ([\d,]+)", (await each.says("/balance")).text)[1].replace(",", ""))
        for each in players.values()
    ]
    assert min(shown) < 1000 < max(shown)
    await console.line("/tournament new game:shootout")
    for player in (console.member("new"), *players.values()):
        await player.says("/tournament join")
    seeded = [entrant["name"] for entrant in (await console.line("/tournament start")).data["entrants"]]
    assert (seeded[0], seeded[2]) == (champion.name, "new")


@pytest.mark.parametrize(("up", "away"), [(0, HOUR), (0, 29 * MINUTE), (16 * MINUTE, 20 * MINUTE)])
async def test_an_outage_that_takes_the_check_in_drops_nobody(chat, up, away):
    await chat.manager().says("/tournament new game:rocket start:in 30m checkin:15m")
    for player in chat.members("Ana", "Ben"):
        await player.says("/tournament join")
    await chat.wait(up)
    await chat.restart(away=away)
    await chat.wait(MINUTE)
    assert (await cup(chat))["phase"] == "running"


async def test_a_big_round_of_heats_calls_everyone_within_discords_limits(guild):
    mod, people = guild.manager(), guild.members(*(f"Player{number}" for number in range(96)))
    await mod.says("/tournament new game:rocket format:heats size:96")
    for person in people:
        await person.actor.slash(guild.room, "tournament join")
    await mod.says("/tournament start")
    assert set().union(*(seen.pinged for seen in guild.news("Round 1"))) == {
        person.account for person in people
    }


async def test_results_carry_their_scores_and_the_knocked_out_keep_their_prize(console):
    players = await started(console, "game:shootout fee:25 prizes:50,30,20", 5)
    assert console.news("has a bye")
    table = next(table for table in open_tables(await cup(console)) if table["round"] == 2)
    await play_table(console, players, table, "shootout")
    [loser] = [each["addr"] for each in (await cup(console))["entrants"] if each["knockedOut"]]
    assert (await players[loser].says("/tournament leave")).refusal == "not_seated"
    view = await play_out(console, players, "shootout")
    assert next(row["prize"] for row in view["standings"] if row["addr"] == loser) in (12, 13)
    assert any(
        re.search(rf"\(\d+\) beat {players[loser].name} \(\d+\)", seen.text) for seen in console.channel
    )


async def test_a_series_name_means_the_edition_that_fits_and_its_zone_outlives_the_halls(console):
    await started(console, "name:Friday Cup game:rocket start:in 1d repeat:weekly", 2)
    await console.line("/admin set timezone America/New_York")
    await console.line("/tournament edit size:8 tournament:friday cup")
    assert (await console.line("/tournament pause Friday Cup")).data["phase"] == "paused"
    assert (await console.line("/tournament cancel Friday Cup")).refusal == "ambiguous_match"
    await console.line("/tournament skip")
    first, second, third = (each["startAt"] for each in await cups(console))
    assert second - first == third - second == 7 * DAY


async def test_an_edit_cannot_switch_to_a_game_that_the_hall_has_turned_off(console):
    await console.line("/admin set shootout off")
    await console.line("/tournament new game:rocket")
    for command in ("new", "edit"):
        assert (await console.line(f"/tournament {command} game:shootout")).refusal == "not_allowed"
    assert (await cup(console))["game"] == "rocket"


async def test_an_organiser_cannot_start_before_two_have_checked_in_and_can_reinstate_a_no_show(console):
    await console.line("/tournament new game:rocket start:in 20m checkin:15m")
    for name in "abcd":
        await console.line(f"{name}: /tournament join")
    await console.wait(15 * MINUTE)
    assert (await console.line("/tournament start")).refusal == "not_enough_players"
    for name in "abcd":
        await console.line(f"{name}: /tournament checkin")
    *_, absent = (each["name"] for each in (await console.line("/tournament start")).data["entrants"])
    for name in sorted(set("abcd") - {absent}):
        await console.line(f"{name}: /rocket load 60 30")
    await console.wait(5 * MINUTE)
    view = (await console.line(f"/tournament award {absent}")).data
    assert [(each["status"], each["knockedOut"]) for each in view["entrants"][::3]] == [
        ("playing", True),
        ("playing", False),
    ]


async def test_pausing_stops_every_clock(console):
    players = await started(console, "game:rocket", 2)
    [table], admin = open_tables(await cup(console)), console.manager()
    await console.wait(MINUTE)
    await admin.says("/tournament pause")
    await console.wait(DAY)
    assert (await players[table["players"][0]].says("/rocket load 60 30")).refusal == "wrong_phase"
    await admin.says("/tournament resume")
    assert (await console.view(table["match"]))["timeoutAt"] == console.clock.now() + 4 * MINUTE


async def test_award_corrects_a_result_until_a_table_that_follows_has_begun(console):
    players, admin = await started(console, "game:rocket", 4), console.manager()
    first, second = open_tables(await cup(console))
    for table in (first, second):
        await admin.says(f"/tournament award {players[table['players'][0]].name}")
    [final] = open_tables(await cup(console))
    wronged = players[first["players"][1]]
    await admin.says(f"/tournament award {wronged.name} {first['match']}")
    [redrawn] = open_tables(await cup(console))
    assert (first["players"][1] in redrawn["players"], (await console.view(final["match"]))["phase"]) == (
        True,
        "cancelled",
    )
    await wronged.says("/rocket load 60 30")
    assert (
        await admin.says(f"/tournament award {players[first['players'][0]].name} {first['match']}")
    ).refusal == "too_late"


async def test_a_voided_table_is_played_again_and_a_dropped_player_forfeits(console):
    players, admin = await started(console, "game:rocket fee:10", 2), console.manager()
    [table] = open_tables(await cup(console))
    await admin.says(f"/admin void {table['match']}")
    [again] = open_tables(await cup(console))
    assert again["match"] != table["match"]
    quitter, other = (players[addr] for addr in table["players"])
    assert (await other.says(f"/tournament drop {quitter.name}")).refusal == "not_allowed"
    await quitter.says("/tournament leave")
    assert (await quitter.balance(), await other.balance()) == (990, 1010)


async def test_cancelling_voids_the_tables_and_refunds_every_fee(console):
    players = await started(console, "game:shootout fee:10", 4)
    assert (
        await console.manager().says("/tournament new game:rocket bonus:5")
    ).refusal == "insufficient_funds"
    await console.manager().says("/tournament cancel")
    assert [await player.balance() for player in players.values()] == [1000] * 4
    assert (await console.line("/games")).data == {"items": []}


@pytest.mark.parametrize("first", ["2027-03-21", "2027-10-24"], ids=["spring", "autumn"])
@pytest.mark.parametrize("time", ["19:00", "02:30"])
async def test_a_weekly_event_keeps_its_local_time_and_starts_once(settings, first, time):
    zone = ZoneInfo("Europe/Berlin")
    async with ConsoleClub(settings, datetime.fromisoformat(first).replace(tzinfo=zone).timestamp()) as club:
        await club.line("/admin set timezone Europe/Berlin")
        assert (
            f"that is 2{first[-1]}"
            in (await club.line(f"/tournament new game:rocket start:sunday {time} repeat:weekly")).text
        )
        await club.wait(15 * DAY)
        editions = await cups(club)
        local = [datetime.fromtimestamp(each["startAt"], zone).strftime("%a %H:%M") for each in editions]
        skipped_hour = "Sun 03:30" if (first, time) == ("2027-03-21", "02:30") else f"Sun {time}"
        assert local == [f"Sun {time}", skipped_hour, f"Sun {time}", f"Sun {time}"]
        assert [each["phase"] for each in editions] == ["cancelled"] * 3 + ["signup"]
        assert editions[-1]["checkin"] == 15 * MINUTE


async def test_skip_keeps_a_series_and_cancel_ends_it(console):
    await console.line("/tournament new game:rocket start:in 1d repeat:daily fee:5")
    await console.line("ana: /tournament join")
    await console.line("/tournament skip")
    assert (await console.line("/tournament edit name:Renamed size:8")).data["size"] == 8
    await console.line("/tournament cancel")
    await console.wait(5 * DAY)
    assert ([each["endReason"] for each in await cups(console)], await console.member("ana").balance()) == (
        ["skipped", "cancelled"],
        1000,
    )


async def test_the_wizard_sets_one_up_by_buttons_and_its_name_stays_text(club):
    mod, name = club.manager(), "<b>@everyone</b> `x`"
    assert "Only managers" in (await club.member("Ana").says("/tournament new")).text
    await mod.says("/tournament new")
    for label in ("Shootout", "Round robin", "100 chips", "In an hour", "Weekly", "Name it…"):
        await mod.presses(label)
    await mod.types(name=name)
    view = await cup(club)
    assert [view[key] for key in ("name", "format", "fee", "repeat", "size")] == [
        name,
        "roundrobin",
        100,
        "weekly",
        32,
    ]
    assert HOUR - MINUTE < view["startAt"] - club.clock.now() <= HOUR
    [card] = club.said("Seeding commitment")[-1:]
    assert (name in card.text, card.pinged) == (True, set())


@pytest.mark.parametrize(
    "options",
    [
        "game:rocket prizes:50,30",
        "game:rocket repeat:weekly",
        "game:shootout format:heats",
        "game:rocket start:03/04/2027",
        "game:rocket format:roundrobin size:33",
        "game:showdown timeout:45s",
        "name:No game",
    ],
)
async def test_bad_terms_are_refused(console, options):
    assert (await console.line(f"/tournament new {options}")).refusal in ("bad_option", "out_of_range")
    assert await cups(console) == []


async def test_an_export_keeps_a_formula_as_text(console):
    await console.line("/tournament new game:rocket")
    for line in (
        "=1+1: /tournament join",
        "ben: /tournament join",
        "/tournament start",
        "/tournament award ben",
    ):
        await console.line(line)
    exported, sheet = (await console.line("/tournament export")).files.values()
    assert [row["name"] for row in json.loads(exported)["standings"]] == ["ben", "=1+1"]
    assert [row["name"] for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))] == ["ben", "'=1+1"]
