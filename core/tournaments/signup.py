"""A tournament before play: checking in, seeding and starting."""

from collections.abc import Sequence

from core.frozen import replace
from core.machines.refusals import Refusal
from core.players.ratings import Rating
from core.tournaments import ending, leagues, series
from core.tournaments.cup import BY_CHAT, Cup, Entrant
from core.tournaments.events import EntrantsPinged, LeftOut, Started, Told
from core.tournaments.update import SEEDING_ROUND, CupUpdate

REMINDER_SECONDS = 3600
FAIR_CHECKIN_SECONDS = 300
MENTIONS_PER_MESSAGE = 32


def leave(update: CupUpdate, index: int) -> None:
    entrants = update.cup.entrants
    update.pay(entrants[index].payer, update.cup.terms.fee, "refund")
    update.change(entrants=(*entrants[:index], *entrants[index + 1 :]))


def check_in(update: CupUpdate, index: int, ratings: dict[str, int]) -> None:
    cup = update.cup
    if cup.phase != "checkin":
        if not (cup.terms.checkin and cup.terms.start):
            raise Refusal("wrong_phase", "no_checkin")
        raise Refusal("too_early", "checkin", at=cup.terms.start - cup.terms.checkin)
    update.set_entrant(index, replace(cup.entrants[index], checked_in=True, ratings=ratings))


def ping_entrants(update: CupUpdate, name: str) -> None:
    """Announce the event `name` to every entrant, in as many messages as their mentions need."""
    players = [entrant.player for entrant in update.cup.entrants]
    for first in range(0, max(update.cup.has_first_rules, len(players)), MENTIONS_PER_MESSAGE):
        update.announce(name, EntrantsPinged(entrants=players[first : first + MENTIONS_PER_MESSAGE]))


def starters_of(cup: Cup, now: int) -> list[Entrant]:
    """Who would play if it started now."""
    counts = _checkin_counts(cup, now)
    return [each for each in cup.entrants if each.checked_in or not counts][: cup.terms.size]


def _checkin_counts(cup: Cup, now: int) -> bool:
    """Whether check-in was open for a fair time, whatever cut it short."""
    fair = min(cup.terms.checkin // 2, FAIR_CHECKIN_SECONDS)
    return cup.phase == "checkin" and now - cup.checkin_from >= fair


def start(update: CupUpdate) -> None:
    """Seed the starters and refund the rest. With too few, cancel."""
    cup = update.cup
    if cup.terms.repeat and not cup.entrants and not cup.has_first_rules:
        _call_off_unentered(update)
        return
    starters = starters_of(cup, update.now)
    series.open_next_edition(update)
    if len(starters) < 2:
        ending.cancel(update, "too_few")
        return
    playing = {each.player for each in starters}
    left_out = [each for each in cup.entrants if each.player not in playing]
    for entrant in left_out:
        update.pay(entrant.payer, cup.terms.fee, "refund")
    seeded = update.draws(SEEDING_ROUND, *(each.player for each in starters)).shuffled(starters)
    seeded.sort(key=lambda entrant: -entrant.ratings.get(cup.terms.game, Rating().shown))
    update.change(entrants=tuple(_with_set_seeds(seeded)), phase="running", has_started=True)
    update.publish_secrets(SEEDING_ROUND + 1)
    update.announce("started", Started(entrants=len(starters), refunded=len(left_out)))
    if not cup.has_first_rules:
        _tell_left_out(update, left_out, missed_checkin=_checkin_counts(cup, update.now))
        _set_going(update)


def _with_set_seeds(seeded: Sequence[Entrant]) -> list[Entrant]:
    order = [each for each in seeded if each.set_seed is None]
    for entrant in sorted(seeded, key=lambda each: each.set_seed or 0):
        if entrant.set_seed is not None:
            order.insert(entrant.set_seed - 1, entrant)
    return order


def _set_going(update: CupUpdate) -> None:
    """Fix what must not change when others join later."""
    cup, terms = update.cup, update.cup.terms
    if terms.format == "swiss":
        terms = replace(terms, rounds=terms.rounds or leagues.default_rounds(len(cup.entrants)))
    update.change(terms=terms, began_at=update.now)
    if terms.teams not in ((), BY_CHAT):  # There and back again, so that the sides are about as strong.
        deal = [*terms.teams, *reversed(terms.teams)]
        entrants = (replace(each, side=deal[seed % len(deal)]) for seed, each in enumerate(cup.entrants))
        update.change(entrants=tuple(entrants))


def _tell_left_out(update: CupUpdate, left_out: Sequence[Entrant], *, missed_checkin: bool) -> None:
    for why in ("checkin", "full"):
        players = [
            each.player for each in left_out if (missed_checkin and not each.checked_in) == (why == "checkin")
        ]
        for first in range(0, len(players), MENTIONS_PER_MESSAGE):
            update.announce(
                "left_out", LeftOut(entrants=players[first : first + MENTIONS_PER_MESSAGE], why=why)
            )


def _call_off_unentered(update: CupUpdate) -> None:
    empty = update.cup.empty_before + 1
    if empty < series.EMPTY_BEFORE_REST:
        series.open_next_edition(update, empty)
        ending.cancel(update, "unentered", quietly=True)
    else:
        ending.cancel(update, series.RESTING, quietly=True)
        update.announce("series_rests", Told(player=update.cup.organiser))
