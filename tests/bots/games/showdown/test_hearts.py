"""Hearts as players meet it."""

import io
import json
import re

import pytest
from PIL import Image

from bots.games.showdown.pictures import draw_board, draw_turn
from bots.games.showdown.pictures.camera import Camera
from bots.games.showdown.pictures.colours import EMBER, SALMON
from bots.games.showdown.pictures.page import PANEL_TOP
from bots.games.showdown.pictures.painter import MapPainter
from bots.games.showdown.pictures.replay import segments, whole_turn
from bots.games.showdown.pictures.sundown import draw_sundown
from core.games.showdown import board
from core.games.showdown.sheets import Street
from core.matches import record
from tests.bots.games.showdown.test_fights import duel, seal_first_preset
from tests.bots.games.showdown.test_pictures import WORDS, armed, play, view_of

HEARTS = "mode:hearts timeout:5m"


async def test_a_staked_fight_is_played_by_buttons_through_a_restart_and_rematched(club):
    players = ana, ben, cy = club.members("Ana", "Ben", "Cy")
    await ana.says("/play")
    for label in ("New showdown", "❤️ Play Hearts instead", "Quick: 1 minute a turn", "3 players", "50 chips"):
        await ana.presses(label)
    for player in (ben, cy):
        await player.presses("Join for 50")
    [match] = club.matches()
    assert "● Ana ❤️❤️❤️ · ■ Ben ❤️❤️❤️ · ◆ Cy ❤️❤️❤️\n🌇" in club.card(match).text
    assert "A hit takes one heart" in (await ana.presses("Rules", club.card(match))).text

    await ana.presses("🔫 Slot 3", club.card(match))
    await club.restart()
    await ben.presses("🔫 Slot 1", club.card(match))
    await club.wait(60)
    events = (await club.view(match))["lastTurn"]["events"]
    assert [(each["p"], each["seg"]) for each in events if each["kind"] == "shot"] == [(1, 1), (0, 3)]
    while (view := await club.view(match))["phase"] != "finished":
        waiting = next(seat["seat"] for seat in view["players"] if seat["addr"] in view["awaited"])
        await seal_first_preset(players[waiting], club.card(match))

    assert [await player.balance() for player in players] == [950 + paid for paid in view["payouts"]]
    paid = {seat["addr"] for seat in view["players"] if view["payouts"][seat["seat"]]}
    assert paid == set(view["placings"][0])
    [result] = club.news("The house keeps")
    assert (result.text.count(" dealt"), "point" in result.text) == (3, False)
    film = (await ana.presses("Animation", result)).files[f"showdown-{match}.gif"]
    assert Image.open(io.BytesIO(film)).n_frames > view["turn"]
    [exported] = (await ana.presses("Verify", result)).files.values()
    assert len(record.verify(json.loads(exported), club.app.services.registry).rounds) == view["turn"]
    await ana.presses("Rematch for 50", result)
    [again] = set(club.matches()) - {match}
    view = await club.view(again)
    assert (view["mode"], view["timeout"]) == ("hearts", 60)


@pytest.mark.parametrize(("house_bots", "phase"), [("on", "planning"), ("off", "waiting")])
async def test_play_leads_with_hearts(console, house_bots, phase):
    ana = console.member("Ana")
    await console.manager().says(f"/admin set house_bots {house_bots}")
    labels = (await ana.says("/play")).buttons
    assert labels.index("Hearts duel") < labels.index("New showdown")
    view = (await ana.presses("Hearts duel")).data
    assert (view["mode"], view["phase"]) == ("hearts", phase)


async def test_typed_commands_stay_classic(console):
    ana = console.member("Ana")
    for command in ("new", "practice"):
        assert (await ana.says(f"/showdown {command}")).data["mode"] == "classic"


async def test_sundown_is_warned_of_and_then_told(console):
    match, ana, ben = await duel(console, HEARTS)
    for player in (ana, ben, ana, ben):
        await player.says("/showdown plan pass")
    assert "within 2 hexes of F6, or lose a heart. Outside now: ● Ana, ■ Ben." in console.card(match).text
    await ana.says("/showdown plan")
    assert "in C5, outside the ring, costs a heart" in (await ana.presses("Pass")).text
    await ana.presses("Seal")
    await ben.presses("Aim and fire", console.card(match))
    assert "loses a heart to sundown" in console.card(match).text
    events = (await console.view(match))["lastTurn"]["events"]
    assert [each["p"] for each in events if each["reason"] == "sundown"] == [0]


async def test_the_builder_shows_each_slots_chance(club):
    match, ana, _ = await duel(club, HEARTS)
    await ana.presses("Plan my turn", club.card(match))
    chances = (await ana.presses("Fire in slot…")).buttons
    assert chances[:2] == ["Fire in slot 1 ■ 20%", "Fire in slot 2 ■ 30%"]
    assert "Slot 2: Shoot ■ Ben 30%\nSlot 4: Cock" in (await ana.presses(chances[1])).text


