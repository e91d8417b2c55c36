"""Asks a tournament's format about it: what is played next, what follows from what, and who leads."""

from core.tournaments import arena_scores, brackets, formats, leagues, tie_breaks
from core.tournaments.cup import Cup
from core.tournaments.fixtures import Fixture, Standing


def next_fixtures(cup: Cup, now: int) -> list[Fixture]:
    terms = cup.terms
    if has_calendar(cup):  # A round opens on time, even for someone whose last table is not over.
        coming = still_to_come(cup)
        is_decided = len(cup.entrants) - len(cup.gone) < 2
        return [each for each in coming if is_decided or cup.round_opens(each.round) <= now]
    return formats.next_fixtures(
        terms.format,
        len(cup.entrants),
        cup.fixtures,
        cup.gone,
        terms.rounds,
        third=terms.third,
        first_rules=cup.has_first_rules,
    )


def has_calendar(cup: Cup) -> bool:
    """Whether every fixture and its date are known from the start."""
    return cup.terms.format == "roundrobin" and cup.terms.every > 0


def still_to_come(cup: Cup) -> list[Fixture]:
    """The fixtures on its calendar that are not yet drawn."""
    return leagues.still_to_come(len(cup.entrants), cup.fixtures, cup.gone) if has_calendar(cup) else []


def next_round_at(cup: Cup) -> int | None:
    """The earliest that a running league's next round may open, if it is paced and has another."""
    if has_calendar(cup):
        return min((cup.round_opens(each.round) for each in still_to_come(cup)), default=None)
    has_more = cup.latest_round < (cup.terms.rounds or 0) and len(cup.entrants) - len(cup.gone) > 1
    return cup.round_opens(cup.latest_round + 1) if cup.terms.every and has_more else None


def dependents(cup: Cup, key: str) -> set[str]:
    terms = cup.terms
    return set(formats.dependents(terms.format, len(cup.entrants), cup.fixtures, key, third=terms.third))


def shape(cup: Cup) -> brackets.Shape:
    return brackets.Shape(len(cup.entrants), cup.terms.format == "double", cup.terms.third)


def standings(cup: Cup) -> list[Standing]:
    if cup.is_arena:
        return arena_scores.standings(cup)
    return formats.standings(
        cup.terms.format, len(cup.entrants), cup.fixtures, cup.gone, first_rules=cup.has_first_rules
    )


def struck(cup: Cup) -> set[int]:
    """Who dropped out of a round robin so early that their games count for nobody."""
    if cup.terms.format != "roundrobin" or cup.has_first_rules or not cup.gone:
        return set()
    return tie_breaks.struck(len(cup.entrants), cup.fixtures, cup.gone)


def takes_late_entries(cup: Cup) -> bool:
    """Whether someone may still join, now that it is under way."""
    if cup.has_first_rules:
        return False
    return cup.is_arena or (cup.terms.format == "swiss" and 2 * cup.latest_round < (cup.terms.rounds or 0))
