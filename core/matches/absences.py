"""Stopping a slow table's clock while a player whom it waits for is away."""

from collections.abc import Sequence

from core.frozen import replace
from core.machines.machine import Due, Move, Ref
from core.matches.moves import AwayNews
from core.matches.seating import Absence, Seating, is_bot
from core.matches.table import Table
from core.matches.telling import SLOW_SECONDS
from core.matches.views import MatchView
from core.players.away import AWAY, Back, TableAway


def note(table: Table, args: TableAway, view: MatchView) -> None:
    """Take in that a player has gone away, or come back."""
    player, clock = args["player"], table.seating.countdown
    table.seat_of(player)
    known = table.seating.away.get(player, Absence(0, 0))
    if args["count"] <= known.count:
        return
    if known.until > table.now:  # They were away already, so only the end has changed.
        table.set_absence(player, replace(known, until=args["until"], count=args["count"]))
        return
    has_sealed = any(seat["commit"] and not is_bot(seat["addr"]) for seat in view["players"])
    after_turn = clock.started if clock and has_sealed else None
    table.set_absence(player, Absence(args["until"], args["count"], after_turn))


def note_return(table: Table, player: str, member: Ref) -> None:
    """End the time away of a player who has moved. Their member tells their other tables."""
    absence = table.seating.away.get(player)
    if absence and absence.until > table.now:
        table.set_absence(player, replace(absence, until=0))
        table.sends.append(Due(Move("back", args=Back(count=absence.count)), at=table.now, to=member))


def hold_clock(table: Table, view: MatchView, *, no_show_deadlines: int, earliest: int) -> bool:
    """Stop or restart the clock, to fit who is away now. Returns whether the deadline has moved."""
    seating, clock = table.seating, table.seating.countdown
    if clock is None or seating.status != "playing":
        return False
    turn = _turn_seconds(seating, view)
    if turn < SLOW_SECONDS:
        return False
    _tell_opponents(table)
    stopped_until = max(clock.stopped_until, table.now)
    wanted = max(table.now, _last_return(seating, view["awaited"], clock.started))
    if seating.booking and seating.booking.away_limit is not None:
        # Someone who never comes back must still be a no-show by then.
        last_deadline = seating.booking.away_limit - (no_show_deadlines - 1) * turn
        wanted = min(wanted, max(table.now, last_deadline - (clock.deadline - stopped_until)))
    if wanted == stopped_until:
        return False
    table.shift_clock(max(wanted - stopped_until, min(0, earliest - clock.deadline)), wanted)
    return True


def _last_return(seating: Seating, awaited: Sequence[str], turn_started: int) -> int:
    absences = (seating.away[player] for player in awaited if player in seating.away)
    return max((each.until for each in absences if each.after_turn != turn_started), default=0)


def _turn_seconds(seating: Seating, view: MatchView) -> int:
    """The table's `timeout`: the game's own if it shows one, and else what the clock was set to."""
    clock, timeout = seating.countdown, view.get("timeout")
    assert clock is not None
    if isinstance(timeout, int):
        return timeout
    return seating.booking.first_seconds if seating.booking else clock.deadline - clock.started


def _tell_opponents(table: Table) -> None:
    for player, absence in table.seating.away.items():
        if absence.until > table.now and not absence.told and table.seating.seat_of(player):
            others = [each for each in table.seating.people if each != player]
            table.announce(AWAY, **AwayNews(player=player, until=absence.until, players=others))
            table.set_absence(player, replace(absence, told=True))