async def test_the_next_match_fits_on_a_card_that_has_every_row(guild):
    first, ana, ben = await duel(guild, HEARTS)
    second = await ana.opens("/showdown new")
    await guild.member("Cy").says("/showdown join")
    await ben.presses("Pass", guild.card(first))
    answer = await ana.says(f"/showdown plan plan:pass match:{first}")
    assert {f"Next match: {second}", "🔫 Slot 1", "Surrender"} <= set(answer.buttons)


async def test_the_tutorial_teaches_hearts_and_then_offers_classic(club):
    ana = club.member("Ana")
    card, lessons = await ana.says("/showdown tutorial"), []
    while asked := re.search(r"Press (.*?)(, then.*)?\.$", card.text, re.MULTILINE):
        lessons.append(re.match(r"🎓 Lesson \d of 4: (.*)", card.text)[1])
        card = await ana.presses(next(label for label in card.buttons if label.startswith(asked[1])), card)
        assert len(lessons) < 40
    assert list(dict.fromkeys(lessons)) == ["aiming", "shooting", "sundown", "when to fire"]
    assert ("Ana wins" in card.text, "Ana: ❤️❤️❤️" in card.text) == (True, True)
    assert "Lesson 1 of 5" in (await ana.presses("Classic's extra lessons", card)).text


async def test_a_cup_of_hearts_is_set_up_by_buttons_and_played(club):
    boss, players = club.manager(), club.members("Ana", "Ben")
    await boss.says("/tournament new")
    for label in ("Showdown Hearts", "Knockout", "Free", "When I say", "Name it…"):
        await boss.presses(label)
    await boss.types(name="Dusk")
    assert club.said("Showdown Hearts · Knockout")
    for player in players:
        await player.says("/tournament join")
    await boss.says("/tournament start")
    [match] = club.matches()
    view = await club.view(match)
    assert (view["mode"], view["timeout"], view["maxTurns"]) == ("hearts", 60, 12)
    await players[1].says("/showdown surrender")
    assert "Won by Ana!" in (await boss.says("/tournament show")).text


async def test_a_cups_mode_is_checked_against_its_game_and_can_be_edited(console):
    boss = console.manager()
    assert (await boss.says("/tournament new game:shootout mode:hearts")).refusal == "bad_option"
    assert (await boss.says("/tournament new game:showdown timeout:1m")).refusal == "out_of_range"
    assert (await boss.says("/tournament new game:showdown mode:hearts")).data[
        "name"
    ] == "Showdown Hearts cup"
    for change, mode, timeout in (
        ("timeout:90s", "hearts", 90),
        ("mode:hearts", "hearts", 90),
        ("game:showdown", "hearts", 60),
        ("mode:classic", None, 300),
        ("mode:hearts", "hearts", 60),
        ("game:rocket", None, 45),
    ):
        view = (await boss.says(f"/tournament edit {change}")).data
        assert (view["options"].get("mode"), view["timeout"]) == (mode, timeout)


def facing(hearts=3):
    return Street((armed("F5", 3, hearts=3), armed("F7", 0, hearts=hearts)))


def pixels_of(colour, png, top=0):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    counts = picture.crop((0, top, *picture.size)).getcolors()
    return sum(count for count, each in counts if each == colour)


def test_the_map_is_darker_the_longer_ago_the_ring_passed():
    camera = Camera.on(())
    plain, dusk = (MapPainter(camera, facing().sheets, WORDS) for _ in range(2))
    draw_sundown(dusk, turn=2)
    darkened = {}
    for name in filter(board.is_open, board.POINTS):
        before, after = (sum(each.canvas.getpixel(camera.centre(name))) for each in (plain, dusk))
        if name not in board.OBSTACLES:
            darkened.setdefault(min(5, max(3, board.distance(name, "F6"))), []).append(1 - after / before)
    assert set(darkened[3]) == {0}
    assert 0 < min(darkened[4]) <= max(darkened[4]) < min(darkened[5])


def test_pictures_show_the_ring_and_the_hearts_only_in_hearts():
    boards = [draw_board(view_of(facing(left)), WORDS) for left in (1, 2, 3)]
    one, two, three = (pixels_of(SALMON, png, PANEL_TOP) for png in boards)
    assert three - two == two - one > 0
    classic = Street((armed("F5", 3), armed("F7", 0)))
    assert pixels_of(EMBER, boards[0]) > 100 * max(1, pixels_of(EMBER, draw_board(view_of(classic), WORDS)))


def test_a_film_takes_hearts_in_the_slot_of_the_hit():
    resolved, after = play(facing(), ["7f:shoot:@1", "5f:shoot:@0"], [14, 1])
    moments = [moment.after.sheets for _, moment in segments(whole_turn(resolved))]
    assert [[sheet.hearts for sheet in sheets] for sheets in moments] == [[3, 2], [1, 2]]
    assert [sheet.view() for sheet in moments[-1]] == [sheet.view() for sheet in after.sheets]
    assert pixels_of(EMBER, draw_turn(resolved, view_of(after), WORDS))
