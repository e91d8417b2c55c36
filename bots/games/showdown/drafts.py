"""A plan being built: its steps, the cards that they get, and where it waits in between."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product, takewhile
from threading import Lock

from cachetools import LRUCache, cached

from bots.api import Call, Refusal, digest
from core.games.showdown import plans
from core.games.showdown.presets import presets
from core.games.showdown.preview import Preview, preview_plan
from core.games.showdown.sheets import Street
from core.games.showdown.views import FightView

# Sides that do the same thing, on cards whose other sides a plan may also want.
EQUIVALENT_SIDES = {"5f": ("5f", "6f"), "6f": ("5f", "6f"), "3f": ("3f", "4f"), "4f": ("3f", "4f")}
# The cheapest ways to finish a plan that a run, a sprint or a gun move has left wanting.
ENDINGS = (("1f:ahead",), ("2f:ahead",), ("1f:ahead", "2f:ahead"), ("7f",), ("3b:ahead",), ("4b",))
KEPT_SECONDS = 31 * 86400


@dataclass(frozen=True, slots=True)
class Draft:
    """A plan that is being built. A step is what one press adds: an entry, or Strength with its Throw."""

    street: Street
    seat: int
    steps: tuple[str, ...] = ()
    _previews: dict[plans.Plan, Preview] = field(default_factory=dict, init=False, repr=False, compare=False)

    def adding(self, *steps: str) -> "Draft":
        return Draft(self.street, self.seat, (*self.steps, *steps))

    @property
    def plan(self) -> str | None:
        """The draft as a plan, with card numbers that make it legal, if any do."""
        return next(
            (text for text in _numberings(self.steps) if plans.is_legal(text, self.street, self.seat)), None
        )

    @property
    def can_be_finished(self) -> bool:
        return any(self.adding(*ending).plan is not None for ending in ((), *ENDINGS))

    @property
    def fingerprint(self) -> str:
        """A short hash, by which Seal makes sure that it seals what its player was shown."""
        return digest(*self.steps)[:8]

    def refusal(self) -> Refusal | None:
        """Why it cannot be sealed as it stands."""
        faults = []
        for text in _numberings(self.steps):
            try:
                plans.check(text, self.street, self.seat)
            except Refusal as fault:
                faults.append(fault)
            else:
                return None
        return next((fault for fault in faults if fault.code != "card_reused"), faults[0])

    @property
    def actions(self) -> plans.Plan:
        return plans.parse(",".join(self.steps[: len(self.steps) - len(self.loose_moves)]))

    @property
    def loose_moves(self) -> list[plans.GunMove]:
        """The gun moves at its end, which still wait for their action."""
        last_first = takewhile(bool, map(plans.GunMove.read, reversed(self.steps)))
        return [move for move in last_first if move][::-1]

    @property
    def slots_free(self) -> int:
        return plans.budget(self.street.sheets[self.seat]) - sum(action.cost for action in self.actions)

    def preview(self, entries: int | None = None) -> Preview:
        """Of the whole, or of its first so many entries. A card asks for each several times."""
        plan = self.actions[:entries]
        if plan not in self._previews:
            self._previews[plan] = preview_plan(self.street, self.seat, plan)
        return self._previews[plan]


def fitting_presets(view: FightView, seat: int) -> Mapping[str, str]:
    """A seat's ready-made plans. They take many trials, so call this off the event loop."""
    return _presets(Street.from_view(view), seat, view["turn"] == view["maxTurns"])


@cached(LRUCache(256), key=lambda street, *rest: (repr(street), *rest), lock=Lock())
def _presets(street: Street, seat: int, is_last: bool) -> Mapping[str, str]:
    return presets(street, seat, is_last=is_last)


def steps_of(plan: str) -> tuple[str, ...]:
    """Split a plan into a draft's steps."""
    steps: list[str] = []
    for entry in plan.split(",") if plan else ():
        steps.append(
            f"{steps.pop()},{entry}"
            if steps and steps[-1].startswith("7b") and "6b" not in steps[-1]
            else entry
        )
    return tuple(steps)


async def load_steps(call: Call, view: FightView) -> tuple[str, ...]:
    return tuple((await call.recall(_name(view))).split())


async def save_steps(call: Call, view: FightView, steps: Sequence[str]) -> None:
    await call.remember(_name(view), " ".join(steps), KEPT_SECONDS)


def _name(view: FightView) -> str:
    return f"draft:{view['id']}:{view['turn']}"


def _numberings(steps: Sequence[str]) -> Iterator[str]:
    forms = [[side + step[2:] for side in EQUIVALENT_SIDES.get(step[:2], (step[:2],))] for step in steps]
    return (",".join(form) for form in product(*forms))
