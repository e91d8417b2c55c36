"""Setting up and mending tournaments, and playing in an arena, by commands and buttons."""

import csv
import io
import json
import re

import pytest

from bots.dispatch.requests import Pressed
from core.tournaments.machine import TournamentMachine
from tests.clubs.club import HOUR, MINUTE

from .test_cups import cup, cups, open_tables, play_table, started


@pytest.mark.parametrize(
    ("answers", "terms"),
    [
        (
            ["One evening", "Knockout with third place", "Free", "When I say"],
            {"format": "knockout", "third": True},
        ),
        (
            ["Drop in any time", "1 hour", "No teams", "Free", "In an hour", "Monthly"],
            {"lasts": 3600, "repeat": "monthly"},
        ),
        (
            ["A season", "Swiss", "Back", "Round robin", "7 days", "50 chips", "In an hour"],
            {"format": "roundrobin", "absences": 2, "fee": 50},
        ),
    ],
    ids=["evening", "arena", "season"],
)
async def test_the_wizard_asks_what_it_is_for_and_keeps_its_answers_through_a_restart(club, answers, terms):
    mod = club.manager()
    asked = await mod.says("/tournament new")
    asked = await mod.presses(next(label for label in asked.buttons if "Rocket" in label), asked)
    for label in answers:
        asked = await mod.presses(label, asked)
    await club.empty_live()
    await mod.presses("Name it…", asked)
    await mod.types(name="Mine")
    assert (await cup(club)).items() >= {"name": "Mine", "game": "rocket", **terms}.items()


async def test_a_draft_outlives_the_process_opens_one_cup_and_asks_again_for_a_time_that_has_passed(direct):
    mod = direct.manager()

    async def answer(card, *labels):
        for label in labels:
            card = await mod.presses(
                next(key.label for row in card.keys for key in row if label in key.label), card
            )
        return card

    stale = await answer(await mod.says("/tournament new"), "Rocket")
    last = await answer(
        await mod.says("/tournament new"), "Rocket", "Swiss", "Free", "In 15 minutes", "Just once"
    )
    assert (await answer(stale, "Swiss")).refusal == "too_late"
    await direct.restart(away=HOUR)

    async def name_it():
        return (await mod.asks(Pressed(last.keys[0][0].id, {"name": "Mine"}))).message

    await answer(await name_it(), "When I say")
    assert [(await name_it()).refusal for _ in range(2)] == [None, "too_late"]
    assert [(view["format"], view["startAt"]) for view in await cups(direct)] == [("swiss", 0)]


async def test_bad_terms_are_refused_in_words_and_open_nothing(console):
    for terms, words in {
        "third:on format:swiss": "format:knockout",
        "every:7d": "format:roundrobin",
        "format:swiss every:5m": "1 hour",
        "format:swiss every:1d timeout:2d": "longer than the time between rounds",
        "format:swiss every:14d timeout:8d": "7 days",
        "lasts:30m": "format:arena",
        "format:arena lasts:1m": "5 minutes",
        "format:arena bestof:3": "one game each",
        "format:arena teams:chats": "only one chat",
        "format:arena teams:Red": "different teams",
        "format:arena teams:Red,red": "different teams",
        "format:arena teams:Red,,Blue": "different teams",
        "format:arena teams:Red,Blue prizes:100": "no prizes by place",
        "seriesbonus:5": "that repeats",
    }.items():
        answer = await console.manager().says(f"/tournament new game:rocket {terms}")
        assert answer.refusal and words in answer.text, answer.text
    assert await cups(console) == []


@pytest.mark.parametrize("game", ["rocket", "shootout", "showdown"])
async def test_every_game_takes_a_week_for_a_turn_and_an_edit_follows_the_period(console, game):
    admin = console.manager()
    usual = (await admin.says(f"/tournament new game:{game} format:swiss")).data["timeout"]
    paced = (await admin.says("/tournament edit every:7d")).data
    assert (paced["timeout"], paced["absences"]) == (
        {"rocket": 144, "shootout": 21, "showdown": 15}[game] * HOUR,
        2,
    )
    back = (await admin.says("/tournament edit format:double")).data
    assert (back["timeout"], back["every"], back["absences"]) == (usual, 0, 0)
    await admin.says("/tournament edit format:swiss every:14d timeout:7d")
    for player in console.members("ana", "ben"):
        await player.says("/tournament join")
    await admin.says("/tournament start")
    [table] = open_tables(await cup(console))
    assert (await console.view(table["match"]))["deadline"] == console.clock.now() + 168 * HOUR


