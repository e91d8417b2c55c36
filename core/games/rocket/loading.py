"""Checking a pilot's load, and writing it as the choice that the table seals."""

from core.api import Refusal, Seating, whole_number
from core.games.rocket import daring
from core.games.rocket.flight import MAX_LOAD, Load, Mission
from core.games.rocket.moves import LoadMove


def has_load(args: LoadMove) -> bool:
    return not {"fuel", "payload", "risk", "risks"}.isdisjoint(args)


def written(mission: Mission, args: LoadMove) -> str:
    """A load as it is sealed: `fuel,payload` or, in a daring race, a risk for each number of pilots."""
    return ",".join(map(str, _risks(args) if mission.is_daring else _fuel_and_payload(args)))


def sealed_loads(mission: Mission, seating: Seating) -> dict[int, Load]:
    """Each seat's load, if the race were to launch now."""
    choices = {seat: list(map(int, sealed.choice.split(","))) for seat, sealed in seating.sealed.items()}
    if not mission.is_daring:
        return {seat: Load(*choice) for seat, choice in choices.items()}
    field = daring.FIELDS.index(max(len(seating.seats), daring.FIELDS[0]))
    return {seat: daring.load_at(mission, risks[field]) for seat, risks in choices.items()}


def _fuel_and_payload(args: LoadMove) -> list[int]:
    """A part that is out of range is refused before one that is missing."""
    if "risk" in args:
        raise Refusal("bad_option", "not_daring")
    parts: dict[str, int] = {"fuel": args.get("fuel", 0), "payload": args.get("payload", 0)}
    checked = [whole_number(name, value, 0, MAX_LOAD) for name, value in parts.items()]
    if "fuel" not in args or "payload" not in args:
        raise Refusal("load_needed")
    return checked


def _risks(args: LoadMove) -> list[int]:
    if "fuel" in args or "payload" in args:
        raise Refusal("bad_option", "daring")
    risks = [args["risk"]] * len(daring.FIELDS) if "risk" in args else args.get("risks", [])
    if len(risks) != len(daring.FIELDS):
        raise Refusal("load_needed")
    return [whole_number("risk", risk, daring.RISKS[0], daring.RISKS[-1]) for risk in risks]
