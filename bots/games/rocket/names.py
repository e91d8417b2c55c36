"""What the game, its loads, scorings, weathers and hazards are called."""

from bots.api import Joined, Sentence, Text, cmsg, msg, shape, short_name
from core.games.rocket.views import FlightView

TITLE = msg("Rocket")

PRESETS: dict[str, Sentence] = {"safe": msg("Safe"), "bold": msg("Bold"), "all_in": msg("All in")}

RISKS: dict[int, Sentence] = {
    1: cmsg("rocket's load", "Feather"),
    2: cmsg("rocket's load", "Light"),
    3: cmsg("rocket's load", "Steady"),
    4: cmsg("rocket's load", "Heavy"),
    5: cmsg("rocket's load", "Reckless"),
}
SCORINGS: dict[str, Sentence] = {
    "daring": cmsg("rocket's scoring", "Daring"),
    "classic": cmsg("rocket's scoring", "Classic"),
    "cargo": cmsg("rocket's scoring", "Cargo"),
}

WEATHER: tuple[Sentence, ...] = (
    msg("Clear"),
    msg("Cloudy"),
    msg("Rainy"),
    msg("Stormy"),
    msg("Thunder"),
    msg("Tornado"),
)

HAZARDS: dict[str, Sentence] = {
    "fuel_shortage": msg("Fuel shortage"),
    "engine_failure": msg("Engine failure"),
    "fuel_overload": msg("Fuel overload"),
    "payload_overload": msg("Payload overload"),
    "separation_failure": msg("Separation failure"),
    "asteroid_collision": msg("Asteroid collision"),
}


def pilot_name(flight: FlightView) -> Text:
    return Joined([shape(flight["seat"]), short_name(flight["addr"])], " ")
