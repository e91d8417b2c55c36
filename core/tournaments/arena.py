"""A running arena: pairing whoever is free, scoring their tables, and ending on time."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from core.frozen import replace
from core.machines.refusals import Refusal
from core.matches.moves import Result
from core.tournaments import arena_scores, corrections, ending, tables
from core.tournaments.arena_scores import DRAWN, LOST, MISSED, WON
from core.tournaments.cup import Contest, Cup
from core.tournaments.events import Awarded, Played
from core.tournaments.fixtures import Fixture, Places
from core.tournaments.update import CupUpdate

LAST_PAIRING_SECONDS = 60  # Before the end.
# Two who have just met wait this long for others to be free. Without it, pairs would never mix.
REMATCH_SECONDS = 8
CARD_SECONDS = 10  # Between redrawings, since a Telegram group takes only 20 messages and edits a minute.


def is_pairing(cup: Cup, now: int) -> bool:
    return (cup.paused_at if cup.phase == "paused" else now) < cup.ends_at - LAST_PAIRING_SECONDS


def advance(update: CupUpdate) -> None:
    """Seat those who can be paired, or finish once the time is up and the last table is over."""
    cup, now = update.cup, update.now
    if cup.phase != "running":
        return
    if now >= cup.ends_at and not _playing(cup):
        if any(arena_scores.has_played(each.form) for each in cup.entrants):
            ending.finish(update)
        else:
            ending.cancel(update, "no_games")
        return
    if is_pairing(cup, now):
        for number, pair in enumerate(_pairs(cup, now), cup.tables_opened + 1):
            contest = Contest(Fixture(f"arena-{number}", 1, "main", pair), seats=pair)
            update.change(ties=(*update.cup.ties, contest))
        tables.open_ready(update)


def pace_card(update: CupUpdate, *, has_changed: bool) -> bool:
    """Whether to redraw the card with this move. It also notes when the arena next needs a look."""
    cup, now = update.cup, update.now
    is_stale = cup.is_card_stale or has_changed
    shown = update.has_news or (is_stale and now >= cup.shown_at + CARD_SECONDS)
    update.change(is_card_stale=is_stale and not shown, shown_at=now if shown else cup.shown_at)
    moments = [cup.ends_at - LAST_PAIRING_SECONDS, cup.ends_at]
    moments += [cup.entrants[seed].free_since + REMATCH_SECONDS for seed in _free(cup)]
    moments += [cup.shown_at + CARD_SECONDS] if update.cup.is_card_stale else []
    update.change(wake_at=min((moment for moment in moments if moment > now), default=None))
    return shown


def take_result(update: CupUpdate, args: Result) -> None:
    cup, index = update.cup, tables.running_at(update.cup, args["match"])
    update.set_contest(index, replace(cup.ties[index], is_running=False))
    if args["placings"] is None:  # A manager voided it.
        forget_table(update, index)
        return
    seeds = {cup.entrants[seed].player: seed for seed in cup.ties[index].seats}
    absent = [seeds[player] for player in args["absent"]]
    placings = (
        tuple(seeds[each] for each in place if seeds[each] not in absent) for place in args["placings"]
    )
    _settle(update, index, tuple(filter(None, placings)), absent)
    for seed in absent:
        update.change_entrant(seed, is_resting=True)
        update.tell(cup.entrants[seed], "rested", or_channel=False)


def rest(update: CupUpdate, seed: int) -> None:
    """Stop pairing a player. A table that they are at goes on."""
    entrant = update.cup.entrants[seed]
    if entrant.out:
        raise Refusal("not_seated", "out")
    if entrant.is_resting:
        raise Refusal("wrong_phase", "resting")
    update.change_entrant(seed, is_resting=True)


def come_back(update: CupUpdate, seed: int) -> None:
    update.change_entrant(seed, out="", has_left=False, is_resting=False, free_since=update.now)


def drop(update: CupUpdate, seed: int) -> None:
    """Take a player out. They lose a table that they are at."""
    update.change_entrant(seed, out="dropped")
    for index, contest in enumerate(update.cup.ties):
        if contest.places is None and seed in contest.seats:
            tables.void(update, index)
            _settle(update, index, (tuple(each for each in contest.seats if each != seed),), [seed])
            return


def award(update: CupUpdate, seed: int, match: str | None) -> None:
    cup, index = update.cup, corrections.own_table(update.cup, seed, match)
    contest = cup.ties[index]
    assert contest.match is not None
    tables.void(update, index)
    absent = [each for each in contest.absent if each != seed]
    beaten = tuple((each,) for each in contest.seats if each not in (seed, *absent))
    _settle(update, index, ((seed,), *beaten), absent)
    player = cup.entrants[seed].player
    update.announce("awarded", Awarded(player=player, match=contest.match, redrawn=0, by_lot=False))


def forget_table(update: CupUpdate, index: int) -> None:
    """Free the players of a table that counts for nothing."""
    ties = update.cup.ties
    for seed in ties[index].seats:
        update.change_entrant(seed, free_since=update.now)
    update.change(ties=(*ties[:index], *ties[index + 1 :]))


def _settle(update: CupUpdate, index: int, places: Places, absent: Collection[int]) -> None:
    """Write a table's result into its players' form, in place of any earlier one."""
    cup, contest = update.cup, update.cup.ties[index]
    in_form = contest.in_form or tuple(len(cup.entrants[seed].form) for seed in contest.seats)
    best = places[0] if places else ()
    for seed, other, at in zip(contest.seats, reversed(contest.seats), in_form, strict=True):
        letter = MISSED if seed in absent else LOST if seed not in best else WON if len(best) == 1 else DRAWN
        form = cup.entrants[seed].form
        update.change_entrant(seed, form=form[:at] + letter + form[at + 1 :])
        if contest.places is None:
            update.change_entrant(seed, last_opponent=other, free_since=update.now)
    update.set_contest(index, replace(contest, places=places, absent=tuple(absent), in_form=in_form))
    winners = cup.players(best) if len(best) == 1 else []
    players, missing = cup.players(contest.seats), cup.players(tuple(absent))
    played = Played(
        key=contest.fixture.key, match=contest.match, players=players, winners=winners, missing=missing
    )
    update.record("played", played)
    update.change(ties=tuple(each for each in update.cup.ties if _is_current(update.cup, each)))


def _is_current(cup: Cup, contest: Contest) -> bool:
    """Whether a contest is open, or the latest that one of its players has finished."""
    marks = zip(contest.seats, contest.in_form, strict=False)
    return contest.places is None or any(at + 1 == len(cup.entrants[seed].form) for seed, at in marks)


def _playing(cup: Cup) -> set[int]:
    return {seed for contest in cup.ties if contest.places is None for seed in contest.seats}


def _free(cup: Cup) -> list[int]:
    playing = _playing(cup)
    return [n for n, each in enumerate(cup.entrants) if not (each.out or each.is_resting or n in playing)]


def _pairs(cup: Cup, now: int) -> Iterator[tuple[int, int]]:
    """Whoever has waited longest chooses first, and gets the nearest in the standings."""
    entrants, free = cup.entrants, _free(cup)
    if not _has_rivals(cup, free):
        return
    rank = {row.seed: index for index, row in enumerate(arena_scores.standings(cup))}
    # Those whose last opponent is waiting too have fewer choices, so they go ahead of others as fresh.
    queue = sorted(
        free, key=lambda n: (entrants[n].free_since, entrants[n].last_opponent not in free, rank[n])
    )
    unpaired = []
    while _has_rivals(cup, queue):
        seed = queue.pop(0)
        fresh = [
            other for other in queue if _are_rivals(cup, seed, other) and not _just_met(cup, seed, other)
        ]
        if fresh:
            queue.remove(other := _nearest(seed, fresh, rank))
            yield seed, other
        else:
            unpaired.append(seed)
    unpaired += queue
    others_may_come = len(unpaired) < len(free) or bool(_playing(cup))
    ready = [n for n in unpaired if not others_may_come or now >= entrants[n].free_since + REMATCH_SECONDS]
    while _has_rivals(cup, ready):
        seed = ready.pop(0)
        if rivals := [other for other in ready if _are_rivals(cup, seed, other)]:
            ready.remove(other := _nearest(seed, rivals, rank))
            yield seed, other


def _has_rivals(cup: Cup, seeds: Sequence[int]) -> bool:
    return any(_are_rivals(cup, seeds[0], other) for other in seeds[1:])


def _are_rivals(cup: Cup, first: int, second: int) -> bool:
    return not cup.terms.teams or cup.entrants[first].side != cup.entrants[second].side


def _just_met(cup: Cup, first: int, second: int) -> bool:
    return cup.entrants[first].last_opponent == second or cup.entrants[second].last_opponent == first


def _nearest(seed: int, others: Sequence[int], rank: Mapping[int, int]) -> int:
    return min(others, key=lambda other: abs(rank[other] - rank[seed]))
