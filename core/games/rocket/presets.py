"""The best load at each level of risk."""

from functools import cache

from core.games.rocket.flight import MAX_LOAD, Load, Mission, Scoring

PRESETS = ("safe", "bold", "all_in")  # Crossing no danger line, one and both.


def presets(mission: Mission) -> dict[str, Load]:
    """The ready-made loads by name, safest first, without any that scores no more than a safer one."""
    return dict(_presets(mission.weather, mission.scoring))


@cache
def _presets(weather: int, scoring: Scoring) -> tuple[tuple[str, Load], ...]:
    mission = Mission(weather, altitude=1, reward=0, scoring=scoring)
    line = mission.danger_line
    # On either side of the line, more fuel only adds to the score.
    loads = [Load(fuel, payload) for fuel in (line - 1, MAX_LOAD) for payload in range(MAX_LOAD + 1)]
    found, to_beat = [], 0
    for crossed, name in enumerate(PRESETS):
        level = [load for load in loads if (load.fuel >= line) + (load.payload >= line) == crossed]
        best = max(level, key=lambda load: (mission.score(load), load.payload))
        if mission.score(best) > to_beat:
            found.append((name, best))
            to_beat = mission.score(best)
    return tuple(found)
