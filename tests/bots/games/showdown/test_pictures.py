import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import combinations, product

import pytest
from PIL import Image, ImageChops, ImageSequence

from bots.games.showdown.pictures import (
    animate,
    animation,
    captions,
    draw_board,
    draw_plan,
    draw_turn,
    encoding,
)
from bots.games.showdown.pictures.board import paint_board
from bots.games.showdown.pictures.camera import MAP_HEIGHT, WIDTH, ZOOMS, Camera
from bots.games.showdown.pictures.colours import RED
from bots.games.showdown.pictures.page import MAP_TOP, PANEL_TOP
from bots.games.showdown.pictures.plan import hexes_covered
from bots.games.showdown.pictures.replay import segments, whole_turn
from bots.games.showdown.pictures.strip import lost_slots, slots_of
from bots.games.showdown.pictures.tokens import seat_badge, token
from bots.presentation.drawing.seats import badge, seat_colour
from bots.presentation.text import Words
from core.games.showdown import board, deck, plans, turn
from core.games.showdown.preview import preview_plan
from core.games.showdown.records import BLANK_ENTRY
from core.games.showdown.sheets import CharacterSheet, Gun, Street

WORDS = Words(names={"p0": "Ada", "p1": "Grace", "p2": "Linus", "p3": "Мария"})
MAP = (0, MAP_TOP, WIDTH, PANEL_TOP)


def armed(where, facing, **fields):
    return CharacterSheet(where, facing, guns=[Gun(1, "colt45", "gun_hand", True, 6, False, False)], **fields)


def view_of(street, **fields):
    players = [
        sheet.view()
        | {
            "addr": f"p{seat}" if sheet.hex else "",
            "seat": seat,
            "ranLastTurn": False,
            "committed": seat == 1,
        }
        for seat, sheet in enumerate(street.sheets)
    ]
    game = {
        "phase": "planning",
        "turn": 1,
        "maxTurns": 30,
        "placings": [[]],
        "vp": [0] * len(players),
        "pot": 0,
    }
    return game | {"players": players, "ground": [gun.view() for gun in street.ground]} | fields


def play(street, texts, cards, number=1):
    """A turn's story, and the street after it."""
    result = turn.resolve(street, [plans.parse(text) for text in texts], iter(cards))
    record = {
        "turn": number,
        "plans": texts,
        "events": [BLANK_ENTRY | event for event in result.events],
        "start": [sheet.view() for sheet in street.sheets],
        "ground": [gun.view() for gun in street.ground],
    }
    after = view_of(result.street)
    return {"record": record, "end": after["players"], "ground": after["ground"]}, result.street


def some_plan(street, seat, dice):
    foe = f"@{(seat + 1 + next(dice) % (len(street.sheets) - 1)) % len(street.sheets)}"
    choices = [
        "9f:1:0",
        f"9f:1:2,5f:aim:{foe}",
        f"5f:aim:{foe},6f:aim:{foe},7f:shoot:{foe}",
        f"5f:cock,6f:aim:{foe},7f:shoot:{foe}",
        f"7f:shoot:{foe},1f:ahead_left,3b:ahead_right",
        "1f:ahead,2f:ahead_right,3b:ahead_left",
        "2b:back,1f:ahead",
        "5b,5f:aim:F6",
        "8f,5f:uncock",
        f"6b:throw:{foe},4b",
        *(f"9f:g{gun.id}:0" for gun in street.ground if gun.hex == street.sheets[seat].hex),
    ]
    legal = [text for text in choices if seat in street.alive and plans.is_legal(text, street, seat)]
    return legal[next(dice) % len(legal)] if legal else ""


@cache
def fight(seed, turns=30):
    street = Street(
        (CharacterSheet("D6", 2), CharacterSheet("H6", 5), CharacterSheet("F8", 0), CharacterSheet("F4", 3))
    )
    dice, stories = deck.deal(f"plans {seed}"), []
    while len(stories) < turns and len(street.alive) > 1:
        texts = [some_plan(street, seat, dice) for seat in range(4)]
        story, street = play(street, texts, deck.deal(f"{seed} {len(stories)}"), len(stories) + 1)
        stories.append(story)
    return stories, view_of(street, phase="finished", placings=[["p0"]], vp=[6, -8, -2, 2], pot=200)


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def area_of(colour, picture):
    return next((count for count, each in picture.getcolors(1 << 16) if each == colour), 0)


