"""The moves that seal and reveal plans, by the bot or by the player. None of them moves the fight on."""

from collections.abc import Iterable
from dataclasses import replace

from core.api import Move, Refusal, Seat, Table
from core.games.showdown import plans, sealing
from core.games.showdown.events import OnTurn, PlanUnopened, Sealed, Unlocked
from core.games.showdown.fight import Fight
from core.games.showdown.flow import players, revealed
from core.games.showdown.moves import Commit, Reveal, RevealMany, SealPlan, Unlock
from core.games.showdown.rule_data import GAME, SEALING

BEACON_RETRY_SECONDS = 30


def seal(fight: Fight, table: Table, move: Move) -> Fight:
    """Seal a plan for a player: the bot makes the salt, and holds the plan until everyone has committed."""
    seat = _uncommitted(fight, table, move)
    plan = plans.canonical(plans.check(move.read(SealPlan)["plan"], fight.street, seat.number))
    salt = table.salt(seat)[: sealing.SALT_DIGITS]
    return _committed(
        fight,
        table,
        seat,
        sealing.plan_hash(table.id, fight.turn, seat.number, salt, plan),
        salt=salt,
        plan=plan,
    )


def commit(fight: Fight, table: Table, move: Move) -> Fight:
    """Take the hash and timelocked copy of a plan that its player sealed."""
    seat, args = _uncommitted(fight, table, move), move.read(Commit)
    locked = args["locked"]
    if not sealing.HASH.fullmatch(args["hash"]):
        raise Refusal("bad_hash")
    if not 0 < len(locked.encode()) <= SEALING["max_locked_bytes"]:
        raise Refusal("bad_locked", most=SEALING["max_locked_bytes"])
    locked_to: int = args.get("locked_to", fight.lock_round)
    if locked_to != fight.lock_round:
        raise Refusal("bad_locked", "round", round=fight.lock_round)
    return _committed(fight, table, seat, args["hash"], locked=locked)


def reveal(fight: Fight, table: Table, move: Move) -> Fight:
    """Open a committed plan, or let the last player to act play one in the clear."""
    args = move.read(Reveal)
    number, salt, plan = args["seat"], args["salt"], args["plan"]
    number = table.seat_of(move.actor).number if number is None else number
    if fight.phase == "revealing":
        return _opened(fight, table, number, salt, plan)
    _uncommitted(fight, table, move, claimed=number)
    if fight.waiting_seats != [number]:
        raise Refusal("not_last")
    return _in_the_clear(fight, table, number, salt, plan)


def reveal_many(fight: Fight, table: Table, move: Move, *, notes_unopened: bool = False) -> Fight:
    """Open several committed plans, skipping any that is refused."""
    args = move.read(RevealMany)
    seats, salts, written = args["seats"].split(";"), args["salts"].split(";"), args["plans"].split(";")
    if not len(seats) == len(salts) == len(written):
        raise Refusal("bad_lists")
    if not set(seats) <= set(map(str, range(len(fight.hands)))):
        raise Refusal("no_such_seat", seats=len(fight.hands))
    fight, faults = _open_each(fight, table, zip(map(int, seats), salts, written, strict=True))
    if notes_unopened:
        _note_unopened(fight, table, faults)
    return fight


def unlock(fight: Fight, table: Table, move: Move, *, notes_unopened: bool = False) -> Fight:
    """Reveal the plans whose timelocked copies the beacon opened, or retry if it could not be reached."""
    locked, secrets = locked_seats(fight), move.read(Unlock)["opened"]
    if secrets is None:
        if not fight.retry_at:
            table.call("beacon_down", players(table, locked), **OnTurn(turn=fight.turn))
        return replace(fight, retry_at=table.now + BEACON_RETRY_SECONDS)
    fight, faults = _open_each(fight, table, secrets)
    stuck = locked_seats(fight)
    if notes_unopened:
        _note_unopened(fight, table, {number: faults.get(number, "bad_locked") for number in stuck})
    for number in stuck:
        fight = fight.with_hand(number, replace(fight.hands[number], is_stuck=True))
    opened = players(table, (number for number in locked if number not in stuck))
    table.call("unlocked", players(table, stuck), **Unlocked(opened=opened, turn=fight.turn))
    return fight


