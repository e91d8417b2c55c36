import io
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import islice

import pytest
from PIL import Image

from bots.features.tournaments.pictures import draw_tournament
from bots.features.tournaments.pictures.shown import shown_cup
from bots.features.tournaments.pictures.tree import lower_tree, upper_tree
from bots.features.tournaments.pictures.window import choose_columns
from bots.presentation.text import Words
from core.tournaments.fixtures import DrawnFixture
from core.tournaments.formats import next_fixtures, standings
from tests.core.tournaments.driving import Hall

FORMATS = ("knockout", "double", "roundrobin", "swiss", "heats")
NAMES = [
    "alice",
    "Bob",
    "Maximiliana the Great",
    "Zoë",
    "李雷",
    "Дмитрий",
    "xX_sniper_Xx",
    "Priya",
    "Jonathan",
]
WORDS = Words(names={f"p{seed}": NAMES[seed % len(NAMES)] for seed in range(1024)})
PRIZES = {1: 800, 2: 480, 3: 160}


def addresses(seeds):
    return [f"p{seed}" for seed in seeds]


def view_of(name, size, tables, gone=()):
    is_over = all(table.places is not None for table in tables)
    return {
        "name": "Friday Cup",
        "format": name,
        "phase": "finished" if is_over else "running",
        "pot": 1600,
        "size": size,
        "sides": [],
        "entrants": [
            {
                "addr": f"p{seed}",
                "seed": seed + 1,
                "status": "no_show" if seed in gone else "playing",
                "side": None,
            }
            for seed in range(size)
        ],
        "tables": [
            {
                "round": table.fixture.round,
                "bracket": table.fixture.bracket,
                "match": table.fixture.key if len(table.fixture.players) > 1 else None,
                "players": addresses(table.fixture.players),
                "winners": addresses(tied[0] for tied in (table.places or ())[: 2 if name == "heats" else 1]),
                "open": table.places is None,
                "opensAt": 0,
            }
            for table in tables
        ],
        "standings": [
            {
                "place": row.place,
                "addr": f"p{row.seed}",
                "points": row.points,
                "prize": PRIZES.get(row.place, 0) if is_over else 0,
                **dict.fromkeys(
                    ("played", "won", "drawn", "lost", "byes", "buchholz", "direct", "sonnebornBerger"), 11
                ),
            }
            for row in standings(name, size, tables, gone)
        ],
    }


def play(name, size, absent=()):
    """The view at the start and after each result. Every third table is an upset."""
    tables, gone = [], set()
    while True:
        while fixtures := next_fixtures(name, size, tables, gone, first_rules=True):
            tables += [
                DrawnFixture(new, (new.players,) if len(new.players) == 1 else None) for new in fixtures
            ]
        yield view_of(name, size, tables, gone)
        index = next((index for index, table in enumerate(tables) if table.places is None), None)
        if index is None:
            return
        fixture = tables[index].fixture
        gone |= set(fixture.players) & set(absent)
        order = sorted(set(fixture.players) - gone, reverse=index % 3 == 2)
        tables[index] = DrawnFixture(fixture, tuple((seed,) for seed in order))


def after(results, name, size, absent=()):
    return list(islice(play(name, size, absent), results + 1))[-1]


def sheet(count, size, phase):
    entrants = [
        {
            "addr": f"p{n}",
            "seed": None,
            "side": None,
            "status": "waiting" if n >= size else ("entered", "checked_in")[n % 2],
        }
        for n in range(count)
    ]
    return view_of("knockout", 0, []) | {"phase": phase, "size": size, "entrants": entrants}


def assert_fits_a_phone(view, words=WORDS):
    png = draw_tournament(view, words)
    picture = Image.open(io.BytesIO(png))
    assert (picture.format, picture.width) == ("PNG", 720)
    assert picture.height <= 1320
    assert len(png) < 100_000


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("size", [2, 5, 16])
def test_every_format_fits_from_start_to_finish(name, size):
    views = list(play(name, size, absent=[3]))
    for view in (views[0], views[len(views) // 2], views[-2], views[-1]):
        assert_fits_a_phone(view)


@pytest.mark.parametrize("name", ["knockout", "double", "heats"])
@pytest.mark.parametrize(("size", "results"), [(64, 20), (64, 50), (65, 200), (1024, 0)])
def test_a_big_field_fits(name, size, results):
    assert_fits_a_phone(after(results, name, size))


@pytest.mark.parametrize("phase", ["signup", "checkin", "cancelled"])
@pytest.mark.parametrize(("count", "size"), [(0, 64), (7, 4), (1024, 1000)])
def test_the_sign_up_sheet_fits(phase, count, size):
    assert_fits_a_phone(sheet(count, size, phase))


@pytest.mark.parametrize("name", FORMATS)
def test_an_event_that_nobody_came_to_is_drawn(name):
    assert_fits_a_phone(after(99, name, 4, absent=range(4)))


@pytest.mark.parametrize("text", ["", " ", "李雷", "🎉", "a\u202eb\x00", "{x}", "W" * 500])
def test_any_name_is_safe(text):
    assert_fits_a_phone(after(9, "knockout", 2) | {"name": text}, Words(names={"p0": text}))


def test_a_name_the_font_lacks_gives_way_to_the_seed():
    assert shown_cup(after(0, "knockout", 5), WORDS).entrants[4].name == "Player 5"


@pytest.mark.parametrize(("size", "absent"), [(5, []), (16, []), (23, [1, 6, 7, 8])])
def test_each_table_stands_where_the_format_planned_it(size, absent):
    view = after(99, "double", size, absent)
    cup = shown_cup(view, WORDS)
    trees = {"upper": upper_tree(cup), "lower": lower_tree(cup)}
    for shown, table in zip(view["tables"], cup.tables, strict=True):
        if shown["match"] and table.bracket in trees:
            index = int(shown["match"].split("-")[-1]) - 1
            assert trees[table.bracket][table.round - 1][index].table == table


def test_the_first_open_table_is_always_shown():
    for view in play("knockout", 40):
        tree = upper_tree(shown_cup(view, WORDS))
        shown = [tree[depth][index] for depth, indexes in choose_columns(tree, 4) for index in indexes]
        assert any(slot.is_open for slot in shown) == (view["phase"] == "running")


def test_threads_draw_the_same_bytes():
    views = [after(3, name, 8) for name in FORMATS] * 2
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda view: draw_tournament(view, WORDS), views))
    assert drawn == [draw_tournament(view, WORDS) for view in views]


@pytest.mark.parametrize("size", [64, 1024])
def test_the_most_crowded_bracket_fits(size):
    names = {f"p{seed}": sha256(str(seed).encode()).hexdigest() for seed in range(size)}
    assert_fits_a_phone(after(31, "knockout", size), Words(names=names))


@pytest.mark.parametrize(
    "terms",
    [
        {"format": "arena"},
        {"format": "arena", "teams": list("ABCDEFGH")},
        {"format": "arena", "teams": ["chats"]},
        {"format": "knockout", "third": True},
        {"format": "swiss"},
    ],
    ids=str,
)
def test_arenas_and_a_match_for_third_place_fit_from_start_to_finish(terms):
    hall = Hall(32, **terms)
    assert_fits_a_phone(hall.view)
    for _ in range(4):
        hall.play_round()
    assert_fits_a_phone(hall.view)
    hall.wait(1800)
    hall.play_out()
    assert_fits_a_phone(hall.view)
