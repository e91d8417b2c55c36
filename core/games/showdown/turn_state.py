"""A turn being played: the characters as they change, the cards drawn and the events so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

from core.games.showdown import board
from core.games.showdown.plans import Action, Plan, Target, merged, plays_foot, plays_run
from core.games.showdown.records import Destination, EntryDetails, LogEntry, Source
from core.games.showdown.sheets import GroundGun, Gun, Street


@dataclass(frozen=True, slots=True)
class Hit:
    """An attack that struck, and takes effect when its segment closes."""

    victim: int
    attacker: int
    weapon: str
    location: str
    strong: bool = False


class TurnState:
    """The working copy of the street that one turn's actions change."""

    def __init__(self, street: Street, plans: Sequence[Plan], deck: Iterator[int]) -> None:
        self.sheets = [sheet.copy() for sheet in street.sheets]
        self.ground = list(street.ground)
        self.next_ground_id = street.next_ground_id
        self.is_hearts, self.bonus, self.safe_range = street.is_hearts, street.bonus, street.safe_range
        self.queues = [merged(plan) for plan in plans]
        self.played_foot = list(map(plays_foot, plans))
        self.played_run = list(map(plays_run, plans))
        self.spent = [0] * len(plans)
        self.gained = [0] * len(plans)  # Delay that does not count until the segment closes.
        self.fallen: set[int] = set()
        self.moved: set[int] = set()
        self.hits: list[Hit] = []
        self.killers: dict[int, list[int]] = {}
        self.seg = self.step = 0
        self.cards: list[int] = []
        self.events: list[LogEntry] = []
        self._deck = deck

    @property
    def alive(self) -> list[int]:
        return [seat for seat, sheet in enumerate(self.sheets) if sheet.is_alive]

    def street(self) -> Street:
        return Street(tuple(self.sheets), tuple(self.ground), self.next_ground_id, self.safe_range)

    def draw(self) -> int:
        """Draw the next card of the result deck."""
        self.cards.append(next(self._deck))
        return self.cards[-1]

    def log(
        self, seat: int, kind: str, gun: Gun | None = None, origin: str = "", **details: Unpack[EntryDetails]
    ) -> None:
        """Add an entry to the turn's log. `origin` is its `from`."""
        source: Source = {"gun": gun.type, "gunId": gun.id} if gun else {}
        if origin:
            source["from"] = origin
        self.events.append({"seg": self.seg, "step": self.step, "p": seat, "kind": kind, **details, **source})

    def cancel(self, seat: int, action: Action, reason: str, **where: Unpack[Destination]) -> None:
        """Log that an action came to nothing."""
        self.log(seat, "cancel", action=action.code, reason=reason, **where)

    def hex_of(self, target: Target) -> str:
        return self.sheets[target].hex if isinstance(target, int) else target

    def blocker(self, seat: int, target: Target) -> str | None:
        looker, down = self.sheets[seat], isinstance(target, int) and self.sheets[target].down
        return board.blocker(looker.hex, self.hex_of(target), origin_down=looker.down, target_down=down)

    def covers(self, seat: int, target: Target) -> bool:
        return board.in_aim_zone(self.sheets[seat].hex, self.sheets[seat].facing, self.hex_of(target))

    def lose_aim(self, seat: int, reason: str, **where: Unpack[Destination]) -> None:
        if self.sheets[seat].aim:
            self.log(seat, "lose_aim", reason=reason, **where)
        self.sheets[seat].clear_aim()

    def go_off(self, seat: int, gun: Gun) -> None:
        """Fire a gun by accident, if it is cocked. It hits nobody."""
        if gun.cocked:
            gun.cocked, gun.shells = False, max(0, gun.shells - 1)
            self.log(seat, "wild_shot", gun, origin=gun.location)

    def land(self, seat: int, gun: Gun, where: str, reason: str = "") -> None:
        """Put one of a character's guns on the ground."""
        self.log(seat, "drop_gun", gun, origin=gun.location, to=where, n=self.next_ground_id, reason=reason)
        self.sheets[seat].guns.remove(gun)
        gun.location = "holstered"
        self.ground.append(GroundGun(self.next_ground_id, where, gun))
        self.next_ground_id += 1

    def collapse(self, seat: int, status: str) -> None:
        """Put a character out of the fight. Its guns fall as they are."""
        sheet = self.sheets[seat]
        sheet.status, sheet.down = status, True
        sheet.clear_aim()
        for gun in sorted(sheet.guns, key=lambda each: each.id):
            self.land(seat, gun, sheet.hex)
