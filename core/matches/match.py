"""The machine that turns any game into a match: lobby, stakes, deadlines, house bots and lists."""

from typing import Any, Generic, TypeVar

from core.frozen import frozen, replace
from core.halls.state import AboutPlayer
from core.machines import ledger
from core.machines.chance import Draws, digest, keyed
from core.machines.machine import (
    EXTEND,
    RESEED,
    VOID,
    Context,
    Data,
    Due,
    Fact,
    Listing,
    Machine,
    Move,
    Notice,
    Ref,
    Step,
    View,
    typed,
)
from core.machines.refusals import Refusal, whole_number
from core.matches import absences, bookings
from core.matches.finished import MatchFinished, Scored
from core.matches.game import Game
from core.matches.moves import Extend, Open, TableMove, Void
from core.matches.opened import opening_facts
from core.matches.seating import BOT_PREFIX, Seat, Seating, is_bot
from core.matches.table import Table
from core.matches.views import MatchView, SeatView
from core.players.away import AWAY, TableAway
from core.players.state import member_ref

G = TypeVar("G")
BOARDS = {"waiting": "open", "playing": "live", "finished": "ended"}
ABANDON = "abandon"  # Whatever takes its actor out of the match as it then stands.


def match_ref(match: str) -> Ref:
    return Ref("match", match)


@frozen
class Match(Generic[G]):
    seating: Seating
    game: G


