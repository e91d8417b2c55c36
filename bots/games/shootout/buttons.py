"""Buttons laid out like the goal, as the shooter sees it."""

from collections.abc import Mapping

from bots.api import Button, msg

SHOTS = [
    {
        "placed-high-left": msg("Place ↖"),
        "placed-high-centre": msg("Place ↑"),
        "placed-high-right": msg("Place ↗"),
    },
    {
        "driven-high-left": msg("Drive ↖"),
        "driven-high-centre": msg("Drive ↑"),
        "driven-high-right": msg("Drive ↗"),
    },
    {
        "placed-low-left": msg("Place ↙"),
        "placed-low-centre": msg("Place ↓"),
        "placed-low-right": msg("Place ↘"),
    },
    {
        "driven-low-left": msg("Drive ↙"),
        "driven-low-centre": msg("Drive ↓"),
        "driven-low-right": msg("Drive ↘"),
    },
    {"curler-left": msg("Curl ←"), "panenka": msg("Panenka"), "curler-right": msg("Curl →")},
]
PLANS = [
    {"dive-high-left": msg("Dive ↖"), "star": msg("Stand big"), "dive-high-right": msg("Dive ↗")},
    {"dive-low-left": msg("Dive ↙"), "read": msg("Read it"), "dive-low-right": msg("Dive ↘")},
]


def goal_buttons(move: str, options: Mapping[str, str | int]) -> list[list[Button]]:
    """The rows of ready-made shots for the move `kick`, or of plans for `keep`."""
    return [
        [
            Button(label, "shootout tap", {**options, "preset": name}, replaces=True)
            for name, label in row.items()
        ]
        for row in (SHOTS if move == "kick" else PLANS)
    ]
