"""Moving on: from turn to turn, through timeouts, to the end and the payout."""

from collections.abc import Iterable
from dataclasses import replace

from core.api import Table
from core.games.showdown import board, deck, hearts, plans, scoring, sealing, sundown
from core.games.showdown.events import Missed, MissedSeat, OnTurn, Revealed, Surrendered, TurnResolved
from core.games.showdown.fight import Fight, Hand
from core.games.showdown.records import TurnRecord
from core.games.showdown.rule_data import GAME, PLAN
from core.games.showdown.scoring import Award
from core.games.showdown.turn import resolve

MIDDLE, MIDDLE_RANGE = "F6", 2


def players(table: Table, seats: Iterable[int]) -> list[str]:
    by_number = {seat.number: seat.player for seat in table.seating.seats}
    return [by_number[number] for number in seats]


def begin(fight: Fight, table: Table) -> Fight:
    table.start()
    for player in table.seating.people:
        table.score(player, played=1)
    fight = _new_turn(fight, table)
    table.call("began", players(table, fight.waiting_seats), **OnTurn(turn=fight.turn))
    return fight


def move_on(fight: Fight, table: Table) -> Fight:
    """After each accepted move, go as far as the fight can by itself, and tell the channel."""
    was_planning = fight.phase == "planning"
    while True:
        if fight.phase == "planning":
            fight = _pass_the_stunned(fight)
            if fight.waiting_seats:
                return fight
            fight = _start_revealing(fight, table)
        if fight.waiting_seats:
            if was_planning:
                table.call("revealing", players(table, fight.waiting_seats), **OnTurn(turn=fight.turn))
            return fight
        was_alive = fight.street.alive
        fight, resolved, end_reason = _play_turn(fight, table)
        if end_reason:
            table.announce("resolved", players=[], **resolved)
            return _finish(fight, table, end_reason)
        fight = _pass_the_stunned(_new_turn(replace(fight, turn=fight.turn + 1), table))
        if set(players(table, was_alive)) & set(table.seating.people):
            table.call("resolved", players(table, fight.waiting_seats), **resolved)
        else:  # Of house bots fighting on by themselves, the channel hears only the result.
            table.record("resolved", players=[], **resolved)


def claim_timeout(fight: Fight, table: Table) -> Fight:
    """Count a miss for each awaited seat, which passes or, at its last miss, is out."""
    missed: list[MissedSeat] = []
    was_alive = fight.street.alive
    for seat in fight.waiting_seats:
        hand = Hand(missed=fight.hands[seat].missed + 1)
        left = GAME["max_missed"] - hand.missed
        fight = (
            fight.with_hand(seat, hand.passing())
            if left
            else fight.with_hand(seat, hand).with_sheet(seat, status="out")
        )
        missed.append({"player": players(table, [seat])[0], "left": left})
    fight = fight.with_fallen(tuple(seat for seat in was_alive if seat not in fight.street.alive))
    table.announce("missed", **Missed(turn=fight.turn, phase=fight.phase, seats=missed))
    return _end_or_move_on(fight, table, "timeout")


def surrender(fight: Fight, table: Table, seat: int) -> Fight:
    fight = fight.with_hand(seat, fight.hands[seat].emptied()).with_sheet(seat, status="out")
    table.announce("surrendered", **Surrendered(player=players(table, [seat])[0]))
    return _end_or_move_on(fight.with_fallen((seat,)), table, "surrender")


def plan_again(fight: Fight, table: Table) -> Fight:
    """Start the turn afresh, dropping every plan."""
    emptied = replace(fight, hands=tuple(hand.emptied() for hand in fight.hands))
    return _pass_the_stunned(_new_turn(emptied, table))


def revealed(fight: Fight, table: Table, seat: int, salt: str, plan: str) -> Fight:
    """Put a seat's plan in the open."""
    table.record("revealed", **Revealed(seat=seat, salt=salt, plan=plan))
    return fight.with_hand(seat, Hand(salt=salt, plan=plan, revealed=True))


def _new_turn(fight: Fight, table: Table) -> Fight:
    table.open_round(fight.turn)
    table.set_clock(fight.timeout)
    if fight.street.is_hearts:
        fight = replace(
            fight, street=replace(fight.street, safe_range=sundown.safe_range(fight.turn, len(fight.hands)))
        )
    return replace(
        fight, phase="planning", lock_round=sealing.lock_round(table.now + fight.timeout), retry_at=0
    )


def _pass_the_stunned(fight: Fight) -> Fight:
    for seat in fight.waiting_seats:
        if fight.street.sheets[seat].delay >= PLAN["time_points"]:
            fight = fight.with_hand(seat, fight.hands[seat].passing())
    return fight


def _start_revealing(fight: Fight, table: Table) -> Fight:
    table.postpone(GAME["reveal_grace"])
    fight = replace(fight, phase="revealing")
    for seat in fight.waiting_seats:
        hand = fight.hands[seat]
        if hand.salt:
            fight = revealed(fight, table, seat, hand.salt, hand.plan)
    return fight


def _play_turn(fight: Fight, table: Table) -> tuple[Fight, TurnResolved, str]:
    """Play the revealed plans. Returns the fight, its `resolved` event, and why it ended, if it did."""
    before, written = fight.street, [hand.plan for hand in fight.hands]
    seed = sealing.turn_seed(
        table.id, fight.turn, [hand.salt for hand in fight.hands], written, table.round_secret()
    )
    played = resolve(
        before, list(map(plans.parse, written)), deck.deal(seed), is_last=fight.turn == fight.max_turns
    )
    table.close_round()
    record: TurnRecord = {
        "turn": fight.turn,
        "seed": seed,
        "cards": played.cards,
        "plans": written,
        "events": played.events,
        "start": [sheet.view() for sheet in before.sheets],
        "ground": [gun.view() for gun in before.ground],
    }
    if before.safe_range is not None:
        record["safeRange"] = before.safe_range
    after = played.street
    resolved: TurnResolved = {
        "record": record,
        "end": [sheet.view() for sheet in after.sheets],
        "ground": [gun.view() for gun in after.ground],
    }
    fight = replace(
        fight, street=after, hands=tuple(hand.emptied() for hand in fight.hands), last_turn=record
    ).with_fallen(*hearts.falls(played.events))
    central = (seat for seat in after.alive if board.distance(after.sheets[seat].hex, MIDDLE) <= MIDDLE_RANGE)
    fight = replace(fight, turns_in_middle=(*fight.turns_in_middle, *central))
    return _awarded(fight, table, played.awards), resolved, played.end_reason


def _end_or_move_on(fight: Fight, table: Table, reason: str) -> Fight:
    if len(fight.street.alive) > 1:
        return move_on(fight, table)
    table.close_round()  # Though the turn is not played, so that the record can show how it ended.
    return _finish(_awarded(fight, table, list(scoring.for_ending(fight.street))), table, reason)


def _awarded(fight: Fight, table: Table, awards: list[Award]) -> Fight:
    for award in awards:
        table.score(players(table, [award.p])[0], award.points)
    return replace(fight, awards=(*fight.awards, *awards))


def _finish(fight: Fight, table: Table, reason: str) -> Fight:
    winners = players(table, scoring.leaders(fight.standings))
    abandoned = reason == "timeout" and not fight.street.alive
    table.finish(
        reason, None if abandoned else dict.fromkeys(winners, scoring.share(table.seating.pot, len(winners)))
    )
    return replace(fight, phase="finished", hands=tuple(hand.emptied() for hand in fight.hands), lock_round=0)