class MatchMachine(Machine[Match[G]]):
    """One version of a game's rules, as a machine. Its first move is an `Open`."""

    sealed = True

    def __init__(self, rules: Game[G]) -> None:
        self.rules = rules
        self.name = rules.name
        self.version = rules.version
        self.reads_back_alike = rules.reads_back_alike
        generic: Any = Match
        self.state_type = generic[rules.state_type]

    def apply(self, state: Match[G] | None, move: Move, context: Context) -> Step[Match[G]]:
        if state is None:
            args = move.read(Open)
            stake = whole_number("stake", args.get("stake", 0), 0, ledger.MAX_AMOUNT)
            moved = () if args.get("notes_moves") else None
            seating = Seating(args["channel"], move.actor, stake, context.now, context.now, moved=moved)
            table = Table(self.name, seating, move, context)
            game = self._open(table, move)
        elif move.name == VOID and "refunds" in move.args:
            table, game = Table(self.name, state.seating, move, context), state.game
            _void_without_rules(table, move)
            return Step(
                Match(table.seating, game), table.events, table.transfers, table.sends, _notices(table)
            )
        else:
            if move.name == ABANDON:
                move = replace(move, name=self._way_out(state.seating, move.actor))
            table = Table(self.name, state.seating, move, context)
            self.rules.screen(state.game, table, move)
            _check_current(state.seating, move)
            bookings.note_move(table, move)
            game = self.rules.extended(state.game, table) if bookings.keep_open(table) else state.game
            game = self._move(game, table, move)
            bookings.end_call_if_begun(table, state.seating)
            game = self._follow_absences(game, table, move, context)
        after = Match(table.seating, game)
        if table.seating.booking and table.seating.is_over:
            scores = self.rules.scores(game, table.seating)
            table.sends.append(bookings.report(table, self._placings(after), scores))
        told, facts = _notices(table, is_new=state is None), self._facts(after, table, move, context)
        if state is None:
            facts += opening_facts(table, self.name, context.hall)
        return Step(after, table.events, table.transfers, table.sends, told, table.last_closed, facts=facts)

    def view(self, state: Match[G], viewer: str | None) -> View:
        seating, current = state.seating, state.seating.round
        paid = seating.is_over and seating.pot > 0
        shared: MatchView = {
            "game": self.name,
            "rulesVersion": self.version,
            "phase": seating.status,
            "status": seating.status,
            "host": seating.host,
            "seats": seating.size,
            "stake": seating.stake,
            "pot": seating.pot,
            "players": [_seat_view(seating, seat) for seat in seating.seats],
            "awaited": self._awaited(state),
            "payouts": [seating.payouts.get(seat.player, 0) for seat in seating.seats] if paid else [],
            "houseCut": seating.house_cut,
            "placings": self._placings(state),
            "endReason": seating.end_reason,
            "timeoutAt": seating.countdown.deadline if seating.countdown else 0,
            "deadline": seating.countdown.deadline if seating.countdown else 0,
            "channel": seating.booking.home if seating.booking else seating.channel,
            "tournament": seating.booking.tournament if seating.booking else None,
            "acted": list(seating.booking.acted) if seating.booking else None,
            "createdAt": seating.created_at,
            "updatedAt": seating.updated_at,
            "round": current.number if current else None,
            "commitment": current.commitment if current else None,
            "roundSecret": current.secret if current else None,
        }
        return dict(self.rules.view(state.game, seating, viewer, shared))

    def timers(self, state: Match[G]) -> list[Due]:
        seating = state.seating
        if seating.is_paused:
            return []
        bots = filter(is_bot, self._awaited(state))
        timers = [Due(Move("bot_turn", bot), seating.updated_at, think=True) for bot in bots]
        if seating.countdown and seating.is_being_called:
            timers.append(bookings.call_timer(seating))
        elif seating.countdown:
            if seating.countdown.remind_at is not None:
                timers.append(Due(Move("remind"), seating.countdown.remind_at))
            timers.append(Due(Move("claim"), seating.countdown.deadline))
        return timers if seating.is_over else [*timers, *self.rules.timers(state.game, seating)]

    def listings(self, state: Match[G]) -> list[Listing]:
        seating = state.seating
        if seating.status not in BOARDS:
            return []
        rank = seating.updated_at if seating.is_over else seating.created_at
        row = Listing(BOARDS[seating.status], self.name, rank, channel=seating.channel)
        awaited = self._awaited(state)
        players = [*seating.people, *([seating.host] if seating.host and seating.is_standing else [])]
        own = [replace(row, player=player, urgent=player in awaited) for player in dict.fromkeys(players)]
        return [row, *own] if seating.channel else own

    def is_live(self, state: Match[G]) -> bool:
        return not state.seating.is_over

    def holds(self, state: Match[G]) -> int:
        return 0 if state.seating.is_over else state.seating.pot

    def think(self, state: Match[G], move: Move, context: Context) -> Move:
        if move.actor not in self._awaited(state):
            raise Refusal("wrong_turn")
        number = state.seating.round.number if state.seating.round else 0
        # Keyed, so that nothing a bot is seen to do says anything about the round's draws.
        seed = keyed(context.secrets.secret(number), f"bot|{move.actor}|{state.seating.updated_at}")
        chosen = self.rules.bot(self.view(state, move.actor), Draws(seed))
        return Move(chosen.name, move.actor, {**chosen.args, "nonce": digest(seed, "nonce")})

    def _facts(self, state: Match[G], table: Table, move: Move, context: Context) -> list[Fact]:
        is_finished = state.seating.status == "finished"
        if not (is_finished or table.scores):
            return []
        view = typed(MatchView, self.view(state, None) | {"id": table.id})
        told = (context.hall, context.now, view, table.scores, table.events)
        if not is_finished:
            return [Scored(*told)]
        is_given_up = move.name in (self.rules.resignation, "claim")
        is_thrown = is_given_up and _no_loser_has_moved(state.seating, view["placings"])
        return [MatchFinished(*told, _is_rated(state.seating, view["placings"]) and not is_thrown)]

    def _open(self, table: Table, move: Move) -> G:
        args = move.read(Open)
        table.set_clock(args["seconds"])
        options = args.get("options", {})
        if move.actor is None:
            options = {**options, "seats": len(args["players"])}
        game = self.rules.open(table, options)
        if move.actor is None:
            table.set_size(min(table.seating.size, len(args["players"])))
            table.start()
            for player in args["players"]:
                game = self._seat(game, table, player, {})
            if "booking" not in args:
                return game
            bookings.book(table, args["booking"], args["seconds"])
            return self.rules.extended(game, table)
        if table.seating.is_standing:
            return game
        game = self._seat(game, table, move.actor, options)
        for _ in range(args.get("bots", 0)):
            game = self._seat_bot(game, table)
        return game

    def _move(self, game: G, table: Table, move: Move) -> G:
        seating = table.seating
        match move.name:
            case "join":
                assert move.actor is not None
                if seating.status != "waiting" and not seating.seat_of(move.actor):
                    raise Refusal("table_full")
                return self._seat(game, table, move.actor, dict(move.args))
            case "bot":
                _require_lobby(table)
                table.require_host()
                return self._seat_bot(game, table)
            case "leave" | "remove":
                return self._unseat(game, table, move)
            case "cancel":
                _require_lobby(table)
                table.require_host()
                self._cancel(game, table, "cancelled")
            case "void":
                self._cancel(game, table, "called_off" if move.read(Void).get("by_tournament") else "voided")
            case "remind":
                table.remind(self._awaited(Match(seating, game)) or ([seating.host] if seating.host else []))
            case "claim":
                return self._claim(game, table)
            case name if name in bookings.OWN_MOVES:
                bookings.own_move(table, move)
                return self.rules.extended(game, table)
            case name if name == AWAY:
                absences.note(table, move.read(TableAway), self._shared_view(game, table))
            case name if name == RESEED:
                table.recommit()
                game = self.rules.reseeded(game, table)
                table.call("restored", self._awaited(Match(table.seating, game)))
            case name if name == EXTEND:
                table.extend(move.read(Extend)["gaps"])
                return self.rules.extended(game, table)
            case _:
                if move.name != self.rules.resignation:
                    _note_moved(table, move.actor)
                return self.rules.play(game, table, move)
        return game

    def _follow_absences(self, game: G, table: Table, move: Move, context: Context) -> G:
        if not table.seating.away:
            return game
        if move.actor:
            absences.note_return(table, move.actor, member_ref(context.hall, move.actor))
        has_moved = absences.hold_clock(
            table,
            self._shared_view(game, table),
            no_show_deadlines=self.rules.no_show_deadlines,
            earliest=self.rules.earliest_deadline(game),
        )
        return self.rules.extended(game, table) if has_moved else game

    def _shared_view(self, game: G, table: Table) -> MatchView:
        return typed(MatchView, self.view(Match(table.seating, game), None))

    def _way_out(self, seating: Seating, player: str | None) -> str:
        if not seating.seat_of(player):
            return "cancel"
        return self.rules.resignation if seating.status == "playing" else "leave"

    def _seat(self, game: G, table: Table, player: str, options: Data) -> G:
        only_table = self.rules.one_table_at_a_time and table.seating.host is not None
        return self.rules.seated(game, table, table.sit(player, only_table=only_table), options)

    def _seat_bot(self, game: G, table: Table) -> G:
        if table.seating.stake or table.seating.pot:
            raise Refusal("not_allowed", "bots_play_free")
        names = (f"{BOT_PREFIX}{number}" for number in range(1, table.seating.size + 2))
        return self._seat(game, table, next(name for name in names if not table.seating.seat_of(name)), {})

    def _unseat(self, game: G, table: Table, move: Move) -> G:
        _require_lobby(table)
        if move.name == "remove":
            table.require_host()
            if move.read(AboutPlayer)["player"] == move.actor:
                raise Refusal("not_allowed", "remove_host")
        seat = table.seat_of(move.read(AboutPlayer)["player"] if move.name == "remove" else move.actor)
        if seat.player == table.seating.host:
            self._cancel(game, table, "cancelled")
            return game
        table.stand(seat, refund=True)
        if move.name == "remove" and not is_bot(seat.player):
            table.announce("removed", player=seat.player)
        else:
            table.record("left" if move.name == "leave" else "removed", player=seat.player)
        return self.rules.unseated(game, table, seat)

    def _claim(self, game: G, table: Table) -> G:
        countdown = table.seating.countdown
        if countdown is None:
            raise Refusal("too_early", "no_deadline")
        if table.now < countdown.deadline:
            raise Refusal("too_early", at=countdown.deadline)
        if table.seating.status == "waiting":
            self._cancel(game, table, "expired")
            return game
        if bookings.lapse(table, self.rules):
            self._cancel(game, table, "no_show")
            return game
        return self.rules.timeout(game, table)

    def _cancel(self, game: G, table: Table, reason: str) -> None:
        table.cancel(reason, self.rules.refunds(game, table.seating))

    def _awaited(self, state: Match[G]) -> list[str]:
        return [] if state.seating.is_over else list(self.rules.awaited(state.game, state.seating))

    def _placings(self, state: Match[G]) -> list[list[str]]:
        if state.seating.status != "finished":
            return []
        return [list(place) for place in self.rules.placings(state.game, state.seating)]


