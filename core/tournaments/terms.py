"""Checking an organiser's choices."""

from datetime import datetime

from core.engine.journal import from_json, to_json
from core.frozen import replace
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import Data
from core.machines.refusals import Refusal, whole_number
from core.time_zones import zone_named
from core.tournaments.cup import BY_CHAT, LEAGUES, Terms
from core.tournaments.moves import ChosenTerms

MAX_SIZE, MAX_ROUND_ROBIN, MAX_ROUNDS = 1024, 32, 20
SERIES_CHECKIN = 15 * 60
ARENA_SECONDS, SHORTEST_ARENA, LONGEST_ARENA = 1800, 300, 6 * 3600
SHORTEST_PERIOD, LONGEST_PERIOD, LONGEST_TIMEOUT = 3600, 28 * 86400, 7 * 86400
LEAGUE_ABSENCES, MOST_ABSENCES = 2, 31
MOST_TEAMS, LONGEST_TEAM_NAME = 8, 20
# The terms that came after the first rules, with the formats that take each.
FORMATS_OF = {
    "third": ("knockout",),
    "every": LEAGUES,
    "absences": LEAGUES,
    "lasts": ("arena",),
    "teams": ("arena",),
}


def checked(chosen: ChosenTerms, now: int, before: Terms | None = None) -> Terms:
    """New terms, or `before` with some changed. It refuses any that are out of range or do not fit."""
    fields: Data = dict(chosen)
    if "prizes" in chosen:
        fields["prizes"] = tuple(chosen["prizes"])
    terms = replace(before, **fields) if before else Terms(**fields)
    if terms.format == "roundrobin" and "size" not in chosen:
        terms = replace(terms, size=min(terms.size, MAX_ROUND_ROBIN))
    if chosen.get("repeat") and "checkin" not in chosen:
        terms = replace(terms, checkin=terms.checkin or SERIES_CHECKIN)
    whole_number("size", terms.size, 2, MAX_ROUND_ROBIN if terms.format == "roundrobin" else MAX_SIZE)
    whole_number("fee", terms.fee, 0, MAX_AMOUNT)
    if terms.rounds is not None:
        whole_number("rounds", terms.rounds, 1, MAX_ROUNDS)
    if terms.prizes and (sum(terms.prizes) != 100 or min(terms.prizes) < 0):
        raise Refusal("bad_option", "prizes")
    if terms.start is None and (terms.repeat or terms.checkin):
        raise Refusal("bad_option", "needs_start")
    if "start" in chosen and terms.start is not None:
        if terms.start <= now:
            raise Refusal("bad_option", "past")
        local = datetime.fromtimestamp(terms.start, zone_named(terms.timezone))
        terms = replace(terms, local_time=3600 * local.hour + 60 * local.minute + local.second)
    return terms


def checked_anew(chosen: ChosenTerms, now: int, before: Terms | None = None) -> Terms:
    """As `checked`, with the terms that came after the first rules."""
    terms, given = checked(chosen, now, before), dict(chosen)
    unset: Data = {}
    for name, fitting in FORMATS_OF.items():
        if terms.format not in fitting:
            if given.get(name):
                raise Refusal("bad_option", "format_lacks", option=name, formats=list(fitting))
            unset[name] = getattr(Terms("", "", 0), name)
    terms = replace(replace(terms, teams=tuple(terms.teams)), **unset)
    if "every" in chosen and "absences" not in chosen and bool(terms.every) != bool(before and before.every):
        terms = replace(terms, absences=LEAGUE_ABSENCES if terms.every else 0)
    if terms.every:
        _duration("every", terms.every, SHORTEST_PERIOD, LONGEST_PERIOD)
        if terms.timeout > terms.every:
            raise Refusal("bad_option", "timeout_over_period")
    whole_number("absences", terms.absences, 0, MOST_ABSENCES)
    whole_number("seriesbonus", terms.seriesbonus, 0, MAX_AMOUNT)
    if not terms.repeat:
        if chosen.get("seriesbonus"):
            raise Refusal("bad_option", "needs_repeat")
        terms = replace(terms, seriesbonus=0)
    if not terms.is_official and (terms.fee or terms.repeat):
        raise Refusal("not_allowed", "members_cup")
    if "start" in chosen and terms.start is not None:
        terms = replace(terms, month_week=0)
    return _as_arena(terms) if terms.format == "arena" else terms


def check_first_rules_know(chosen: ChosenTerms) -> None:
    """Refuse changes that a tournament from before the newer rules cannot take."""
    is_newer = chosen.get("format") == "arena" or chosen.get("repeat") in ("fortnightly", "monthly")
    if is_newer or not chosen.keys().isdisjoint({*FORMATS_OF, "seriesbonus", "is_official"}):
        raise Refusal("wrong_phase", "first_rules")


def _as_arena(terms: Terms) -> Terms:
    terms = replace(terms, lasts=terms.lasts or ARENA_SECONDS)
    _duration("lasts", terms.lasts, SHORTEST_ARENA, LONGEST_ARENA)
    if terms.timeout > terms.lasts:
        raise Refusal("bad_option", "timeout_over_arena")
    if terms.bestof > 1:
        raise Refusal("bad_option", "arena_bestof")
    if terms.teams and terms.prizes:
        raise Refusal("bad_option", "team_prizes")
    names = {name.casefold() for name in terms.teams if 0 < len(name) <= LONGEST_TEAM_NAME}
    if terms.teams not in ((), BY_CHAT) and not 2 <= len(names) == len(terms.teams) <= MOST_TEAMS:
        raise Refusal("bad_option", "teams", most=MOST_TEAMS, longest=LONGEST_TEAM_NAME)
    return terms


def _duration(option: str, seconds: int, least: int, most: int) -> None:
    if not least <= seconds <= most:
        raise Refusal("out_of_range", "duration", option=option, least=least, most=most)


def as_text(terms: Terms) -> str:
    return to_json(Terms, terms).decode()


def from_text(text: str) -> Terms:
    return from_json(Terms, text)
