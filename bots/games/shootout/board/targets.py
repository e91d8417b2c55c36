"""The parts of the goal that can be tapped. They are the chat's buttons, laid over the goal."""

from collections.abc import Mapping, Sequence

from bots.api import Fields, Joined, Text, cmsg, msg
from bots.games.shootout import words
from bots.games.shootout.buttons import PLANS, SHOTS

PLACES = (
    (msg("top left"), msg("top centre"), msg("top right")),
    (msg("bottom left"), msg("bottom centre"), msg("bottom right")),
)
_PLACED_HIGH, _DRIVEN_HIGH, _PLACED_LOW, _DRIVEN_LOW, _TRICKS = SHOTS


def _style(label: Text, rows: Sequence[Mapping[str, Text]]) -> Fields:
    """One way to shoot or keep. A target's `spoken` name says in words where its arrow points."""
    targets = [
        {
            "preset": preset,
            "label": name,
            "spoken": Joined([name, PLACES[row][column]])
            if "-high-" in preset or "-low-" in preset
            else name,
        }
        for row, presets in enumerate(rows)
        for column, (preset, name) in enumerate(presets.items())
    ]
    return {"label": label, "targets": targets}


STYLES = {
    "kick": [
        _style(cmsg("a kind of shot", "Place"), [_PLACED_HIGH, _PLACED_LOW]),
        _style(cmsg("a kind of shot", "Drive"), [_DRIVEN_HIGH, _DRIVEN_LOW]),
        _style(cmsg("a kind of shot", "Trick"), [_TRICKS]),
    ],
    "keep": [_style("", PLANS)],
}
NAMES = {"kick": msg("Pick shot"), "keep": msg("Pick dive")}


def move_targets(move: str, *, is_done: bool) -> Fields:
    label = Joined(["✓", NAMES[move]], " ") if is_done else NAMES[move]
    return {"name": move, "label": label, "hint": words.HINTS[move], "styles": STYLES[move]}