def planned(street, text, seat=0):
    return draw_plan(view_of(street), seat, preview_plan(street, seat, plans.parse(text)), WORDS)


DUEL = Street((armed("F5", 3), CharacterSheet("F7", 0)))


def test_badges_here_are_bare_shapes():
    assert badge(1, 40).tobytes() == badge(1, 40, "2").tobytes()
    assert seat_badge(1, 40).tobytes() == badge(1, 40, "").tobytes() != badge(1, 40).tobytes()


def test_every_state_of_a_fighter_looks_different_even_without_colour():
    sheets = [CharacterSheet("F6", facing) for facing in range(6)] + [
        CharacterSheet("F6", 0, down=True),
        armed("F6", 0),
    ]
    sheets += [CharacterSheet("F6", 0, status=status) for status in captions.FATES]
    looks = {token(seat, sheet, 31).convert("LA").tobytes() for seat in range(4) for sheet in sheets}
    assert len(looks) == 4 * len(sheets)


def test_the_camera_holds_any_two_hexes_and_closes_in_when_it_can():
    for pair in combinations(board.POINTS, 2):
        camera = Camera.on(pair)
        assert all(map(camera.shows, pair)), pair
    assert Camera.on(["F5", "F7"]).zoom == ZOOMS[0]
    assert all(map(Camera.on([]).shows, board.POINTS))


@pytest.mark.parametrize("hexes", [("A1", "K12", "A12", "K1"), ("F6",) * 4, ("A1", "A1", "A1", "B1")])
def test_everyone_can_be_seen_in_corners_and_crowds(hexes):
    street = Street(tuple(armed(name, seat) for seat, name in enumerate(hexes)))
    picture = opened(draw_board(view_of(street), WORDS)).crop(MAP)
    assert picture.size == (WIDTH, MAP_HEIGHT)
    assert all(area_of(seat_colour(seat), picture) > 100 for seat in range(4))


def test_a_free_seat_is_not_on_the_map():
    view = view_of(Street((CharacterSheet("D5", 2), CharacterSheet("", 0))), phase="waiting")
    picture = opened(draw_board(view, WORDS)).crop(MAP)
    assert area_of(seat_colour(0), picture) > 100
    assert area_of(seat_colour(1), picture) == 0


def test_sealing_changes_the_roster_and_not_the_map():
    view = view_of(DUEL)
    before = opened(draw_board(view, WORDS))
    view["players"][0]["committed"] = True
    assert ImageChops.difference(before, opened(draw_board(view, WORDS))).getbbox()[1] > PANEL_TOP


@pytest.mark.parametrize("name", ["名前", "🤠", "a\u202eb", "x" + "\u0301" * 30, " \n"])
def test_a_name_that_cannot_be_drawn_is_left_out(name):
    view = view_of(DUEL, phase="finished", placings=[["p0"]])
    assert draw_board(view, Words(names={"p0": name})) == draw_board(view, Words())


@pytest.mark.parametrize("name", ["W" * 200, "{name} {0}"])
def test_a_name_keeps_to_its_column(name):
    named, plain = (opened(draw_board(view_of(DUEL), Words(names={"p0": each}))) for each in (name, "A"))
    assert ImageChops.difference(named, plain).getbbox()[2] < 240


def test_the_shaded_zone_leaves_out_what_is_behind_walls_and_cover():
    assert {"H7", "D7"} <= set(hexes_covered(CharacterSheet("F6", 3)))
    assert not {"G6", "H6"} & set(hexes_covered(CharacterSheet("F6", 3)))
    assert not {"C4", "B4"} & set(hexes_covered(CharacterSheet("D3", 4)))
    assert "D2" in hexes_covered(CharacterSheet("D5", 0))
    assert "D2" not in hexes_covered(CharacterSheet("D5", 0, down=True))