def _notices(table: Table, *, is_new: bool = False) -> list[Notice]:
    """News goes first: it matters more than an edit when messages are scarce."""
    ends = not is_new and any(each.event and each.event.name == "finished" for each in table.news)
    card = Notice(table.seating.channel, surface=table.needs_move, about={"ends": True} if ends else None)
    ends_round = {"ends_round": table.last_closed is not None}
    news = [replace(each, about={**(each.about or {}), **ends_round}) for each in table.news]
    return bookings.routed(table.seating, [*news, card], is_new=is_new)


def _void_without_rules(table: Table, move: Move) -> None:
    """End a match whose game is missing or fails, handing back what the ledger says was paid in."""
    _check_current(table.seating, move)
    refunds = move.read(Void)["refunds"]
    if sum(refunds.values()) != table.seating.pot:  # Someone has paid or left since the ledger was read.
        raise Refusal("try_again")
    table.cancel("voided", refunds)
    if table.seating.booking:
        table.sends.append(bookings.report(table, [], None))


def _check_current(seating: Seating, move: Move) -> None:
    """The one gate for moves that come too late."""
    if seating.is_over:
        raise Refusal("match_over", seating.end_reason if seating.status == "cancelled" else "")
    if move.creates:
        raise Refusal("try_again")
    asked = move.read(TableMove).get("round")
    if asked is not None and (seating.round is None or asked != seating.round.number):
        raise Refusal("wrong_turn", "old_button")


def _is_rated(seating: Seating, placings: list[list[str]]) -> bool:
    """Whether a finished match changes ratings.

    Only a result among people, and not one that they all walked away from.
    """
    abandoned = seating.end_reason == "timeout" and len(placings) == 1
    return bool(placings) and len(seating.people) == len(seating.seats) > 1 and not abandoned


def _note_moved(table: Table, player: str | None) -> None:
    seating = table.seating
    if player and seating.moved is not None and player not in seating.moved and seating.seat_of(player):
        table.seating = replace(seating, moved=(*seating.moved, player))


def _no_loser_has_moved(seating: Seating, placings: list[list[str]]) -> bool:
    losers = {player for place in placings[1:] for player in place}
    return seating.moved is not None and bool(losers) and losers.isdisjoint(seating.moved)


def _require_lobby(table: Table) -> None:
    if table.seating.status != "waiting":
        raise Refusal("wrong_phase", "under_way")


def _seat_view(seating: Seating, seat: Seat) -> SeatView:
    sealed = seating.sealed.get(seat.number)
    return {
        "addr": seat.player,
        "seat": seat.number,
        "bot": is_bot(seat.player),
        "commit": sealed.commit if sealed else "",
    }
