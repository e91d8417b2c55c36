import re

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from bots.dispatch.commands import Access, Commands
from bots.dispatch.refusals import WORDING
from bots.games import rocket
from bots.wiring import features_with, installed_plugins
from core.store.port import StorageDown
from storage.sql.tables import journal
from tests.clubs.club import DAY, HOUR
from tests.paths import ROOT


def moves(club):
    return club.sql(select(func.count()).select_from(journal))[0][0]


def ids(seen):
    return [item["id"] for item in seen.data["items"]]


async def test_a_wallet_gives_nothing_on_its_first_day(console):
    ana, ben = console.members("ana", "ben")
    assert (await ana.says("/give @ben 5")).refusal == "too_early"
    await console.wait(DAY)
    assert (await ana.says("/give BEN 1k")).data == {"balance": 0}
    assert await ben.balance() == 2000


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("/give ben 0", "out_of_range", "from 1 to 1,000,000,000,000"),
        ("/give ben -5", "out_of_range", "from 1 to"),
        ("/give ben amount:lots", "bad_option", "lots is not an amount"),
        ("/give ben 5000", "insufficient_funds", "holds 1,000 chips"),
        ("/give ana 5", "bad_option", "yours already"),
        ("/give bne 5", "bad_option", "nobody here called bne"),
        ("/rocket new bid:1000000000001", "out_of_range", "from 0 to"),
        ("/rocket new bid:2000", "insufficient_funds", "takes 2,000 chips"),
        ("/rocket new scoring:best", "bad_option", "classic, cargo"),
        ("/rocket join 101 40", "out_of_range", "fuel must be a whole number from 0 to 100"),
        ("/rocket join 70 4.5", "out_of_range", "payload must be"),
        ("/rocket join 70 40 match:nosuch", "no_such_match", "nosuch"),
        ("/rocket join 70 40 luck:" + "x" * 101, "too_long", "100 characters"),
        ("/rocket start 70 40", "not_host", "Only the host, ben"),
        ("/rocket leave", "not_seated", "not at this table"),
        ("/rocket kick", "not_host", "Only the host"),
        ("/bot", "not_host", "Only the host"),
        ("/verify turn:9", "out_of_range", "from 0 to 1"),
        ("/rokket new", "unknown_command", "Did you mean /rocket new?"),
        ("press Nothing", "no_such_button", "Safe"),
        ("wait soon", "bad_option", "90s, 5m"),
    ],
)
async def test_bad_input_gets_a_private_specific_refusal_and_changes_nothing(console, line, code, words):
    ana, ben = console.members("ana", "ben")
    assert await ana.balance() == 1000
    await console.wait(DAY)
    await ben.says("/rocket new bid:50")
    before = moves(console)
    answer = await ana.says(line)
    assert (answer.refusal, answer.private, moves(console)) == (code, True, before)
    assert words in answer.text


async def test_no_command_with_any_words_breaks_the_bot(console):
    words = [
        "ana",
        "@ben",
        "#",
        "0",
        "-1",
        "70",
        "1k",
        "9" * 30,
        "5m",
        "mine",
        "bot-1",
        "on",
        "timezone",
        "\0",
        "%|é",
    ]
    lines = []

    @hypothesis_settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(["admin", "ana"]),
        st.sampled_from(list(console.app.services[Commands])),
        st.lists(st.sampled_from(words), max_size=3),
    )
    def collect(name, command, options):
        lines.append(f"{name}: /{command.name} {' '.join(options)}")

    collect()
    for line in lines:
        answer = await console.line(line)
        assert answer.refusal != "internal_error", line
        assert "That was refused" not in answer.text, line
        if answer.buttons:
            assert (
                await console.line(f"{line.split(':')[0]}: press {answer.buttons[0]}")
            ).refusal != "internal_error"


@pytest.mark.parametrize("game", installed_plugins(), ids=lambda game: game.name)
def test_every_refusal_in_the_source_has_its_own_words(game):
    raised = set()
    for path in (
        path.relative_to(ROOT) for package in ("bots", "core") for path in (ROOT / package).rglob("*.py")
    ):
        if path.parts[1] != "games" or len(path.parts) == 3 or path.parts[2] == game.name:
            raised |= set(re.findall(r'Refusal\(\s*"(\w+)"(?:,\s*"(\w+)")?', (ROOT / path).read_text()))
    handled_by_callers = {"load_needed", "already_member"}
    keys = {f"{code}.{why}" if why else code for code, why in raised} - handled_by_callers
    assert len(keys) > 40
    worded = {*WORDING, *features_with([game]).refusals_for(f"{game.name} rematch")}
    assert keys - worded == set()


