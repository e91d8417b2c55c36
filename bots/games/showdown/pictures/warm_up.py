"""What makes the first picture of a fight slow: the street at each zoom, and the palette."""

from collections.abc import Callable
from functools import partial

from bots.games.showdown.pictures.camera import ZOOMS
from bots.games.showdown.pictures.encoding import palette
from bots.games.showdown.pictures.scenery import backdrop, washed

USUAL_SEATS = range(2)

WARM_UPS: list[Callable[[], object]] = [
    palette,
    *(partial(backdrop, zoom) for zoom in ZOOMS),
    *(partial(washed, zoom, seat) for zoom in ZOOMS for seat in USUAL_SEATS),
]
