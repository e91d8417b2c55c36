"""The shots and keeper's plans that fit on buttons. Left and right are always the shooter's."""

from core.games.shootout.config import Config
from core.games.shootout.kick import FULL, Plan, Shot

_RIGHT = {
    "driven-low": Shot(2000, 150, 0, 0, 900),
    "driven-high": Shot(2000, 1350, 0, 0, 870),
    "placed-low": Shot(2200, 250, 0, 0, 650),
    "placed-high": Shot(2250, 1600, 0, 0, 600),
    "curler": Shot(400, 400, -300, 0, 500),
}
SHOTS = {
    **{
        f"{name}-left": shot._replace(aim_x=-shot.aim_x, contact_x=-shot.contact_x)
        for name, shot in _RIGHT.items()
    },
    **{f"{name}-centre": shot._replace(aim_x=0) for name, shot in _RIGHT.items() if name != "curler"},
    **{f"{name}-right": shot for name, shot in _RIGHT.items()},
    "panenka": Shot(0, 1300, 0, -100, 400),
}
PLANS = {
    "dive-low-left": Plan(FULL, FULL, 8000, 0),
    "dive-low-right": Plan(0, FULL, 8000, 0),
    "dive-high-left": Plan(FULL, FULL, 47000, 26214),
    "dive-high-right": Plan(0, FULL, 47000, 26214),
    "read": Plan(32768, 11796, 32768, 0),
    "star": Plan(32768, 0, 32768, FULL),
}


def preset_shot(name: str, config: Config) -> Shot:
    """A ready-made shot, with its aim scaled to the goal's width."""
    shot = SHOTS[name]
    aim = abs(shot.aim_x) * config.goal_width // Config().goal_width
    return shot._replace(aim_x=aim if shot.aim_x >= 0 else -aim)
