"""Characters, guns and the ground. A turn changes copies of them, never the stored ones."""

from dataclasses import dataclass, field, replace

from core.api import View
from core.games.showdown.tables import CHARACTER, GUNS

READY: list[str] = GUNS["ready"]


@dataclass(slots=True)
class Gun:
    id: int
    type: str
    location: str
    cocked: bool
    shells: int
    jammed: bool
    exploded: bool

    @property
    def capacity(self) -> int:
        return int(GUNS["types"][self.type]["capacity"])

    def copy(self) -> "Gun":
        return Gun(self.id, self.type, self.location, self.cocked, self.shells, self.jammed, self.exploded)

    def view(self) -> View:
        return {
            "id": self.id,
            "type": self.type,
            "name": GUNS["types"][self.type]["name"],
            "location": self.location,
            "cocked": self.cocked,
            "shells": self.shells,
            "capacity": self.capacity,
            "jammed": self.jammed,
            "exploded": self.exploded,
        }

    @classmethod
    def seen_in(cls, view: View) -> "Gun":
        return cls(**{name: view[name] for name in GUNS["start"]})


@dataclass(frozen=True, slots=True)
class GroundGun:
    id: int
    hex: str
    gun: Gun

    def view(self) -> View:
        return {"id": self.id, "hex": self.hex, "guns": [self.gun.view()]}

    @classmethod
    def seen_in(cls, view: View) -> "GroundGun":
        return cls(view["id"], view["hex"], Gun.seen_in(view["guns"][0]))


@dataclass(frozen=True, slots=True)
class Blame:
    """What one attacker has done to a character."""

    endurance: int = 0
    serious: int = 0
    leg: int = 0


# A sheet's public fields, by their names in a view.
_SHOWN = {
    "hex": "hex",
    "facing": "facing",
    "down": "down",
    "delay": "delay",
    "status": "status",
    "aim": "aim",
    "aimAt": "aim_at",
    "aimHex": "aim_hex",
    "endurance": "endurance",
    "serious": "serious",
    "gunArm": "gun_arm",
    "otherArm": "other_arm",
    "leg": "leg",
}


@dataclass(slots=True)
class Sheet:
    hex: str
    facing: int
    down: bool = False
    delay: int = 0
    status: str = "alive"
    aim: int = 0
    aim_at: int = -1
    aim_hex: str = ""
    endurance: int = CHARACTER["endurance"]
    serious: int = 0
    gun_arm: int = 0
    other_arm: int = 0
    leg: int = 0
    guns: list[Gun] = field(default_factory=lambda: [Gun(**GUNS["start"])])
    ran_last_turn: bool = False
    turns_exhausted: int = 0
    blame: dict[int, Blame] = field(default_factory=dict)

    @property
    def is_alive(self) -> bool:
        return self.status == "alive"

    @property
    def ready_gun(self) -> Gun | None:
        return next((gun for gun in self.guns if gun.location in READY), None)

    @property
    def top_attacker(self) -> int | None:
        worst = max(sorted(self.blame), key=lambda seat: self.blame[seat].endurance, default=None)
        return worst if worst is not None and self.blame[worst].endurance else None

    def gun(self, gun_id: int) -> Gun | None:
        return next((gun for gun in self.guns if gun.id == gun_id), None)

    def gun_in(self, location: str) -> Gun | None:
        return next((gun for gun in self.guns if gun.location == location), None)

    def clear_aim(self) -> None:
        self.aim, self.aim_at, self.aim_hex = 0, -1, ""

    def add_blame(self, attacker: int, harm: str, points: int) -> None:
        before = self.blame.get(attacker, Blame())
        self.blame[attacker] = replace(before, **{harm: getattr(before, harm) + points})

    def givers(self, wound: str) -> list[int | None]:
        """Who gave each point of a `serious` or `leg` wound, lowest seat first."""
        known: list[int | None] = [
            seat for seat in sorted(self.blame) for _ in range(getattr(self.blame[seat], wound))
        ]
        return known + [None] * (int(getattr(self, wound)) - len(known))

    def copy(self) -> "Sheet":
        return replace(self, guns=[gun.copy() for gun in self.guns], blame=dict(self.blame))

    def view(self) -> View:
        return {shown: getattr(self, name) for shown, name in _SHOWN.items()} | {
            "guns": [gun.view() for gun in self.guns]
        }

    @classmethod
    def seen_in(cls, view: View) -> "Sheet":
        shown = {name: view[key] for key, name in _SHOWN.items()}
        return cls(
            **shown, guns=list(map(Gun.seen_in, view["guns"])), ran_last_turn=view.get("ranLastTurn", False)
        )


@dataclass(frozen=True, slots=True)
class Street:
    """Everything on the map between two turns."""

    sheets: tuple[Sheet, ...]
    ground: tuple[GroundGun, ...] = ()
    next_ground_id: int = 1

    @property
    def alive(self) -> list[int]:
        return [seat for seat, sheet in enumerate(self.sheets) if sheet.is_alive]

    def with_sheet(self, seat: int, sheet: Sheet) -> "Street":
        return replace(self, sheets=(*self.sheets[:seat], sheet, *self.sheets[seat + 1 :]))

    @classmethod
    def seen_in(cls, view: View) -> "Street":
        """As much of it as a game's view shows, which is enough to plan with."""
        ground = tuple(map(GroundGun.seen_in, view["ground"]))
        return cls(
            tuple(map(Sheet.seen_in, view["players"])), ground, max((gun.id for gun in ground), default=0) + 1
        )
