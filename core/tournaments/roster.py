"""Who is in a tournament: joining, leaving, and the organiser's changes to that."""

from core.frozen import replace
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal, whole_number
from core.players.state import member_ref
from core.tournaments import arena, arena_scores, corrections, draw, play, signup, tables
from core.tournaments.cup import BY_CHAT, Cup, Entrant
from core.tournaments.events import Dropped, Entered, Reinstated, Replaced, Seeded
from core.tournaments.moves import Add, Join, Reinstate, Replace, SetSeed
from core.tournaments.update import CupUpdate
from core.tournaments.view import knocked_out

MOST_WAITING = 1024


def index_of(cup: Cup, player: str | None, actor: str | None) -> int:
    """A player's index among the entrants, or a refusal if they have not entered."""
    index = cup.index_of(player)
    if index is None:
        raise Refusal("not_seated", "not_entered" if player == actor else "other_not_entered", player=player)
    return index


def join(update: CupUpdate, player: str, args: Join) -> None:
    """Enter a player, or bring them back to an arena that they have paid for."""
    cup, seed = update.cup, update.cup.index_of(player)
    if cup.is_arena and seed is not None and _may_come_back(cup.entrants[seed]):
        _require_entries_open(update)
        arena.come_back(update, seed)
        update.change_entrant(seed, direct=args.get("direct", ""))
        update.record("came_back", Entered(player=player, waiting=0))
        return
    _require_room(update, player, player)
    update.collect(player, cup.terms.fee, "fee")
    entrant = Entrant(player, checked_in=cup.phase == "checkin")
    if not cup.has_first_rules:
        is_named = cup.has_started and cup.terms.teams not in ((), BY_CHAT)
        side = arena_scores.smallest_side(cup) if is_named else args.get("chat", "")
        entrant = replace(entrant, side=side, platform=args.get("platform", ""))
    if cup.has_started:
        entrant = replace(entrant, free_since=update.now)
    update.change(entrants=(*cup.entrants, _enrolled(update, entrant, args)))
    update.record("entered", Entered(player=player, waiting=max(0, len(cup.entrants) + 1 - cup.terms.size)))


def add(update: CupUpdate, args: Add, by: str) -> None:
    """Enter someone else. They are only asked if it would cost them, or if the organiser is any member."""
    terms, player = update.cup.terms, args["player"]
    _require_room(update, player, by)
    if terms.fee or not terms.is_official:
        update.announce("invited", Dropped(player=player, by=by))
    else:
        join(update, player, args)
        update.announce("added", Dropped(player=player, by=by))


def leave(update: CupUpdate, player: str | None) -> None:
    cup, index = update.cup, index_of(update.cup, player, player)
    if index in knocked_out(cup):
        raise Refusal("not_seated", "knocked_out")  # Leaving would only cost them their place.
    _take_out(update, index)
    if cup.is_arena and cup.has_started:
        update.change_entrant(index, has_left=True)


def drop(update: CupUpdate, player: str, by: str) -> None:
    _take_out(update, index_of(update.cup, player, by))
    update.announce("dropped", Dropped(player=player, by=by))


def bar(update: CupUpdate, player: str) -> None:
    """Drop someone who has been barred from the hall. One who is knocked out keeps their place."""
    cup, index = update.cup, index_of(update.cup, player, None)
    if index in knocked_out(cup):
        raise Refusal("not_seated", "knocked_out")
    _take_out(update, index)
    update.tell(cup.entrants[index], "barred", or_channel=True)


def substitute(update: CupUpdate, args: Replace, by: str) -> None:
    """Hand a place and its results to someone else. A table that is open starts again."""
    cup, player, heir = update.cup, args["player"], args["substitute"]
    index = index_of(cup, player, by)
    if cup.index_of(heir) is not None:
        raise Refusal("already_seated", "other_entered", player=heir)
    if index in knocked_out(cup) and not cup.entrants[index].out:
        raise Refusal("not_seated", "other_knocked_out", player=player)
    if cup.entrants[index].out:
        _bring_back(update, index, args["begun"])
    for number, contest in enumerate(update.cup.ties):
        if contest.is_running and index in contest.seats:
            tables.void(update, number)
            if cup.is_arena:
                arena.forget_table(update, number)
                break
    old = update.cup.entrants[index]
    excused = old.excused + update.cup.no_shows(index)
    new = replace(old, player=heir, paid_by=old.payer, excused=excused, is_resting=False)
    new = replace(new, checked_in=old.checked_in or cup.phase == "checkin")
    update.set_entrant(index, _enrolled(update, new, args))
    update.announce("replaced", Replaced(by=by, player=player, substitute=heir))


def reinstate(update: CupUpdate, args: Reinstate, by: str) -> None:
    cup, player = update.cup, args["player"]
    index = index_of(cup, player, by)
    if not cup.entrants[index].out:
        raise Refusal("wrong_phase", "not_out", player=player)
    redrawn = _bring_back(update, index, args["begun"])
    update.announce("reinstated", Reinstated(by=by, player=player, redrawn=redrawn))


def set_seed(update: CupUpdate, args: SetSeed, by: str) -> None:
    cup, player = update.cup, args["player"]
    index, place = index_of(cup, player, by), whole_number("place", args["place"], 1, cup.terms.size)
    for other in cup.entrants:
        if other.set_seed == place and other.player != player:
            raise Refusal("bad_option", "seed_taken", player=other.player)
    update.change_entrant(index, set_seed=place)
    update.announce("seeded", Seeded(by=by, player=player, place=place))


def _may_come_back(entrant: Entrant) -> bool:
    return entrant.has_left if entrant.out else entrant.is_resting


def _require_entries_open(update: CupUpdate) -> None:
    cup = update.cup
    if not cup.has_started:
        return
    if not draw.takes_late_entries(cup):
        raise Refusal("wrong_phase", "swiss_closed" if cup.terms.format == "swiss" else "cup_running")
    if cup.is_arena and not arena.is_pairing(cup, update.now):
        raise Refusal("too_late", "arena_ending")


def _require_room(update: CupUpdate, player: str, actor: str) -> None:
    cup, index = update.cup, update.cup.index_of(player)
    if index is not None:
        if cup.entrants[index].out:
            raise Refusal("already_seated", "dropped_out", player=player)
        raise Refusal("already_seated", "entered" if player == actor else "other_entered", player=player)
    _require_entries_open(update)
    if cup.has_started and len(cup.entrants) >= cup.terms.size:
        raise Refusal("table_full", "tournament")
    if len(cup.entrants) >= cup.terms.size + MOST_WAITING:
        raise Refusal("table_full", "waiting_list")


def _enrolled(update: CupUpdate, entrant: Entrant, args: Join) -> Entrant:
    """An entrant with their ratings and the ways to reach them. Their member counts the entry."""
    update.sends.append(Due(Move("enter"), to=member_ref(update.context.hall, entrant.player)))
    direct = "" if update.cup.has_first_rules else args.get("direct", "")
    return replace(entrant, private=args.get("private", ""), direct=direct, ratings=args.get("ratings", {}))


def _take_out(update: CupUpdate, index: int) -> None:
    cup = update.cup
    if cup.entrants[index].out:
        raise Refusal("not_seated", "out")
    if not cup.has_started:
        signup.leave(update, index)
    else:
        (arena.drop if cup.is_arena else play.drop)(update, index)


def _bring_back(update: CupUpdate, index: int, begun: list[str]) -> int:
    if update.cup.is_arena:
        arena.come_back(update, index)
        return 0
    return corrections.bring_back(update, index, begun)
