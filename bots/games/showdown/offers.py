"""The actions that the builder offers next, and what each is called."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bots.api import Joined, Text, known_as, msg, shape
from bots.games.showdown.drafts import Draft
from bots.games.showdown.names import ARROWS
from core.games.showdown import board, plans
from core.games.showdown.plans import Action, GunMove
from core.games.showdown.preview import PreviewedAction
from core.games.showdown.records import BLANK_ENTRY
from core.games.showdown.rule_data import CARDS
from core.games.showdown.sheets import CharacterSheet
from core.games.showdown.views import FightView

MENUS = {
    "move": msg("Move…"),
    "turn": msg("Turn…"),
    "fire": msg("Fire…"),
    "gun": msg("Gun…"),
    "throw": msg("Throw…"),
}
TIMED_MENU, TIMED_LABEL = "timed", msg("Fire in slot…")
# Steps that end in a target.
AIMED = {
    "fire": ("5f:aim:", "5f:shoot:", "7f:shoot:"),
    "throw": ("6b:throw:", "7b:damage,6b:throw:", "7b:wield,6b:throw:"),
}
SOME_HEX = "F6"
DRAW_GUN = msg("Draw gun")


@dataclass(frozen=True, slots=True)
class Naming:
    """What labels call a seat, and the drawing of a gun."""

    seat: Callable[[int], Text]
    draw: Text
    regrip: Text | None  # For a gun that is out already.


BOTH_HANDS = msg("Hold gun in both hands")
BY_SHAPE = Naming(shape, DRAW_GUN, BOTH_HANDS)
# As console scripts may still press them.
FORMER = Naming(lambda seat: f"{shape(seat)}{seat}", msg("Draw"), None)


def by_name(view: FightView, longest: int) -> Naming:
    return Naming(lambda seat: known_as(view["players"][seat], longest), DRAW_GUN, BOTH_HANDS)


@dataclass(frozen=True, slots=True)
class Offer:
    """A step that the builder can add, as a button.

    Its `label` is worded with any `Naming`. One that `asks_hex` still lacks its target. One that `fails` is
    legal, but of no use.
    """

    step: str
    label: Callable[[Naming], Text]
    fails: bool = False
    asks_hex: bool = False

    def worded(self, naming: Naming) -> Text:
        return Joined(["⚠", self.label(naming)], " ") if self.fails else self.label(naming)


def menu(draft: Draft, name: str) -> list[Offer]:
    """Every legal, affordable action of one kind, those that would work first."""
    before = draft.preview().sheet
    if not before.is_alive and draft.plan is not None:  # Nothing that follows a flight is played.
        return []
    offers = [
        offer_of(draft, step, before)
        for step in _steps(draft, name, before)
        if draft.adding(step).can_be_finished
    ]
    for step in AIMED.get(name, ()):
        if draft.adding(step + SOME_HEX).can_be_finished:
            action = plans.merged(plans.parse(step + SOME_HEX))[0]
            offers.append(Offer(step, partial(_at_some_hex, action), asks_hex=True))
    return sorted(offers, key=lambda offer: offer.fails)


def likeliest(draft: Draft) -> list[Offer]:
    """The gun work that would do some good now, so that the usual plan needs no menu."""
    sheet = draft.preview().sheet
    gun, wanted = sheet.ready_gun, []
    if not sheet.is_alive:
        return []
    if gun is None:
        wanted += [step for step in _draws(draft) if step.endswith(":0")]
    elif gun.jammed or not gun.shells:
        wanted += ["8f", f"9f:{gun.id}:2"] if gun.location != "both_hands" else ["8f"]
    elif not gun.cocked:
        wanted.append("5f:cock")
    for other in _enemies(draft, sheet):
        steady = f"5f:shoot:@{other}"
        wanted += [
            f"5f:aim:@{other}",
            steady if draft.adding(steady).can_be_finished else f"7f:shoot:@{other}",
        ]
    offers = [offer_of(draft, step, sheet) for step in wanted if draft.adding(step).can_be_finished]
    return [offer for offer in offers if not offer.fails]


def describe(previewed: PreviewedAction, before: CharacterSheet, naming: Naming) -> Text:
    """An action in plain words. `before` is its character just before it."""
    action = previewed.action
    arrow = ARROWS[board.turned(before.facing, action.option if action.option in board.RELATIVE else "ahead")]
    if action.target is not None:
        label = _aimed(
            action, naming.seat(action.target) if isinstance(action.target, int) else action.target
        )
        return (
            label
            if previewed.percent is None
            else msg("{attack} {percent}%", attack=label, percent=previewed.percent)
        )
    if action.code == "draw_and_cock":
        return _draw(action, before, naming)
    if action.option == "nothing":
        return msg("Wait {slots}", slots=action.cost)
    labels = {
        "advance": msg("Crawl {arrow}", arrow=arrow) if before.down else msg("Walk {arrow}", arrow=arrow),
        "run": msg("Run {arrow}", arrow=arrow),
        "sprint": msg("Sprint {arrow}", arrow=arrow),
        "back_up": msg("Back up {arrow}", arrow=arrow),
        "turn": msg("Face {arrow}", arrow=arrow),
        "spin_around": msg("Spin to {arrow}", arrow=arrow),
        "get_up_down": msg("Get up") if before.down else msg("Get down"),
        "leap_drop": msg("Leap up") if before.down else msg("Dive down"),
        "load": msg("Load a shell"),
    }
    label = labels.get(action.code) or (msg("Cock") if action.option == "cock" else msg("Uncock"))
    return msg("{move} off the map", move=label) if previewed.event["kind"] == "run_away" else label


def describe_gun_move(move: GunMove) -> Text:
    return msg("Drop gun {id}", id=move.gun_id) if move.drops else msg("Gun {id} to one hand", id=move.gun_id)


def offer_of(draft: Draft, step: str, before: CharacterSheet) -> Offer:
    """A legal step as an offer. `before` is the character at the draft's end."""
    if move := GunMove.read(step):
        gun = before.gun(move.gun_id)
        works = gun is not None and (
            gun.location != "holstered" if move.drops else gun.location == "both_hands"
        )
        label = describe_gun_move(move)
        return Offer(step, lambda naming: label, not works or move in draft.loose_moves)
    played = draft.adding(step).preview()
    unplayed = PreviewedAction(plans.merged(plans.parse(step))[-1], BLANK_ENTRY, None)
    previewed = played.actions[-1] if before.is_alive else unplayed
    return Offer(
        step, partial(describe, previewed, before), bool(previewed.fails) or not played.sheet.is_alive
    )