async def test_history_is_paged_newest_first(console):
    ana, admin = console.member("ana"), console.manager()
    for amount in range(1, 13):
        await admin.says(f"/admin grant ana {amount}")
    first = await ana.says("/history")
    assert [item["amount"] for item in first.data["items"]] == list(range(12, 2, -1))
    older = await ana.presses("Older")
    assert [(item["reason"], item["balance"]) for item in older.data["items"]] == [
        ("grant", 1003),
        ("grant", 1001),
        ("start", 1000),
    ]
    assert older.buttons == ["Newer"]


async def test_games_lists_newest_first_and_mine_puts_those_waiting_on_me_first(stored):
    ana, ben, cy = stored.members("ana", "ben", "cy")
    flown = await ana.opens("/rocket new")
    for label in ("Add bot", "Safe", "Launch"):
        await ana.presses(label)
    await cy.says("/rocket new")
    await cy.says("/rocket cancel")
    waiting = await ana.opens()
    await stored.wait(HOUR)
    others, idle = await ben.opens(), await ana.opens("/dice new")
    assert ids(await cy.says("/games")) == [idle, others, waiting]
    assert ids(await cy.says("/games ended")) == [flown]
    assert ids(await cy.says("/games live")) == []
    assert (
        ids(await ana.says("/games mine"))
        == ids(await cy.says("/games player:ana"))
        == [waiting, idle, flown]
    )


async def test_when_two_matches_fit_the_player_chooses_and_keeps_their_load(console):
    ana, ben, cy = console.members("ana", "ben", "cy")
    matches = [await ana.opens(), await ben.opens()]
    asked = await cy.says("/rocket join 67 43 luck:a rather long lucky phrase")
    assert (asked.refusal, sorted(asked.buttons)) == ("ambiguous_match", sorted(matches))
    joined = await cy.presses(matches[0])
    assert (joined.data["id"], joined.data["load"]) == (matches[0], {"fuel": 67, "payload": 43})


async def test_a_player_sits_at_one_rocket_table_until_it_ends(console):
    ana, ben = console.members("ana", "ben")
    await ana.says("/rocket new")
    assert (await ana.says("/rocket new")).refusal == "already_seated"
    await ben.says("/rocket join 70 40")
    assert (await ben.says("/rocket join 70 40")).refusal == "already_seated"
    await ana.says("/rocket start 70 40")
    assert (await ben.says("/rocket new")).refusal is None


async def test_a_match_view_has_what_scripts_are_promised(console):
    ana = console.member("Ana")
    await ana.says("/rocket new bid:50")
    view = (await ana.says("/show")).data
    assert {"id", "game", "rev", "phase", "players", "pot", "payouts", "timeoutAt"} <= set(view)
    assert (view["players"][0]["name"], view["rev"], view["timeoutAt"]) == (
        "Ana",
        1,
        console.clock.now() + DAY,
    )


async def test_the_host_seats_and_removes_house_bots(console):
    ana = console.member("ana")
    await ana.says("/rocket new")
    await ana.says("/bot")
    await ana.presses("Add bot")
    await ana.says("/rocket kick Bot-1")
    flights = (await ana.says("/rocket start 70 40")).data["result"]["flights"]
    assert sorted(flight["name"] for flight in flights) == ["Bot-2", "ana"]


async def test_the_preview_warns_when_the_fuel_cannot_last(console):
    ana = console.member("ana")
    await ana.says("/rocket new")
    await ana.presses("Custom")
    assert (await ana.types(both="10,90")).refusal == "out_of_range"
    assert "The fuel cannot last" in (await ana.types(fuel=10, payload=90)).text


@pytest.mark.full_chatter
async def test_the_host_is_called_again_when_a_rival_replaces_one_who_left(console):
    await console.member("ana").says("/rocket new")
    for line in ("ben: press Safe", "ben: press Leave", "cy: press Safe", "dee: press Safe"):
        await console.line(line)
    assert len(console.news("has a rival")) == 2


async def test_mission_points_add_up(console):
    ana, ben = console.members("ana", "ben")
    earned = 0
    for _ in range(4):
        await ana.says("/rocket new")
        await ben.says("/rocket join 0 90")
        earned += (await ana.says("/rocket start 60 30")).data["result"]["points"]
    assert f"Rocket · Mission points: {earned:,}" in (await ana.says("/balance")).text


