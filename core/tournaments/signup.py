"""From sign-up to the start, and calling an edition off."""

from dataclasses import replace

from core.fairness import keyed
from core.ids import MATCH_ID_LENGTH, spell
from core.machine import Due, Move
from core.members import member_ref
from core.ratings import Rating
from core.refusals import Refusal
from core.tournaments import play, terms
from core.tournaments.cup import Cup, Entrant, tournament_ref
from core.tournaments.desk import SEEDING_ROUND, TIES_ROUND, Desk

REMINDER_SECONDS = 3600
FAIR_CHECKIN_SECONDS = 300
MOST_WAITING = 1024
MENTIONS_PER_MESSAGE = 32


def join(desk: Desk, player: str, private: str, ratings: dict[str, int]) -> None:
    cup = desk.cup
    if cup.index_of(player) is not None:
        raise Refusal("already_seated", "entered")
    if len(cup.entrants) >= cup.terms.size + MOST_WAITING:
        raise Refusal("table_full", "waiting_list")
    desk.collect(player, cup.terms.fee, "fee")
    desk.sends.append(Due(Move("enter"), to=member_ref(desk.context.hall, player)))
    desk.change(
        entrants=(*cup.entrants, Entrant(player, private, checked_in=cup.phase == "checkin", ratings=ratings))
    )
    desk.record("entered", player=player, waiting=max(0, len(cup.entrants) + 1 - cup.terms.size))


def leave(desk: Desk, index: int) -> None:
    entrants = desk.cup.entrants
    desk.pay(entrants[index].player, desk.cup.terms.fee, "refund")
    desk.change(entrants=(*entrants[:index], *entrants[index + 1 :]))


def check_in(desk: Desk, index: int, ratings: dict[str, int]) -> None:
    cup = desk.cup
    if cup.phase != "checkin":
        if not (cup.terms.checkin and cup.terms.start):
            raise Refusal("wrong_phase", "no_checkin")
        raise Refusal("too_early", "checkin", at=cup.terms.start - cup.terms.checkin)
    desk.set_entrant(index, replace(cup.entrants[index], checked_in=True, ratings=ratings))


def call_entrants(desk: Desk, name: str) -> None:
    players = [entrant.player for entrant in desk.cup.entrants]
    for first in range(0, max(1, len(players)), MENTIONS_PER_MESSAGE):
        desk.announce(name, entrants=players[first : first + MENTIONS_PER_MESSAGE])


def present(cup: Cup, now: int) -> list[Entrant]:
    """Who would play. Check-in counts only if there was fair time for it, whatever cut it short."""
    counts = cup.phase == "checkin" and now - cup.checkin_from >= min(
        cup.terms.checkin // 2, FAIR_CHECKIN_SECONDS
    )
    return [each for each in cup.entrants if each.checked_in or not counts][: cup.terms.size]


def start(desk: Desk) -> None:
    cup = desk.cup
    starters = present(cup, desk.now)
    open_next_edition(desk)
    if len(starters) < 2:
        cancel(desk, "too_few")
        return
    playing = {each.player for each in starters}
    left_out = [each.player for each in cup.entrants if each.player not in playing]
    for player in left_out:
        desk.pay(player, cup.terms.fee, "refund")
    seeded = desk.draws(SEEDING_ROUND, *(each.player for each in starters)).shuffled(starters)
    seeded.sort(key=lambda entrant: -entrant.ratings.get(cup.terms.game, Rating().shown))
    desk.change(entrants=tuple(seeded), phase="running", has_started=True)
    desk.publish(SEEDING_ROUND + 1)
    desk.announce("started", entrants=len(starters), refunded=len(left_out))
    play.advance(desk)


def cancel(desk: Desk, reason: str) -> None:
    cup = desk.cup
    for index in range(len(cup.ties)):
        play.void_table(desk, index)
    for entrant in cup.entrants:
        desk.pay(entrant.player, cup.terms.fee, "refund")
    desk.pay(None, cup.bonus, "refund")
    desk.change(phase="cancelled", end_reason=reason)
    desk.announce("cancelled", reason=reason)


def open_next_edition(desk: Desk) -> None:
    """Without this one's bonus: that was the treasurer's gift to one edition."""
    cup = desk.cup
    if cup.terms.repeat:
        secret = keyed(desk.context.secrets.secret(TIES_ROUND + 1), "next edition")
        name = spell(desk.draws(TIES_ROUND + 1, "next edition"), MATCH_ID_LENGTH)
        args = {"channel": cup.channel, "edition": terms.as_text(terms.next_edition(cup.terms, desk.now))}
        move = Move("open", cup.organiser, args, creates="tournament", secret=secret)
        desk.sends.append(Due(move, at=desk.now, to=tournament_ref(name)))
