"""Times drawing and encoding each kind of picture: `python -m tests.bench.pictures`.

The baseline is encoding a blank of our own kind: the same size, palette and compression.
"""

import gc
import sys
import time
from collections import defaultdict
from functools import partial
from itertools import product
from statistics import fmean
from unittest.mock import patch

from bots.api.testing.bench import PEOPLE, Bench
from bots.games.rocket.names import WEATHER
from bots.games.rocket.picture import draw_flight
from bots.games.shootout.pictures import draw_kicks
from bots.games.shootout.words import sides
from bots.games.showdown.pictures import draw_board, draw_plan, draw_turn
from bots.games.showdown.pictures.camera import ZOOMS
from bots.games.showdown.pictures.painter import SMALLEST_TOKEN_ZOOM
from bots.games.showdown.pictures.scenery import washed
from bots.games.showdown.pictures.tokens import token
from bots.presentation.drawing.png import Palette
from bots.presentation.text import Words
from core.games.rocket.rules import Rocket
from core.games.shootout.config import Config
from core.games.shootout.presets import PLANS, SHOTS
from core.games.shootout.rules import Shootout
from core.games.showdown import plans
from core.games.showdown.preview import preview_plan
from core.games.showdown.records import filled_in
from core.games.showdown.rules import Showdown
from core.games.showdown.sheets import CharacterSheet, Street
from core.machines.chance import Draws, digest
from tests.bench.report import Row
from tests.games.showdown_opponents import colt, random_player, scripted_player

WARM_UP, TIMED = range(-4, 0), range(3, 9)  # Different matches, so no timed picture was drawn before.
MOST_TURNS, RACES = 6, 4
MOST_BYTES = 100_000
SYLLABLES = ("an", "bel", "cor", "da", "el", "fin", "gus", "hal", "io", "jo", "ka", "lu", "mar", "zoë")


def strangers(draws):
    """New names for each match, whose lettering no cache holds yet."""

    def name():
        return "".join(draws.choice(SYLLABLES) for _ in range(draws.between(2, 5))).title()

    return Words(names={person: name() for person in PEOPLE})


def fight(seed, seats):
    draws = Draws(digest("fight", seed, seats))
    bench, words = Bench(Showdown(), f"{seed} {seats}", stake=10, options={"seats": seats}), strangers(draws)
    for player in PEOPLE[1:seats]:
        bench.move(player, "join")
    for _ in range(MOST_TURNS):
        view = bench.view()
        street = Street.from_view(view)
        for player in view["awaited"]:
            seat = [each["addr"] for each in view["players"]].index(player)
            plan = draws.choice([scripted_player, random_player])(street, seat, 9, view["vp"], draws)
            step = bench.move(player, "plan", plan=plan)
        preview = preview_plan(street, seat, plans.parse(plan))
        yield "a showdown plan", partial(draw_plan, view, seat, preview, words)
        turn = next(event.data for event in step.events if event.name == "resolved")
        story, view = turn | {"record": filled_in(turn["record"])}, bench.view()
        yield f"a showdown turn, {seats} seats", partial(draw_turn, story, view, words)
        yield f"a showdown board, {seats} seats", partial(draw_board, view, words)
        if view["phase"] == "finished":
            return


def _choices(draws):
    return {"shot": draws.choice([*SHOTS.values()]).view(), "plan": draws.choice([*PLANS.values()]).view()}


def attempt(seed):
    draws = Draws(digest("attempt", seed))
    bench, words = Bench(Shootout(), seed, stake=10, options={"mode": "pot", "pot": 100}), strangers(draws)
    bench.move("ben", "join")
    while running := bench.view()["attempt"]:
        step = bench.move("ben", running["next"], **_choices(draws))
    [kicks] = [event.data["kicks"] for event in step.events if event.name == "settled"]
    config, goals = Config.from_view(bench.view()["config"]), []
    for kick in kicks:
        goals.append(kick["result"]["outcome"] == "goal")
        yield "a kick", partial(draw_kicks, [kick], sides("ben", "house", goals), config, words)