@pytest.mark.parametrize(
    ("delay", "text", "lost", "slots"),
    [
        (0, "", [], []),
        (7, "", [1, 2, 3, 4, 5], []),
        (1, "1f:ahead_left,3b:ahead", [1], [[2, 3], [4]]),
        (0, "7b,6b:throw:@1", [], [[1, 2, 3, 4]]),
        (0, "4b,1f:ahead,3b:ahead", [4, 5], [[1], [2, 3], []]),
    ],
)
def test_time_slots(delay, text, lost, slots):
    street = DUEL.with_sheet(0, armed("F5", 3, delay=delay))
    preview = preview_plan(street, 0, plans.parse(text))
    assert lost_slots(preview) == lost
    assert [list(slots_of(previewed)) for previewed in preview.actions] == slots
    assert len(planned(street, text)) < 100_000


def test_an_action_that_fails_is_marked_in_its_slot():
    def red_in_strip(street):
        picture = opened(planned(street, "7f:shoot:@1"))
        return area_of(RED, picture.crop((0, PANEL_TOP, WIDTH // 5, picture.height)))

    assert red_in_strip(DUEL) == 0
    assert red_in_strip(DUEL.with_sheet(0, CharacterSheet("F5", 3))) > 5000


def test_every_action_has_a_word():
    choices = ("", ":ahead", ":back", ":cock", ":uncock", ":aim:@1", ":shoot:F6", ":throw:@1", ":1:2")
    for side, choice in product(plans.SIDES, choices):
        if plans.is_legal(side + choice, DUEL, 0):
            assert captions.action_word(plans.parse(side + choice)[0], ends_down=True)


def test_only_a_hit_is_red():
    def red_on_map(card):
        story, _ = play(DUEL, ["5f:shoot:@1", ""], [card, *[1] * 20])
        return area_of(RED, opened(draw_turn(story, view_of(DUEL), WORDS)).crop(MAP))

    assert red_on_map(90) == 0
    assert red_on_map(4) > 1000


def test_a_turn_is_drawn_the_same_however_the_game_went_on():
    stories, ending = fight(1)
    opening = view_of(whole_turn(stories[0]).before)
    assert draw_turn(stories[0], ending, WORDS) == draw_turn(stories[0], opening, WORDS)


def test_playing_back_events_arrives_where_the_rules_did():
    def seen(street):
        fighters = [
            (s.hex, s.facing, s.down, s.status, s.endurance, [(g.id, g.shells, g.cocked) for g in s.guns])
            for s in street.sheets
        ]
        return fighters, [(gun.id, gun.hex) for gun in street.ground]

    for story in (story for seed in range(12) for story in fight(seed)[0]):
        whole = whole_turn(story)
        streets = [whole.before, *(moment.after for _, moment in segments(whole))]
        assert seen(streets[-1]) == seen(whole.after)


def test_the_animation_has_a_frame_for_each_busy_segment_and_holds_the_result():
    story, street = play(DUEL, ["5f:aim:@1,6f:aim:@1,7f:shoot:@1", ""], [18])
    view = view_of(street, phase="finished", placings=[["p0"]], vp=[6, -8])
    reel = Image.open(io.BytesIO(animate([story], view, WORDS)))
    assert reel.info["loop"] == 0
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(reel)]
    assert durations == [
        animation.OPENING,
        animation.ROUTINE,
        animation.ROUTINE,
        animation.EVENTFUL,
        animation.ENDING,
    ]
    # The last frame is built up from the changes in all the others.
    result = opened(paint_board(view, Camera.on(["F5", "F7"]), WORDS).sheet.png())
    assert ImageChops.difference(reel.convert("RGB"), result).getbbox() is None


def test_a_fight_with_no_turns_is_one_frame():
    assert Image.open(io.BytesIO(animate([], view_of(DUEL, phase="finished"), WORDS))).n_frames == 1


def test_the_palette_leaves_the_transparent_index_free():
    assert len(encoding.palette_colours()) <= encoding.UNCHANGED


def test_pictures_are_small_and_the_same_from_any_thread():
    stories, view = fight(1)

    def drawn(story):
        return draw_turn(story, view, WORDS)

    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(drawn, stories[:8]))
    assert pictures == list(map(drawn, stories[:8]))
    assert max(map(len, pictures)) < 100_000
