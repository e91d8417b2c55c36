"""Putting a draw right: naming a table's winner, and bringing back someone who was dropped."""

from collections.abc import Collection

from core.frozen import replace
from core.machines.refusals import Refusal
from core.tournaments import brackets, draw, play, tables
from core.tournaments.cup import Contest, Cup
from core.tournaments.events import Awarded
from core.tournaments.update import CupUpdate


def own_table(cup: Cup, seed: int, match: str | None) -> int:
    """The index of a player's contest at `match`, or else of their latest."""
    own = [
        n
        for n, contest in enumerate(cup.ties)
        if seed in contest.fixture.players and match in (None, contest.match) and contest.match
    ]
    if not own or cup.entrants[seed].out == "dropped":
        raise Refusal("not_seated", "no_table")
    return own[-1]


def award(update: CupUpdate, seed: int, match: str | None, begun: Collection[str]) -> None:
    """Make an entrant the winner of a table, and redo the fixtures that followed from its old result.

    It is refused if one of those has been played, or is among `begun`: the tables where someone has moved.
    """
    cup, index = update.cup, own_table(update.cup, seed, match)
    contest = cup.ties[index]
    assert contest.match is not None
    update.change_entrant(seed, out="")  # A no-show can be a mistake too.
    following = draw.dependents(cup, contest.fixture.key)
    if cup.entrants[seed].out and cup.terms.format == "roundrobin" and not cup.has_first_rules:
        following = _forfeits(cup, seed) - {contest.fixture.key}
    else:
        _require_unplayed(cup, following, begun)
    _void(update, {contest.fixture.key, *following})
    absent = tuple(each for each in contest.absent if each != seed)
    update.set_contest(index, replace(update.cup.ties[index], absent=absent))
    rest = play.without(contest.places or (contest.fixture.players,), {seed, *cup.gone, *absent})
    by_lot = bool(play.tied_at_the_cut(update, contest, ((seed,), *rest)))
    player = cup.entrants[seed].player
    update.announce(
        "awarded", Awarded(player=player, match=contest.match, redrawn=len(following), by_lot=by_lot)
    )
    play.settle(update, index, play.split_by_lot(update, contest, ((seed,), *rest)))
    _remove(update, following)


def bring_back(update: CupUpdate, seed: int, begun: Collection[str]) -> int:
    """Put someone who is out back in, with the tables that they can still have. Returns how many change."""
    cup = update.cup
    redrawn: set[str] = set()
    match cup.terms.format:
        case "roundrobin":
            redrawn = _forfeits(cup, seed)
        case "swiss":
            update.change_entrant(seed, out="", has_left=False)
            return _reopen_in_this_round(update, seed)
        case "knockout" | "double":
            redrawn = _redrawn_in_bracket(cup, seed, begun)
        case "heats":
            _require_heat_open(cup, seed)
    _void(update, redrawn)
    _remove(update, redrawn)
    update.change_entrant(seed, out="", has_left=False)
    return len(redrawn)


def _forfeits(cup: Cup, seed: int) -> set[str]:
    """The contests that a player lost by being out."""
    return {contest.fixture.key for contest in cup.ties if seed in contest.forfeited}


def _reopen_in_this_round(update: CupUpdate, seed: int) -> int:
    cup = update.cup
    for index, contest in enumerate(cup.ties):
        fixture = contest.fixture
        if seed in contest.forfeited and fixture.round == cup.latest_round:
            if not cup.gone.isdisjoint(fixture.players):
                break
            update.set_contest(index, Contest(fixture, seats=fixture.players))
            update.change(needs_pairing=False)
            return 1
    return 0


def _redrawn_in_bracket(cup: Cup, seed: int, begun: Collection[str]) -> set[str]:
    """The table that they lost by not being there, or were left out of, and all that follows from it."""
    missed = (each.fixture.key for each in cup.ties if seed in (*each.absent, *each.forfeited))
    key = next(missed, None) or brackets.passed_over(draw.shape(cup), cup.fixtures, cup.gone, seed)
    if key is None:
        return set()
    following = draw.dependents(cup, key)
    _require_unplayed(cup, following, begun)
    return following | {each.fixture.key for each in cup.ties if each.fixture.key == key}


def _require_heat_open(cup: Cup, seed: int) -> None:
    """A heat cannot be flown again for one pilot, nor a round seeded again."""
    last = [contest for contest in cup.ties if seed in contest.fixture.players][-1]
    is_placed = any(seed in place for place in last.places or last.provisional or ())
    is_seated = last.places is None and seed in last.seats
    if last.fixture.round < cup.latest_round or not (is_placed or is_seated):
        raise Refusal("too_late", "heat_over")


def _require_unplayed(cup: Cup, keys: Collection[str], begun: Collection[str]) -> None:
    for other in cup.ties:
        was_played = other.games or (other.match and other.places is not None)
        if other.fixture.key in keys and (was_played or other.match in begun):
            raise Refusal("too_late", "dependent_begun", match=other.match)


def _void(update: CupUpdate, keys: Collection[str]) -> None:
    for index, contest in enumerate(update.cup.ties):
        if contest.fixture.key in keys:
            tables.void(update, index)


def _remove(update: CupUpdate, keys: Collection[str]) -> None:
    update.change(ties=tuple(each for each in update.cup.ties if each.fixture.key not in keys))