def after_extension(fight: Fight, table: Table) -> Fight:
    """Follow a deadline that has moved.

    A copy's beacon round cannot move, so one that would open while others may still commit is dropped.
    """
    if fight.phase != "planning" or table.seating.countdown is None:
        return fight
    deadline = table.seating.countdown.deadline
    copies = [number for number, hand in enumerate(fight.hands) if hand.locked and not hand.is_stuck]
    if copies and sealing.round_time(fight.lock_round) >= deadline:
        return fight
    for number in copies:
        fight = fight.with_hand(number, fight.hands[number].emptied())
    if copies:
        table.call("seal_again", players(table, copies), **OnTurn(turn=fight.turn))
    return replace(fight, lock_round=sealing.lock_round(deadline))


def earliest_deadline(fight: Fight) -> int:
    """The soonest deadline that leaves time for the timelocked copies to open."""
    if not any(hand.locked and not (hand.is_stuck or hand.revealed) for hand in fight.hands):
        return 0
    grace: int = GAME["reveal_grace"] if fight.phase == "revealing" else 0
    return sealing.round_time(fight.lock_round) - int(GAME["lock_delay"]) + grace


def locked_seats(fight: Fight) -> list[int]:
    """The seats whose timelocked copies the beacon could still open."""
    waiting = fight.waiting_seats if fight.phase == "revealing" else []
    return [number for number in waiting if not fight.hands[number].is_stuck]


def commit_until(fight: Fight, deadline: int) -> int:
    return deadline - GAME["reveal_grace"] if fight.phase == "revealing" else deadline


def fighter(fight: Fight, table: Table, move: Move, claimed: int | None = None) -> Seat:
    """The seat of the player who moves, who must still be in the fight."""
    seat = table.seat_of(move.actor)
    if claimed not in (None, seat.number):
        raise Refusal("not_your_seat", seat=seat.number)
    if not fight.street.sheets[seat.number].is_alive:
        raise Refusal("out_of_fight")
    return seat


def _uncommitted(fight: Fight, table: Table, move: Move, claimed: int | None = None) -> Seat:
    if table.seating.countdown and table.now >= table.seating.countdown.deadline:
        raise Refusal("too_late")
    seat = fighter(fight, table, move, claimed)
    if fight.hands[seat.number].committed:
        raise Refusal("already_committed", "" if fight.hands[seat.number].commit else "passing")
    return seat


def _committed(
    fight: Fight, table: Table, seat: Seat, commit: str, *, locked: str = "", salt: str = "", plan: str = ""
) -> Fight:
    table.record("sealed", **Sealed(player=seat.player, commit=commit, turn=fight.turn))
    hand = replace(
        fight.hands[seat.number],
        commit=commit,
        locked=locked,
        salt=salt,
        plan=plan,
        is_stuck=locked == sealing.NO_COPY,
    )
    return fight.with_hand(seat.number, hand)


def _open_each(
    fight: Fight, table: Table, secrets: Iterable[tuple[int, str, str]]
) -> tuple[Fight, dict[int, str]]:
    """Open what can be opened, and give the refusal's code for each seat that is still sealed."""
    faults = {}
    for number, salt, plan in secrets:
        try:
            fight = _opened(fight, table, number, salt, plan)
        except Refusal as refusal:
            faults[number] = refusal.code
    return fight, {number: code for number, code in faults.items() if number in fight.waiting_seats}


def _note_unopened(fight: Fight, table: Table, faults: dict[int, str]) -> None:
    for number, reason in faults.items():
        table.record("PlanUnopened", **PlanUnopened(turn=fight.turn, seat=number, reason=reason))


def _opened(fight: Fight, table: Table, number: int, salt: str, plan: str) -> Fight:
    hand = fight.hands[number]
    if hand.revealed:
        raise Refusal("already_revealed")
    if not hand.commit:
        raise Refusal("no_commit")
    if sealing.plan_hash(table.id, fight.turn, number, salt, plan) != hand.commit:
        raise Refusal("hash_mismatch")
    return _in_the_clear(fight, table, number, salt, plan)


def _in_the_clear(fight: Fight, table: Table, number: int, salt: str, plan: str) -> Fight:
    if not sealing.SALT.fullmatch(salt):
        raise Refusal("bad_salt")
    return revealed(fight, table, number, salt, plans.canonical(plans.check(plan, fight.street, number)))
