"""The house bot: it lists the plans worth a look and takes one of the most promising."""

from collections.abc import Iterator, Sequence

from core.api import Draws
from core.games.showdown import footwork, gunplay, plans
from core.games.showdown.footwork import Way
from core.games.showdown.gunplay import Entries
from core.games.showdown.prospects import Prospects
from core.games.showdown.sheets import Street

WAYS_PER_TIME = 2  # Footwork kept for each number of segments it takes. This bounds the work.
WHIM = 0.3  # Plans this close to the best, as a share of its worth, may be played instead.
WHIM_STEPS = 1000
CAUTION, LEADING_CAUTION = 1.0, 2.0
HURRY_TURNS = 10  # With fewer turns left, caution fades to half.
# A Turn keeps the aim, and any foot action makes the bot harder to hit all turn.
DODGES: tuple[Entries, ...] = ((), ("3b:ahead",), ("4b",))


def choose_plan(street: Street, seat: int, turns_left: int, points: Sequence[int], draws: Draws) -> str:
    """A legal, canonical plan. `turns_left` is 1 on the last turn, and `points` are the VP so far."""
    if seat not in street.alive or len(street.alive) < 2:
        return ""
    prospects = Prospects(street, seat, _caution(street, seat, turns_left, points), is_last=turns_left <= 1)
    texts = dict.fromkeys(gunplay.joined(street, seat, entries) for entries in _options(prospects))
    worths = {
        text: worth
        for text in texts
        if text is not None and (worth := prospects.of_plan(plans.parse(text))) is not None
    }
    best = max(worths.values())
    margin = WHIM * abs(best)
    close = [text for text, worth in worths.items() if worth >= best - margin]
    return max(close, key=lambda text: worths[text] + margin * draws.below(WHIM_STEPS) / WHIM_STEPS)


def _caution(street: Street, seat: int, turns_left: int, points: Sequence[int]) -> float:
    """A leader wins by staying alive. Anyone else must force the fight as time runs out."""
    if all(points[seat] > points[other] for other in street.alive if other != seat):
        return LEADING_CAUTION
    return CAUTION * (1 + min(1, turns_left / HURRY_TURNS)) / 2


def _options(prospects: Prospects) -> Iterator[Entries]:
    street, seat = prospects.street, prospects.seat
    budget, discard = plans.budget(street.sheets[seat]), gunplay.discarding(street.sheets[seat])
    threatened = prospects.is_threatened()
    yield ()
    for way in _promising_ways(prospects):
        for handling in _handlings(prospects, way):
            left = budget - way.time - gunplay.cost(handling)
            if left >= 0 or not handling:
                dodges = DODGES if threatened and left > 0 and not way.entries else DODGES[:1]
                yield from ((*discard, *way.entries, *handling, *dodge) for dodge in dodges)


def _promising_ways(prospects: Prospects) -> Iterator[Way]:
    by_time: dict[int, list[Way]] = {}
    for way in footwork.ways(prospects.street.sheets[prospects.seat]):
        by_time.setdefault(way.done, []).append(way)
    for ways in by_time.values():
        yield from sorted(ways, key=prospects.of_way, reverse=True)[:WAYS_PER_TIME]


def _handlings(prospects: Prospects, way: Way) -> Iterator[Entries]:
    """What the hands could do at the end of this footwork."""
    street, seat = prospects.street, prospects.seat
    sheet = street.sheets[seat]
    yield ()
    # A gun in both hands can be loaded at once, and is not dropped when an arm is hit.
    hand = gunplay.ONE_HAND if sheet.other_arm else gunplay.BOTH_HANDS
    usable = gunplay.is_usable(sheet.ready_gun)
    ready = gunplay.cocking(sheet) if usable else gunplay.drawing(street, seat, way.hex, hand)
    if ready is None:
        yield from gunplay.reloading(street, seat, way.hex)
        return
    yield ready
    for other, enemy in prospects.enemies.items():
        if way.faces(enemy) and way.sees(enemy):
            yield from ((*ready, *aim) for aim in gunplay.aims(other))
            for shot in gunplay.shots(other):
                yield (*ready, *shot)
                if not way.entries:
                    yield (*ready, *shot, gunplay.COCK)