def duel(seed):
    draws = Draws(digest("duel", seed))
    bench, words = Bench(Shootout(), seed, stake=10, options={"mode": "duel"}), strangers(draws)
    bench.move("ben", "join")
    order = PEOPLE[:2][:: -1 if bench.view()["first"] else 1]
    while bench.view()["phase"] == "playing":
        for player in order:
            step = bench.move(player, "choose", **_choices(draws))
        [played] = [event.data for event in step.events if event.name == "round_played"]
        if len(played["kicks"]) == 2:
            both = sides(*order, played["goals"])
            yield "a duel's two kicks", partial(draw_kicks, played["kicks"], both, Config(), words)


def race(seed):
    draws = Draws(digest("race", seed))
    bench = Bench(Rocket(), seed, stake=50)
    for pilot in PEOPLE[1 : draws.between(2, 4)]:
        bench.move(pilot, "join", fuel=draws.between(50, 100), payload=draws.between(10, 80))
    bench.move("ana", "start", fuel=draws.between(50, 100), payload=draws.between(10, 80))
    yield "a rocket result", partial(draw_flight, bench.view(), strangers(draws))


def pictures(seeds):
    """Each picture of some matches as (its kind, a function that draws it)."""
    for seed in seeds:
        for match in fight(seed, 2), fight(seed, 4), attempt(seed), duel(seed):
            yield from match
        for number in range(RACES):
            yield from race(f"{seed} {number}")


def _timed(work, *args):
    """In the thread's own CPU time, which other work on the machine disturbs the least."""
    start = time.thread_time()
    result = work(*args)
    return 1000 * (time.thread_time() - start), result


def _sample(draw):
    """Milliseconds to draw, to encode and to encode a blank, and the file's size."""
    encode, encodings = Palette.encode, []

    def timed_encode(palette, picture):
        took, png = _timed(encode, palette, picture)
        encodings.append((took, palette, picture.size))
        return png

    with patch.object(Palette, "encode", timed_encode):
        whole, png = _timed(draw)
    [(encoding, palette, size)] = encodings
    baseline, _ = _timed(palette.encode, palette.blank(size, palette.colours[0]))
    return whole - encoding, encoding, baseline, len(png)


def _row(kind, samples):
    *times, sizes = zip(*samples, strict=True)
    drawing, encoding, blank = map(fmean, times)
    return Row(
        f"{kind}, to PNG",
        f"{drawing:.1f} ms to draw and {encoding:.1f} ms to encode (means of {len(sizes)}), "
        f"at most {max(sizes) / 1000:.0f} KB",
        f"{blank:.1f} ms to encode a blank in the same palette",
        (drawing + encoding) / blank,
        "under 100 KB",
        max(sizes) < MOST_BYTES,
    )


def _warm_up():
    """Makes the backgrounds and sprites that a running bot has long since made."""
    for zoom, seat in product(ZOOMS, range(4)):
        washed(zoom, seat)
    for seat, facing, zoom in product(range(4), range(6), ZOOMS):
        for down, guns in product((False, True), ([], [colt()])):
            token(seat, CharacterSheet("F6", facing, down=down, guns=guns), max(zoom, SMALLEST_TOKEN_ZOOM))
    for weather in range(len(WEATHER)):
        _, draw = next(race(f"weather {weather}"))
        view, words = draw.args
        draw_flight(view | {"mission": view["mission"] | {"weather": weather}}, words)
    for _, draw in pictures(WARM_UP):
        draw()


def measure() -> list[Row]:
    _warm_up()
    samples, timed = defaultdict(list), list(pictures(TIMED))
    gc.collect()  # Or some picture would pay for the matches' garbage.
    for kind, draw in timed:
        samples[kind].append(_sample(draw))
    return [_row(kind, samples[kind]) for kind in sorted(samples)]


if __name__ == "__main__":
    rows = measure()
    print(*rows, sep="\n")
    sys.exit(any(row.met is False for row in rows))