async def test_a_member_may_run_one_free_cup_where_the_hall_allows_it(console):
    ana, ben = console.members("ana", "ben")
    assert (await ana.says("/tournament new game:rocket")).refusal == "not_allowed"
    await console.manager().says("/admin set open_cups on")
    for costly in ("fee:5", "bonus:5", "start:in 1h repeat:daily"):
        assert (await ana.says(f"/tournament new game:rocket {costly}")).refusal == "not_allowed"
    assert (await ana.says("/tournament new game:rocket")).data["official"] is False
    assert "one tournament at a time" in (await ana.says("/tournament new game:shootout")).text
    assert (await ana.says("/tournament edit fee:5")).refusal == "not_allowed"
    assert (await ben.says("/tournament cancel")).refusal == "not_allowed"
    assert (await ana.says("/tournament add @ben")).data["entrants"] == []
    await ana.says("/tournament cancel")
    assert (await ana.says("/tournament new game:shootout")).refusal is None


async def test_the_roster_is_mended_by_buttons_and_nobody_is_charged_by_anothers_act(club):
    mod, (ana, ben, cy, dee) = club.manager(), club.members("Ana", "Ben", "Cy", "Dee")
    await mod.says("/tournament new game:rocket format:roundrobin fee:50")
    for player in (ana, ben):
        await player.says("/tournament join")

    async def organise(*labels):
        answer = await mod.presses(
            "Organise…", [seen for seen in club.channel if "Organise…" in seen.buttons][-1]
        )
        for label in labels:
            answer = await mod.presses(label, answer)

    assert await cy.balance() == await dee.balance() == 1000
    await organise("Add a player", "Cy")
    [invitation] = club.news("invites you")
    assert len(invitation.pinged) == 1
    assert await cy.balance() == 1000
    await cy.presses("Join for 50", invitation)
    await mod.says(f"/tournament seed {ben.mention} 1")
    await organise("Start now")
    await organise("Drop a player", "Ben")
    await organise("Bring someone back", "Ben")
    await organise("Replace a player", "Ben", "Dee")
    assert club.news("gave the place of")
    assert (
        "Your table"
        in (await (dee if (await cup(club))["tables"][0]["open"] else cy).says("/tournament next")).text
    )
    await organise("Call it off…", "Yes, call it off")
    assert [await each.balance() for each in (ana, ben, cy, dee)] == [1000] * 4


async def test_an_organisers_acts_are_in_the_admin_log_with_their_reasons(console):
    await started(console, "game:rocket format:roundrobin", 4)
    admin = console.manager()
    acts = [
        "drop @p0 reason:gone home",
        "reinstate @p0",
        "award @p1",
        "pause",
        "resume",
        "cancel reason:rain",
    ]
    for act in acts:
        assert (await admin.says(f"/tournament {act}")).refusal is None
    assert (await admin.says("/tournament pause")).refusal
    log = await admin.says("/admin log")
    used = re.findall(r"used /tournament (\w+)", log.text)
    assert used[::-1] == ["new", "start", *(act.split()[0] for act in acts)]
    assert [item["reason"] for item in log.data["items"] if item["reason"]] == ["rain", "gone home"]


async def test_a_barred_player_forfeits_their_table_and_is_told_why(console):
    players = await started(console, "game:rocket format:roundrobin", 4)
    await console.manager().says("/admin ban @p0")
    view = await cup(console)
    [barred] = [each for each in view["entrants"] if players[each["addr"]].name == "p0"]
    assert barred["status"] == "dropped"
    assert not any(barred["addr"] in table["players"] for table in open_tables(view))
    told = [*console.channel, *console.member("p0").direct_messages()]
    assert any("because you are barred" in seen.text for seen in told)


async def test_a_picker_names_the_tournaments_that_fit(console):
    for name in ("Spring", "Autumn"):
        await console.manager().says(f"/tournament new name:{name} game:rocket")
    for command in ("join", "list"):
        answer = await console.member("ana").says(f"/tournament {command}")
        assert sorted(label.split()[0] for label in answer.buttons) == ["Autumn", "Spring"]


async def test_those_left_out_at_the_start_are_told_why(console):
    await console.manager().says("/tournament new game:rocket size:2 start:in 20m checkin:15m")
    people = console.members("ana", "ben", "cy", "dee")
    for person in people:
        await person.says("/tournament join")
    await console.wait(6 * MINUTE)
    for person in people[1:]:
        await person.says("/tournament checkin")
    await console.wait(14 * MINUTE)
    assert "ana: you did not check in" in console.said("did not check in")[0].text
    assert "dee: no place came free" in console.said("no place came")[0].text


async def test_a_final_that_nobody_comes_to_is_said_and_the_pool_goes_to_those_who_played(console):
    players = await started(console, "game:rocket fee:100", 4)
    for table in open_tables(await cup(console)):
        await play_table(
            console,
            players,
            table,
            loads=dict(zip(table["players"], ["/rocket load 60 30", "/rocket load 60 1"], strict=True)),
        )
    await console.wait(HOUR)
    assert sum(row["prize"] for row in (await cup(console))["standings"]) == 400
    assert console.said("Nobody came to the final")


