"""The badges that one member has earned."""

from dataclasses import field

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from core.frozen import frozen, replace
from core.machines.machine import Context, Machine, Move, Step
from core.players.heirs import BEQUEATH, INHERIT, Bequeath, Heir, PerMember

BADGES = PerMember("badges")


class Earned(TypedDict):
    at: int
    result: str  # What earned it, so that its card can say so: a match's or a cup's id, or see below.


def daily_result(day: int) -> str:
    return f"day {day}"


def season_result(number: int) -> str:
    return f"season {number}"


class Award(TypedDict):
    badges: list[str]
    result: str


class BadgesView(TypedDict):
    badges: dict[str, Earned]


@frozen
class Badges:
    earned: dict[str, Earned] = field(default_factory=dict)
    is_closed: bool = False
    heir: Heir | None = None


class BadgesMachine(Machine[Badges]):
    name = BADGES.kind
    state_type = Badges
    reads_back_alike = True

    def apply(self, state: Badges | None, move: Move, context: Context) -> Step[Badges]:
        badges = state or Badges()
        if badges.is_closed:
            return Step(badges, sends=BADGES.to_heir(badges.heir, move.name, move.args))
        if move.name == BEQUEATH:
            heir = move.read(Bequeath)["heir"]
            left = BADGES.to_heir(heir, INHERIT, self.view(badges, None))
            return Step(Badges(is_closed=True, heir=heir), sends=left)
        if move.name == INHERIT:
            new = move.read(BadgesView)["badges"]
        else:
            award = move.read(Award)
            new = dict.fromkeys(award["badges"], Earned(at=context.now, result=award["result"]))
        return Step(replace(badges, earned=new | badges.earned))

    def view(self, state: Badges, viewer: str | None) -> BadgesView:
        return BadgesView(badges=state.earned)
