"""Characters, guns and the ground. A turn changes copies of them, never the stored ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NotRequired

from typing_extensions import ReadOnly, TypedDict

from core.games.showdown.rule_data import CHARACTER, GUNS, HEARTS

READY: list[str] = GUNS["ready"]


class GunView(TypedDict):
    id: int
    type: str
    name: str
    location: str
    cocked: bool
    shells: int
    capacity: int
    jammed: bool
    exploded: bool


class GroundView(TypedDict):
    id: int
    hex: str
    guns: list[GunView]  # Always one.


class SheetView(TypedDict):
    hex: str
    facing: int
    down: bool
    delay: int
    status: str
    aim: int
    aimAt: int
    aimHex: str
    endurance: int
    serious: int
    gunArm: int
    otherArm: int
    leg: int
    guns: list[GunView]
    hearts: NotRequired[int]  # These two only in Hearts.
    hits: NotRequired[int]


class CurrentSheetView(SheetView):
    """A character as a match's view shows it, which is more than a turn's record does."""

    ranLastTurn: bool


class StreetView(TypedDict):
    """The part of a match's view that a `Street` is read from."""

    players: ReadOnly[Sequence[CurrentSheetView]]
    ground: list[GroundView]
    safeRange: NotRequired[int]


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

    def view(self) -> GunView:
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
    def from_view(cls, view: GunView) -> "Gun":
        return cls(
            view["id"],
            view["type"],
            view["location"],
            view["cocked"],
            view["shells"],
            view["jammed"],
            view["exploded"],
        )


@dataclass(frozen=True, slots=True)
class GroundGun:
    """A gun that lies in a hex, under the `id` by which a plan can pick it up."""

    id: int
    hex: str
    gun: Gun

    def view(self) -> GroundView:
        return {"id": self.id, "hex": self.hex, "guns": [self.gun.view()]}

    @classmethod
    def from_view(cls, view: GroundView) -> "GroundGun":
        return cls(view["id"], view["hex"], Gun.from_view(view["guns"][0]))


@dataclass(frozen=True, slots=True)
class Blame:
    """What one attacker has done to a character."""

    endurance: int = 0
    serious: int = 0
    leg: int = 0


@dataclass(slots=True)
class CharacterSheet:
    """One gunfighter: where it is, its aim, its guns, and its wounds or else its hearts."""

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
    hearts: int | None = None  # None in Classic.
    hits: int = 0  # Those that it has dealt, which only Hearts counts.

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

    def wounded_by(self, wound: str) -> list[int | None]:
        """Who gave each point of a `serious` or `leg` wound, lowest seat first."""
        known: list[int | None] = [
            seat for seat in sorted(self.blame) for _ in range(getattr(self.blame[seat], wound))
        ]
        return known + [None] * (int(getattr(self, wound)) - len(known))

    def copy(self) -> "CharacterSheet":
        return replace(self, guns=[gun.copy() for gun in self.guns], blame=dict(self.blame))

    def view(self) -> SheetView:
        view: SheetView = {
            "hex": self.hex,
            "facing": self.facing,
            "down": self.down,
            "delay": self.delay,
            "status": self.status,
            "aim": self.aim,
            "aimAt": self.aim_at,
            "aimHex": self.aim_hex,
            "endurance": self.endurance,
            "serious": self.serious,
            "gunArm": self.gun_arm,
            "otherArm": self.other_arm,
            "leg": self.leg,
            "guns": [gun.view() for gun in self.guns],
        }
        if self.hearts is not None:
            view["hearts"], view["hits"] = self.hearts, self.hits
        return view

    @classmethod
    def from_view(cls, view: SheetView, *, ran_last_turn: bool = False) -> "CharacterSheet":
        return cls(
            hex=view["hex"],
            facing=view["facing"],
            down=view["down"],
            delay=view["delay"],
            status=view["status"],
            aim=view["aim"],
            aim_at=view["aimAt"],
            aim_hex=view["aimHex"],
            endurance=view["endurance"],
            serious=view["serious"],
            gun_arm=view["gunArm"],
            other_arm=view["otherArm"],
            leg=view["leg"],
            guns=list(map(Gun.from_view, view["guns"])),
            ran_last_turn=ran_last_turn,
            hearts=view.get("hearts"),
            hits=view.get("hits", 0),
        )


@dataclass(frozen=True, slots=True)
class Street:
    """Everything on the map between two turns."""

    sheets: tuple[CharacterSheet, ...]
    ground: tuple[GroundGun, ...] = ()
    next_ground_id: int = 1
    safe_range: int | None = None  # In Hearts, how far from the middle the coming turn may safely end.

    @property
    def is_hearts(self) -> bool:
        return self.sheets[0].hearts is not None

    @property
    def bonus(self) -> int:
        """What is added to every attack's edge for a hit, though not for a bullseye."""
        return int(HEARTS["edge_bonus"]) if self.is_hearts else 0

    @property
    def alive(self) -> list[int]:
        return [seat for seat, sheet in enumerate(self.sheets) if sheet.is_alive]

    def enemies_of(self, seat: int) -> list[int]:
        """The other living seats, counting on from this one, so that a tie between them favours no seat."""
        others = (other for other in self.alive if other != seat)
        return sorted(others, key=lambda other: (other - seat) % len(self.sheets))

    def with_sheet(self, seat: int, sheet: CharacterSheet) -> "Street":
        return replace(self, sheets=(*self.sheets[:seat], sheet, *self.sheets[seat + 1 :]))

    @classmethod
    def from_view(cls, view: StreetView) -> "Street":
        """As much of it as a game's view shows, which is enough to plan with."""
        sheets = (
            CharacterSheet.from_view(each, ran_last_turn=each["ranLastTurn"]) for each in view["players"]
        )
        return replace(cls.of(sheets, view["ground"]), safe_range=view.get("safeRange"))

    @classmethod
    def of(cls, sheets: Iterable[CharacterSheet], ground: Iterable[GroundView]) -> "Street":
        """These characters, with the guns that a view or a record shows on the ground."""
        guns = tuple(map(GroundGun.from_view, ground))
        return cls(tuple(sheets), guns, max((gun.id for gun in guns), default=0) + 1)