def _at_some_hex(action: Action, naming: Naming) -> Text:
    return _aimed(action, msg("a hex…"))


def _steps(draft: Draft, name: str, sheet: CharacterSheet) -> Iterator[str]:
    forward, backward = CARDS["forward"], CARDS["backward"]
    if name == "move":
        yield from (
            f"{side}:{way}"
            for side, ways in (("1f", forward), ("2f", forward), ("1b", backward))
            for way in ways
        )
        yield from ("3f", "4b", "5b")
    elif name == "turn":
        yield from (f"{side}:{way}" for side, ways in (("3b", forward), ("2b", backward)) for way in ways)
    elif name == "gun":
        yield from (*_draws(draft), "5f:cock", "5f:uncock", "8f")
        carried = sorted({gun.id for gun in (*draft.street.sheets[draft.seat].guns, *sheet.guns)})
        yield from (f"h{gun}:{place}" for gun in carried for place in "0g")
        yield from ("7f", "6b", "7b:damage,6b")
    else:
        others = [seat for seat in range(len(draft.street.sheets)) if seat != draft.seat]
        yield from (f"{step}@{other}" for other in others for step in AIMED[name])


def _draws(draft: Draft) -> list[str]:
    guns = [
        *(gun.id for gun in draft.street.sheets[draft.seat].guns),
        *(f"g{lying.id}" for lying in draft.street.ground),
    ]
    return [f"9f:{gun}:{hand}" for gun in guns for hand in "02"]


def _enemies(draft: Draft, sheet: CharacterSheet) -> list[int]:
    others = [seat for seat in draft.street.alive if seat != draft.seat]
    return sorted(
        others,
        key=lambda seat: (seat != sheet.aim_at, board.distance(sheet.hex, draft.street.sheets[seat].hex)),
    )


def _aimed(action: Action, target: Text) -> Text:
    if action.option == "aim":
        return msg("Aim at {target}", target=target)
    if action.option == "shoot":
        return (
            msg("Snap at {target}", target=target)
            if action.side == "7f"
            else msg("Shoot {target}", target=target)
        )
    throws = {
        "damage": msg("Throw hard at {target}", target=target),
        "wield": msg("Throw far at {target}", target=target),
    }
    return throws.get(action.strength, msg("Throw at {target}", target=target))


def _draw(action: Action, before: CharacterSheet, naming: Naming) -> Text:
    gun = action.gun_id
    is_out = not action.from_ground and len(before.guns) == 1 and before.ready_gun is not None
    if is_out and action.option == "both_hands" and naming.regrip:
        return naming.regrip
    if action.from_ground:
        label: Text = msg("Pick up gun {id}", id=gun)
    else:
        label = msg("Draw gun {id}", id=gun) if len(before.guns) > 1 else naming.draw
    return msg("{draw}, both hands", draw=label) if action.option == "both_hands" else label
