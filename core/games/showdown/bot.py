"""The house bot: it lists the plans worth a look and takes one of the most promising."""

from collections.abc import Iterator, Sequence

from core.api import Draws
from core.games.showdown import footwork, gunplay, plans
from core.games.showdown.evaluation import PlanEvaluator
from core.games.showdown.footwork import Route
from core.games.showdown.gunplay import Entries
from core.games.showdown.sheets import Street

ROUTES_PER_TIME = 2  # Footwork kept for each number of segments it takes. This bounds the work.
RANDOM_MARGIN = 0.3  # Plans this close to the best, as a share of its worth, may be played instead.
RANDOM_STEPS = 1000
CAUTION, LEADING_CAUTION, HEARTS_CAUTION = 1.0, 2.0, 0.5
HURRY_TURNS = 10  # With fewer turns left, caution fades to half.
# A Turn keeps the aim, and any foot action makes the bot harder to hit all turn.
DODGES: tuple[Entries, ...] = ((), ("3b:ahead",), ("4b",))


def choose_plan(street: Street, seat: int, turns_left: int, points: Sequence[int], draws: Draws) -> str:
    """A legal, canonical plan. `turns_left` is 1 on the last turn, and `points` are the VP so far."""
    if seat not in street.alive or len(street.alive) < 2:
        return ""
    evaluator = PlanEvaluator(
        street, seat, _caution(street, seat, turns_left, points), is_last=turns_left <= 1
    )
    texts = dict.fromkeys(gunplay.joined(street, seat, entries) for entries in _options(evaluator))
    worths = {
        text: worth
        for text in texts
        if text is not None and (worth := evaluator.plan_worth(plans.parse(text))) is not None
    }
    best = max(worths.values())
    margin = RANDOM_MARGIN * abs(best)
    close = [text for text, worth in worths.items() if worth >= best - margin]
    return max(close, key=lambda text: worths[text] + margin * draws.below(RANDOM_STEPS) / RANDOM_STEPS)


def _caution(street: Street, seat: int, turns_left: int, points: Sequence[int]) -> float:
    """How much the bot fears being shot.

    A leader wins by staying alive. Anyone else must force the fight as time runs out. With hearts, a
    hit does not spoil the shot that answers it, and sundown leaves nowhere to sit on a lead.
    """
    if street.is_hearts:
        return HEARTS_CAUTION
    if all(points[seat] > points[other] for other in street.alive if other != seat):
        return LEADING_CAUTION
    return CAUTION * (1 + min(1, turns_left / HURRY_TURNS)) / 2


def _options(evaluator: PlanEvaluator) -> Iterator[Entries]:
    street, seat = evaluator.street, evaluator.seat
    budget, discard = plans.budget(street.sheets[seat]), gunplay.discarding(street.sheets[seat])
    threatened = evaluator.is_threatened()
    yield ()
    for route in _promising_routes(evaluator):
        for gun_work in _gun_options(evaluator, route):
            left = budget - route.time - gunplay.cost(gun_work)
            if left >= 0 or not gun_work:
                dodges = DODGES if threatened and left > 0 and not route.entries else DODGES[:1]
                yield from ((*discard, *route.entries, *gun_work, *dodge) for dodge in dodges)


def _promising_routes(evaluator: PlanEvaluator) -> Iterator[Route]:
    by_time: dict[int, list[Route]] = {}
    street = evaluator.street
    for route in footwork.safest(footwork.routes(street.sheets[evaluator.seat]), street.safe_range):
        by_time.setdefault(route.done, []).append(route)
    for routes in by_time.values():
        yield from sorted(routes, key=evaluator.route_worth, reverse=True)[:ROUTES_PER_TIME]


def _gun_options(evaluator: PlanEvaluator, route: Route) -> Iterator[Entries]:
    """What the hands could do at the end of this footwork."""
    street, seat = evaluator.street, evaluator.seat
    sheet = street.sheets[seat]
    yield ()
    # A gun in both hands can be loaded at once, and is not dropped when an arm is hit.
    hand = gunplay.ONE_HAND if sheet.other_arm else gunplay.BOTH_HANDS
    usable = gunplay.is_usable(sheet.ready_gun)
    ready = gunplay.cocking(sheet) if usable else gunplay.drawing(street, seat, route.hex, hand)
    if ready is None:
        yield from gunplay.reloading(street, seat, route.hex)
        return
    yield ready
    for other, enemy in evaluator.enemies.items():
        if route.faces(enemy) and route.sees(enemy):
            yield from ((*ready, *aim) for aim in gunplay.aims(other))
            for shot in gunplay.shots(other):
                yield (*ready, *shot)
                if not route.entries:
                    yield (*ready, *shot, gunplay.COCK)