async def test_admin_commands_are_refused_to_members_and_open_to_managers(club):
    ana, mod = club.member("Ana"), club.manager()
    guarded = [
        command
        for command in club.app.services[Commands]
        if command.access not in (Access.EVERYONE, Access.ORGANISER)
    ]
    assert [command.name for command in guarded] == [
        c.name for c in club.app.services[Commands].in_group("admin")
    ]
    for command in guarded:
        assert "can do that" in (await ana.says(f"/{command.name}")).text
        assert "can do that" not in (await mod.says(f"/{command.name}")).text


async def test_a_manager_grants_takes_and_voids(console):
    admin, ana = console.manager(), console.member("ana")
    await admin.says("/admin grant ana 1000000000000")
    await admin.says("/admin grant player:ana amount:-1k")
    assert (await admin.says("/admin grant admin -2k")).refusal == "insufficient_funds"
    await ana.says("/rocket new bid:1000000000000")
    assert (await admin.says("/admin void")).data["endReason"] == "voided"
    assert console.news("voided by a manager")
    assert await ana.balance() == 10**12


async def test_the_house_passes_from_the_managers_to_its_treasurer(console):
    admin, (ana, ben, cy) = console.manager(), console.members("ana", "ben", "cy")
    await ana.says("/dice new 100")
    for player in (ben, cy):
        await player.says("/dice join")
    await console.wait(HOUR)
    assert (await admin.says("/admin house")).data == {"balance": 30}
    assert (await admin.says("/admin withdraw ben 31")).refusal == "insufficient_funds"
    await admin.says("/admin withdraw ben 10")
    await admin.says("/admin treasurer ana")
    for line in ("/admin withdraw 1", "/admin treasurer admin"):
        assert (await admin.says(line)).refusal == "not_allowed"
    assert (await ana.says("/admin grant ana 1")).refusal == "not_allowed"
    await ana.says("/admin withdraw 20")
    assert (await ana.says("/admin house")).data == (await admin.says("/admin house")).data == {"balance": 0}
    assert [await ana.balance(), await ben.balance()] == [1010, 1000]


async def test_each_hall_setting_takes_effect(console):
    admin, ana = console.manager(), console.member("ana")
    changes = {
        "starting_chips": 7,
        "daily_chips": "2k",
        "give_wait": 0,
        "max_amount": 100,
        "house_bots": "OFF",
    }
    for name, value in (
        changes | {"lobby_expiry": "90s", "max_matches": 1, "timezone": "asia/tokyo"}
    ).items():
        assert (await admin.says(f"/admin set {name} {value}")).refusal is None
    assert (await ana.says("/daily")).data == {"balance": 2007}
    assert (await ana.says("/give admin 101")).refusal == "out_of_range"
    assert (await ana.says("/give admin 100")).refusal is None
    assert (await ana.says("/rocket practice")).refusal == "not_allowed"
    await ana.says("/rocket new")
    assert "17:01 JST" in console.card().text
    assert (await ana.says("/dice new")).refusal == "not_allowed"
    await console.wait(90)
    assert console.news("expired")
    assert (await admin.says("/admin set")).data["timezone"] == "Asia/Tokyo"
    for line in ("timezone Mars/Base", "lobby_expiry 1s", "max_matches 0", "house_bots maybe", "colour red"):
        assert (await admin.says(f"/admin set {line}")).refusal in ("bad_option", "out_of_range")


async def test_every_help_page_is_posted_whole_and_every_command_is_on_one(chat):
    ana, commands = chat.member("Ana"), chat.app.services[Commands]
    pages = [await ana.says(f"/help {topic}") for topic in ("", *commands["help"].option("topic").choices)]
    assert not any(page.text.endswith("…") for page in pages)
    assert [each.name for each in commands if not any(each.usage in page.text for page in pages)] == []


@pytest.mark.logs_errors
async def test_an_unexpected_error_is_logged_with_an_id_that_the_player_sees(club, monkeypatch, caplog):
    ana = club.member("Ana")
    with monkeypatch.context() as patch:
        patch.setattr(rocket.plugin.rules[0], "open", lambda table, options: 1 / 0)
        answer = await ana.says("/rocket new bid:50")
    [error_id] = re.findall(r"this id: (\w+)", answer.text)
    assert f"Error {error_id}" in caplog.text
    assert "ZeroDivisionError" in caplog.text
    assert (answer.private, await ana.balance()) == (True, 1000)


async def test_a_player_is_never_told_to_retry_what_went_through(console, monkeypatch):
    ana = console.member("ana")
    assert await ana.balance() == 1000

    async def down(account):
        raise StorageDown

    monkeypatch.setattr(console.app.services.engine, "balance", down)
    assert (await ana.says("/balance")).refusal == "try_again"
    assert (await ana.says("/daily")).text == "Done."
