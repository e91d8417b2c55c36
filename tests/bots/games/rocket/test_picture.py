import io
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from unittest.mock import patch

import pytest
from PIL import Image, ImageChops, ImageStat

from bots.games.rocket import picture, scenery, sprites
from bots.games.rocket.names import HAZARDS, WEATHER
from bots.games.rocket.picture import draw_flight
from bots.presentation.drawing import lettering
from bots.presentation.drawing.lettering import Label, can_draw, drawable_name, fit, wording
from bots.presentation.drawing.seats import badge
from bots.presentation.drawing.sheet import Sheet
from bots.presentation.drawing.sketch import stamp
from bots.presentation.text import Sentence, Words, msg

WORDS = Words(names={"p0": "Ada", "p1": "Grace", "p2": "Linus", "p3": "Мария"})


def flight(seat, score=0, lost=None, at=3, fuel=79, payload=60):
    passed = range(1, at if lost else 4)
    stages = [{"stage": n, "fuelLeft": fuel - n * (payload // 3), "payload": payload} for n in passed]
    return {
        "addr": f"p{seat}",
        "seat": seat,
        "fuel": fuel,
        "payload": payload,
        "survived": not lost,
        "score": score,
        "stages": [*stages, {"stage": at, "lost": lost}] if lost else stages,
    }


def grounded(seat):
    return flight(seat) | {"fuel": None, "payload": None, "survived": False, "stages": []}


def race(*flights, weather=0, pot=200, photo_finish=False):
    return {
        "id": "k3f9q2",
        "pot": pot,
        "mission": {
            "weather": weather,
            "altitude": 1500,
            "reward": 80,
            "scoring": "classic",
            "dangerLine": 80,
        },
        "result": {
            "winner": flights[0]["addr"] if flights[0]["survived"] else None,
            "photoFinish": photo_finish,
            "flights": [entry | {"rank": rank} for rank, entry in enumerate(flights, start=1)],
        },
    }


def busy_race(pilots=4, weather=0):
    flights = (
        flight(3, 900000, fuel=100, payload=2),
        flight(0, 900000, fuel=100, payload=100),
        flight(2, lost="separation_failure", at=2),
        grounded(1),
    )
    return race(*flights[:pilots], weather=weather, pot=4 * 10**12, photo_finish=True)


class Reworded(Words):
    """Stands in for a catalogue by adding `EXTRA` to every sentence."""

    EXTRA = " außergewöhnlich langatmig"

    def plain(self, text):
        return super().plain(text) + (self.EXTRA if isinstance(text, Sentence) else "")


@pytest.fixture
def written(monkeypatch):
    """Paints a race and gives each label's text with the box it fills."""
    labels = []
    write = Sheet.write

    def record(sheet, label, x, y, colour, *, upward=False):
        width, height = (label.height, label.width) if upward else (label.width, label.height)
        labels.append((" ".join(label.lines), (x - width / 2, y - height / 2, x + width / 2, y + height / 2)))
        write(sheet, label, x, y, colour, upward=upward)

    def paint(view, words=WORDS):
        labels.clear()
        draw_flight(view, words)
        return list(labels)

    monkeypatch.setattr(Sheet, "write", record)
    return paint


def texts(labels):
    return [text for text, _ in labels]


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def in_full_colour(view):
    canvas = scenery.sky(view["mission"]["weather"])

    class FullColour(Sheet):
        def fill(self, colour, box):
            canvas.paste(colour, box)

        def write(self, label, *where, **how):
            label.draw(canvas, *where, **how)

        def stamp(self, sprite, x, y, ground=None):
            stamp(canvas, sprite, x, y)

        blend = stamp

    with patch.object(picture, "Sheet", FullColour):
        draw_flight(view, WORDS)
    return canvas


@pytest.mark.parametrize("weather", range(6))
def test_the_png_is_small_and_true_to_the_full_colour_picture(weather):
    lost = [flight(seat, lost=cause) for seat, cause in enumerate(list(HAZARDS)[2:])]
    for view in (busy_race(weather=weather), race(*lost, weather=weather)):
        png = draw_flight(view, WORDS)
        shown = Image.open(io.BytesIO(png))
        assert (shown.format, shown.size) == ("PNG", (scenery.WIDTH, scenery.HEIGHT))
        assert len(png) < 100_000
        error = ImageChops.difference(shown.convert("RGB"), in_full_colour(view))
        assert max(ImageStat.Stat(error).mean) < 3


def test_every_weather_cause_and_seat_has_its_own_look():
    below_header = (0, scenery.HEADER, scenery.WIDTH, scenery.HEIGHT)
    assert len({scenery.sky(w).crop(below_header).tobytes() for w in range(len(WEATHER))}) == 6
    assert len({sprites.hazard_sign(cause).tobytes() for cause in HAZARDS}) == 6
    assert len({badge(seat, 38).getchannel("A").tobytes() for seat in range(4)}) == 4


def test_the_result_is_written_out(written):
    shown = texts(
        written(race(flight(1, 118500), flight(0, lost="engine_failure", at=1, fuel=90), weather=2))
    )
    assert {"Grace wins!", "Rainy · Altitude 1,500", "Pot: 200 chips", "Ada", "Grace", "118,500"} <= set(
        shown
    )
    assert {"59", "39", "19", "Fuel 79", "Fuel 90", "Payload 60", "Engine failure"} <= set(shown)
    assert "Photo finish" not in shown


@pytest.mark.parametrize("cause", HAZARDS)
@pytest.mark.parametrize("stage", [1, 2, 3])
def test_the_cause_is_named_in_the_stage_and_lane_of_the_loss(written, cause, stage):
    labels = dict(written(race(flight(0, 1500), flight(3, lost=cause, at=stage))))
    left, top, _, bottom = labels[WORDS.plain(HAZARDS[cause])]
    assert scenery.stage_top(stage) < top < bottom < scenery.stage_top(stage) + scenery.STAGE_HEIGHT
    assert left > scenery.WIDTH / 2


@pytest.mark.parametrize("winner", [0, 1])
def test_only_the_winners_score_is_on_gold(winner):
    canvas = opened(draw_flight(race(flight(winner, 3000), flight(1 - winner, 1500)), WORDS))
    for seat, x in enumerate((110, 446)):
        assert (canvas.getpixel((x, picture.SCORE_Y)) == sprites.GOLD) == (seat == winner)


def test_a_photo_finish_marks_only_the_tied(written):
    view = race(flight(0, 3000), flight(1, 3000), flight(2, 1500), photo_finish=True)
    assert texts(written(view)).count("Photo finish") == 2


@pytest.mark.parametrize("pot", [0, 200])
def test_when_all_are_lost_nobody_wins_and_any_bids_go_back(written, pot):
    shown = texts(written(race(flight(0, lost="fuel_shortage"), grounded(2), pot=pot)))
    assert {"All rockets lost", "Never launched", "No load"} <= set(shown)
    assert ("Bids returned" in shown) == bool(pot)
    assert not any("wins" in text or "Pot" in text for text in shown)


@pytest.mark.parametrize("pilots", [2, 3, 4])
@pytest.mark.parametrize("name", ["Al", "W" * 200, "Anna Maria von und zu Liechtenstein"])
@pytest.mark.parametrize("kind", [Words, Reworded])
def test_labels_stay_inside_and_apart(written, pilots, name, kind):
    labels = written(busy_race(pilots), kind(names=dict.fromkeys(WORDS.names, name)))
    for text, (left, top, right, bottom) in labels:
        assert 0 <= left < right <= scenery.WIDTH and 0 <= top < bottom <= scenery.HEIGHT, text
    for (first, a), (second, b) in combinations(labels, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (first, second)


def test_the_largest_numbers_are_never_cut(written):
    assert not any("…" in text for text in texts(written(busy_race())))


@pytest.mark.parametrize(
    "name", ["日本語", "Ada 🚀", "محمد", "a\u202eb", "a\x00", "\ud800", " ", "Z" + "\u0316" * 9]
)
def test_a_name_the_font_cannot_draw_leaves_just_the_badge(written, name):
    view = race(flight(2, 1500), grounded(0))
    assert written(view, Words(names={"p2": name})) == written(view, Words())
    assert "Diamond wins!" in texts(written(view, Words(names={"p2": name})))


def test_names_in_the_fonts_scripts_are_kept():
    assert all(can_draw(name) for name in ("Nguyễn", "Мария", "Ζωή", "{x} <b>", "1\u202f000"))
    assert drawable_name(" Zoe\u0308\n B ") == "Zoë B"


def test_a_language_the_font_lacks_falls_back_to_english():
    class Japanese(Reworded):
        EXTRA = "軌道"

    assert wording(Japanese(), msg("Orbit")) == "Orbit"


def test_a_label_wraps_then_shrinks_then_is_cut():
    assert fit("Separation failure", 300, 24, 16, wrap=True) == Label(
        ("Separation failure",), lettering.Style(24)
    )
    assert fit("Separation failure", 150, 24, 16, wrap=True).lines == ("Separation", "failure")
    shrunk, cut = fit("Separation failure", 130, 24, 16), fit("Separation failure", 60, 24, 16)
    assert shrunk.lines == ("Separation failure",) and shrunk.style.size < 24 and shrunk.width <= 130
    assert cut.lines[0].endswith("…") and cut.width <= 60


def test_threads_draw_the_same_bytes_as_one_alone():
    def draw(number):
        names = {addr: f"{name} {number}" for addr, name in WORDS.names.items()}
        return draw_flight(busy_race(2 + number % 3, number % 2), Words(names=names))

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(draw, range(24)))
    lettering._render.cache_clear()
    assert together == [draw(number) for number in range(24)]
