"""What makes the first picture of a kick slow: the stadium from each camera, and the palette."""

from functools import partial

from bots.games.shootout.pictures.camera import SHORT, TALL
from bots.games.shootout.pictures.scene import waiting_scene
from core.games.shootout.config import Config

WARM_UPS = [partial(waiting_scene, camera, Config()) for camera in (TALL, SHORT)]
