"""A tournament before play: joining, checking in, starting and cancelling."""

from dataclasses import replace

from core.machines.chance import keyed
from core.machines.ids import MATCH_ID_LENGTH, spell
from core.machines.machine import Due, Move
from core.machines.refusals import Refusal
from core.players.ratings import Rating
from core.players.state import member_ref
from core.tournaments import play, terms
from core.tournaments.cup import Cup, Entrant, tournament_ref
from core.tournaments.events import Cancelled, Entered, EntrantsPinged, Started
from core.tournaments.moves import OpenCup
from core.tournaments.update import SEEDING_ROUND, TIE_BREAK_ROUND, CupUpdate

REMINDER_SECONDS = 3600
FAIR_CHECKIN_SECONDS = 300
MOST_WAITING = 1024
MENTIONS_PER_MESSAGE = 32


def join(update: CupUpdate, player: str, private: str, ratings: dict[str, int]) -> None:
    cup = update.cup
    if cup.index_of(player) is not None:
        raise Refusal("already_seated", "entered")
    if len(cup.entrants) >= cup.terms.size + MOST_WAITING:
        raise Refusal("table_full", "waiting_list")
    update.collect(player, cup.terms.fee, "fee")
    update.sends.append(Due(Move("enter"), to=member_ref(update.context.hall, player)))
    update.change(
        entrants=(*cup.entrants, Entrant(player, private, checked_in=cup.phase == "checkin", ratings=ratings))
    )
    update.record("entered", Entered(player=player, waiting=max(0, len(cup.entrants) + 1 - cup.terms.size)))


def leave(update: CupUpdate, index: int) -> None:
    entrants = update.cup.entrants
    update.pay(entrants[index].player, update.cup.terms.fee, "refund")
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
    for first in range(0, max(1, len(players)), MENTIONS_PER_MESSAGE):
        update.announce(name, EntrantsPinged(entrants=players[first : first + MENTIONS_PER_MESSAGE]))


def starters_of(cup: Cup, now: int) -> list[Entrant]:
    """Who would play if it started now.

    Check-in counts only if it was open for a fair time, whatever cut it short.
    """
    counts = cup.phase == "checkin" and now - cup.checkin_from >= min(
        cup.terms.checkin // 2, FAIR_CHECKIN_SECONDS
    )
    return [each for each in cup.entrants if each.checked_in or not counts][: cup.terms.size]


def start(update: CupUpdate) -> None:
    """Seed the starters, refund the rest and open the first tables. With too few, cancel."""
    cup = update.cup
    starters = starters_of(cup, update.now)
    open_next_edition(update)
    if len(starters) < 2:
        cancel(update, "too_few")
        return
    playing = {each.player for each in starters}
    left_out = [each.player for each in cup.entrants if each.player not in playing]
    for player in left_out:
        update.pay(player, cup.terms.fee, "refund")
    seeded = update.draws(SEEDING_ROUND, *(each.player for each in starters)).shuffled(starters)
    seeded.sort(key=lambda entrant: -entrant.ratings.get(cup.terms.game, Rating().shown))
    update.change(entrants=tuple(seeded), phase="running", has_started=True)
    update.publish_secrets(SEEDING_ROUND + 1)
    update.announce("started", Started(entrants=len(starters), refunded=len(left_out)))
    play.advance(update)


def cancel(update: CupUpdate, reason: str) -> None:
    """Void every open table, and give back the fees and the bonus."""
    cup = update.cup
    for index in range(len(cup.ties)):
        play.void_table(update, index)
    for entrant in cup.entrants:
        update.pay(entrant.player, cup.terms.fee, "refund")
    update.pay(None, cup.bonus, "refund")
    update.change(phase="cancelled", end_reason=reason)
    update.announce("cancelled", Cancelled(reason=reason))


def open_next_edition(update: CupUpdate) -> None:
    """Open the next tournament of a series. It gets no bonus: that was a gift to this edition alone."""
    cup = update.cup
    if cup.terms.repeat:
        secret = keyed(update.context.secrets.secret(TIE_BREAK_ROUND + 1), "next edition")
        name = spell(update.draws(TIE_BREAK_ROUND + 1, "next edition"), MATCH_ID_LENGTH)
        args = OpenCup(channel=cup.channel, edition=terms.as_text(terms.next_edition(cup.terms, update.now)))
        move = Move("open", cup.organiser, args, creates="tournament", secret=secret)
        update.sends.append(Due(move, at=update.now, to=tournament_ref(name)))