async def test_an_arena_is_played_in_private_with_a_latecomer_a_no_show_and_a_restart(club):
    mod, (ana, ben, late) = club.manager(), club.members("Ana", "Ben", "Late")
    await mod.says("/tournament new game:rocket format:arena lasts:10m fee:10 teams:=Red,Blue")
    for player in (ana, ben):
        await getattr(player, "whispers", player.says)("/help")
        await player.says("/tournament join")
    await mod.says("/tournament start")

    async def load(player):
        await player.presses(
            "Safe", [seen for seen in player.direct_messages() if "Safe" in seen.buttons][-1]
        )

    for player in (ana, ben, ana):
        await load(player)
    await club.wait(MINUTE + 5)
    assert "you missed your table" in ben.direct_messages()[-1].text
    await club.restart()
    await getattr(late, "whispers", late.says)("/help")
    await late.presses("Join for 10", club.said("Join at any time")[-1])
    await ana.presses("Rest", club.said("Join at any time")[-1])
    await ben.presses("Come back", ben.direct_messages()[-1])
    assert await ben.balance() == 990
    await club.wait(12 * MINUTE)

    view = await cup(club)
    assert (view["phase"], sum(row["prize"] for row in view["standings"])) == ("finished", 30)
    assert not club.said(" beat ") and not club.said("▶") and not any(seen.pinged for seen in club.channel)
    assert "won–drawn–lost" in (await ana.says("/tournament standings")).text


async def test_an_arenas_export_has_every_table_and_its_teams_stay_text(console):
    players = await started(console, "game:rocket format:arena teams:=1+1,@Blue", 2)
    for _ in range(5):
        await play_table(console, players, open_tables(await cup(console))[0])
    data, sheet = (await console.member("ana").says("/tournament export")).files.values()
    assert (len((await cup(console))["tables"]), len(json.loads(data)["tables"])) == (2, 6)
    rows = list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))
    assert sorted((row["team"], row["played"]) for row in rows) == [("'=1+1", "5"), ("'@Blue", "5")]


async def test_a_cup_under_the_first_rules_refuses_what_is_new_and_its_next_edition_has_the_newest(console):
    admin, registry = console.manager(), console.app.services.registry
    newest = registry._machines.pop(("tournament", TournamentMachine.version))
    await admin.says("/tournament new game:rocket format:swiss start:in 1h repeat:weekly checkin:0s")
    registry._machines["tournament", newest.version] = newest
    for player in console.members("ana", "ben"):
        await player.says("/tournament join")
    for line in ("edit every:7d", "edit repeat:monthly", "seed @ana 1", "add @admin"):
        assert "keeps the rules that it began with" in (await admin.says(f"/tournament {line}")).text
    await console.wait(HOUR)
    assert [view["rulesVersion"] for view in await cups(console)] == [1, 2]


async def test_an_award_by_buttons_asks_which_table(console):
    players = await started(console, "game:rocket format:roundrobin every:7d", 4)
    first = open_tables(await cup(console))[0]
    await console.wait(7 * 24 * HOUR)
    names = [players[addr].name for addr in first["players"]]
    for label in ("Organise…", "Award a table", names[1], " – ".join(names)):
        assert (await console.manager().presses(label)).refusal is None
    view = await cup(console)
    assert (view["tables"][0]["winners"], len(open_tables(view))) == (first["players"][1:], 2)


async def test_joining_an_arena_on_telegram_opens_the_private_chat_that_its_tables_come_to(group):
    mod, people = group.manager(), group.members("Ana", "Ben")
    await mod.says("/tournament new game:rocket format:arena")
    for person in people:
        await person.presses("Join", group.said("Seeding commitment")[-1])
    await mod.says("/tournament start")
    assert all("Safe" in person.direct_messages()[-1].buttons for person in people)


async def test_with_private_messages_closed_on_discord_an_arena_is_played_by_its_button(guild):
    mod, people = guild.manager(), guild.members("Ana", "Ben")
    await mod.says("/tournament new game:rocket format:arena")
    for person in people:
        await person.says("/tournament join")
        await person.says("/notify dm")
        guild.close_dms(person)
    await mod.says("/tournament start")
    for person in people * 2:
        await person.presses("Safe", await person.presses("Your table", guild.said("Join at any time")[-1]))
    assert [row["played"] for row in (await cup(guild))["standings"]] == [2, 2]


@pytest.mark.parametrize("language", ["en", "es", "ru"])
async def test_the_help_fits_one_message_to_its_last_command(chat, language):
    ana = chat.member("Ana")
    chat.speak(ana, language)
    text = (await ana.says("/help tournament")).text
    assert "/tournament cancel" in text and "/away" in text
