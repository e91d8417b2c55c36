"""A tournament's end: its prizes, or its refunds."""

from core.frozen import replace
from core.tournaments import arena_scores, draw, prizes, tables
from core.tournaments.cup import Cup
from core.tournaments.events import Cancelled
from core.tournaments.finished import CupFinished
from core.tournaments.fixtures import Standing
from core.tournaments.update import TIE_BREAK_ROUND, CupUpdate

PLACES_FILLED = "no_final"  # The `end_reason` of one whose final nobody came to.


def final_standings(cup: Cup) -> list[Standing]:
    table = draw.standings(cup)
    return [replace(row, place=row.place - 1) for row in table] if cup.end_reason == PLACES_FILLED else table


def finish(update: CupUpdate) -> None:
    """Pay the prizes, record each entrant's place and publish the secrets."""
    table = draw.standings(update.cup)
    if table and table[0].place > 1 and not update.cup.has_first_rules:
        update.change(end_reason=PLACES_FILLED)
        table = final_standings(update.cup)
    cup = update.cup
    if cup.is_arena:
        table = [row for row in table if arena_scores.has_played(cup.entrants[row.seed].form)]
    paid = {cup.entrants[seed].player: amount for seed, amount in _shares(cup, table).items()}
    for player, amount in paid.items():
        update.pay(player, amount, "prize")
    update.pay(None, cup.pot - sum(paid.values()), "unclaimed")
    places = {cup.entrants[row.seed].player: row.place for row in table}
    for player, place in places.items():
        update.send_place(player, place)
    hall, name, terms = update.context.hall, update.context.ref.id, cup.terms
    update.facts.append(
        CupFinished(hall, update.now, name, terms.game, terms.is_official, len(cup.entrants), places)
    )
    tables.announce(update)
    update.change(phase="finished", paid=paid, needs_pairing=False)
    update.publish_secrets(TIE_BREAK_ROUND + 1)
    update.announce("finished")


def cancel(update: CupUpdate, reason: str, *, quietly: bool = False) -> None:
    """Void every open table, and give back the fees and the bonus."""
    cup = update.cup
    for index in range(len(cup.ties)):
        tables.void(update, index)
    for entrant in cup.entrants:
        update.pay(entrant.payer, cup.terms.fee, "refund")
    update.pay(None, cup.bonus, "refund")
    update.change(phase="cancelled", end_reason=reason)
    (update.record if quietly else update.announce)("cancelled", Cancelled(reason=reason))


def _shares(cup: Cup, table: list[Standing]) -> dict[int, int]:
    if cup.terms.teams:
        return arena_scores.team_prizes(cup, table)
    return prizes.prizes(cup.pot, cup.terms.prizes or prizes.default_percents(len(cup.entrants)), table)
