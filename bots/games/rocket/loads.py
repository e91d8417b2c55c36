"""The loads that a race offers, and how one is worded: by fuel and payload or, if daring, by risk."""

from bots.api import Bold, Joined, Percent, Text, msg
from bots.games.rocket.names import PRESETS, RISKS, WEATHER
from core.games.rocket import daring
from core.games.rocket.flight import Load, Mission
from core.games.rocket.presets import presets
from core.games.rocket.views import LoadView


def ready_made(mission: Mission) -> list[tuple[Text, dict[str, int]]]:
    """Each load on the card: its name, and the options that pick it."""
    if mission.is_daring:
        return [(name, {"risk": risk}) for risk, name in RISKS.items()]
    return [
        (PRESETS[name], {"fuel": load.fuel, "payload": load.payload})
        for name, load in presets(mission).items()
    ]


def ready_made_lines(mission: Mission) -> list[Text]:
    if mission.is_daring:
        return [
            msg(
                "{name}: {chance} to survive (payload {payload})",
                name=Bold(name),
                chance=chance_of(mission, risk),
                payload=daring.load_at(mission, risk).payload,
            )
            for risk, name in RISKS.items()
        ]
    return [
        msg(
            "{name}: {chance} to survive and score {score} (fuel {fuel}, payload {payload})",
            name=Bold(PRESETS[name]),
            fuel=load.fuel,
            payload=load.payload,
            chance=Percent(float(mission.survival(load))),
            score=mission.score(load),
        )
        for name, load in presets(mission).items()
    ]


def chance_of(mission: Mission, risk: int) -> Text:
    return Percent(daring.chance(mission.weather, risk) / 100)


def aim_line(mission: Mission) -> Text:
    if mission.is_daring:
        return msg("Loads are secret until launch. The heaviest rocket that survives wins.")
    return msg("Loads are secret until launch. The best score that survives wins.")


def mission_line(mission: Mission) -> Text:
    weather = WEATHER[mission.weather]
    if mission.is_daring:
        return msg("Daring race · {weather}", weather=weather)
    line = msg(
        "{weather} · altitude {altitude} · danger line {line}",
        weather=weather,
        altitude=mission.altitude,
        line=mission.danger_line,
    )
    return Joined([line, msg("payload counts twice")], " · ") if mission.scoring == "cargo" else line


def current_line(load: LoadView) -> Text:
    if "risk" in load:
        return msg("Your load now: {name}.", name=RISKS[load["risk"]])
    return msg("Your load now: fuel {fuel}, payload {payload}.", fuel=load["fuel"], payload=load["payload"])


def sealed_lines(mission: Mission, load: LoadView) -> list[Text]:
    if "risk" in load:
        return [
            msg("🔒 Sealed: {name}.", name=RISKS[load["risk"]]),
            msg("It survives {chance} of flights.", chance=Bold(chance_of(mission, load["risk"]))),
        ]
    fuel, payload = load["fuel"], load["payload"]
    sealed = msg("🔒 Sealed: fuel {fuel}, payload {payload}.", fuel=fuel, payload=payload)
    return [sealed, odds_line(mission, Load(fuel, payload))]


def odds_line(mission: Mission, load: Load) -> Text:
    needed = mission.fuel_needed(load)
    if load.fuel < needed:
        return msg(
            "⚠️ The fuel cannot last: this payload burns {needed}. It survives 0% and scores 0.", needed=needed
        )
    return msg(
        "It survives {chance} of flights, and then scores {score}.",
        chance=Bold(Percent(float(mission.survival(load)))),
        score=Bold(mission.score(load)),
    )
