"""The numbers of the rules, read from `data/`. Changing one takes a new rules version."""

import tomllib
from importlib.resources import files
from typing import Any


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


_CONSTANTS = _table("constants")
GAME: dict[str, int] = _CONSTANTS["game"]
SEALING: dict[str, Any] = _CONSTANTS["sealing"]
PLAN: dict[str, int] = _CONSTANTS["plan"]
CHARACTER: dict[str, int] = _CONSTANTS["character"]
LISTS: dict[str, int] = _CONSTANTS["lists"]
VP: dict[str, int] = _CONSTANTS["vp"]
HEARTS: dict[str, Any] = _CONSTANTS["hearts"]
CARDS = _table("cards")
DECK = _table("deck")
GUNS = _table("guns")
IMPACT = _table("impact")
MAP = _table("map")
