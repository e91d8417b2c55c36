"""What the weathers and the hazards are called."""

from bots.text import Sentence, msg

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
