"""The table during one move: what rules can do with seats, chips, rounds and the clock."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.frozen import replace
from core.machines import ledger
from core.machines.chance import Draws, digest, keyed
from core.machines.machine import Context, Due, Event, Fields, Move, Notice
from core.machines.refusals import Refusal
from core.matches.finished import Score
from core.matches.largest_pots import Size, leaders_ref
from core.matches.moves import RoundClosed, RoundOpened, TableMove
from core.matches.seating import Absence, Booking, Countdown, Round, Sealed, Seat, Seating, is_bot
from core.matches.telling import PROMPT_SECONDS, SLOW_SECONDS, About, stage_of
from core.players.reminders import Remind, Summon
from core.players.seats import Sit, Stand
from core.players.state import HOSTING, member_ref

REMINDER_PERCENT = 80
MERGE_SECONDS = 12 * 3600  # The most that a reminder is brought forward to join another.


class Table:
    """What a game's rules act through.

    It collects one move's effects. It starts from an immutable `Seating`, so a refusal leaves no trace.
    """

    def __init__(self, game: str, seating: Seating, move: Move, context: Context) -> None:
        self.id = context.ref.id
        self.now = context.now
        self.seating = replace(seating, updated_at=context.now)
        self.events: list[Event] = []
        self.transfers: list[ledger.Transfer] = []
        self.sends: list[Due] = []
        self.scores: list[Score] = []
        self.news: list[Notice] = []
        self.needs_move = False
        self.last_closed: int | None = None
        self._game = game
        # The turn that this move ends was played at once, so its players are there, however long the clock.
        clock = seating.countdown if seating.status == "playing" else None
        self._was_prompt = clock is not None and context.now - clock.started <= PROMPT_SECONDS
        self._move = move
        self._args = move.read(TableMove)
        self._context = context
        self._escrow = ledger.escrow(context.hall, context.ref)

    # Telling people

    def record(self, name: str = "", /, **data: Any) -> None:
        """Journal a public fact. Its `data` may have any keys."""
        self.events.append(Event(name or data.pop("name"), data))

    def announce(self, name: str = "", /, **data: Any) -> None:
        """Journal a public fact and tell the channel in a new message."""
        self.record(name, **data)
        self.news.append(
            Notice(self.seating.channel, self.events[-1], about=About(late=self._move.name == "claim"))
        )

    def call(self, name: str, players: Sequence[str], **data: Any) -> None:
        """Announce that these players are awaited, and bring a buried card back into sight."""
        self.needs_move = True
        people = [player for player in players if not is_bot(player)]
        self.announce(name, players=people, **data)
        clock = self.seating.countdown
        merge_from = None
        is_slow = clock is not None and clock.deadline - clock.started >= SLOW_SECONDS
        if clock and clock.remind_at and is_slow:  # Its reminder may be merged with another's.
            merge_from = max((clock.started + clock.deadline) // 2, clock.remind_at - MERGE_SECONDS)
        # Whoever is at a quick table, or has just moved, is most likely looking at it.
        later = [each for each in people if each == self._move.actor or self._is_watching(each, is_slow)]
        about = About(
            late=self._move.name == "claim",
            stage=stage_of(self.seating.status, self._turn()["round"]),
            now=[each for each in people if each not in later],
            later=later,
        )
        self.news[-1] = replace(self.news[-1], about=about)
        for player in people if self.seating.channel else ():  # How they hear of it is their own setting.
            summon = Summon(**self._turn(), merge_from=merge_from, is_watching=player in later)
            self._tell_member(player, "call", summon)

    def score(
        self, player: str, points: int = 0, played: int = 0, *, against_house: bool = False, **tallies: int
    ) -> None:
        """Add to a player's record and `tallies` in this game. Beating only house bots counts for nothing."""
        if not is_bot(player) and (against_house or len(self.seating.people) > 1):
            self.scores.append(Score(player, points, played, tallies))

    # Seats

    def set_size(self, seats: int) -> None:
        self._change(size=seats)

    def set_booking(self, booking: Booking) -> None:
        self._change(booking=booking)

    def set_absence(self, player: str, absence: Absence) -> None:
        self._change(away={**self.seating.away, player: absence})

    def make_standing(self) -> None:
        """Make it a table that outlives its players: its host is not seated, and it never expires."""
        self._change(is_standing=True, countdown=None)
        self._tell_member(self.seating.host, "sit", self._sitting(self.id + HOSTING, only_table=False))

    def reopen(self) -> None:
        """Free a standing table's seats. Their stakes stay in the pot."""
        for seat in self.seating.seats:
            self.stand(seat, refund=False)
        self._change(status="waiting", countdown=None)

    def seat_of(self, player: str | None) -> Seat:
        seat = self.seating.seat_of(player)
        if seat is None:
            raise Refusal("not_seated", "" if player == self._move.actor else "other", player=player)
        return seat

    def require_host(self) -> None:
        if self.seating.host is None or self._move.actor != self.seating.host:
            raise Refusal("not_host", "" if self.seating.host else "no_host", player=self.seating.host)

    def sit(self, player: str, *, only_table: bool = False) -> Seat:
        """Give a player the first free seat and take the stake."""
        seats = self.seating.seats
        if self.seating.seat_of(player):
            raise Refusal("already_seated")
        if self.seating.is_full:
            raise Refusal("table_full")
        seat = Seat(min(set(range(self.seating.size)) - {taken.number for taken in seats}), player)
        self._change(seats=tuple(sorted((*seats, seat), key=lambda each: each.number)))
        self.collect(player, self.seating.stake)
        self._tell_member(player, "sit", self._sitting(self.id, only_table=only_table))
        self.record("joined", player=player, seat=seat.number)
        return seat

    def stand(self, seat: Seat, *, refund: bool) -> None:
        """Free a seat in a match that goes on, dropping what it had sealed."""
        self._change(seats=tuple(each for each in self.seating.seats if each != seat))
        if self.seating.round:
            kept = {number: choice for number, choice in self.seating.sealed.items() if number != seat.number}
            self._change(round=replace(self.seating.round, sealed=kept))
        if refund:
            self._pay(seat.player, self.seating.stake, "refund")
            self._change(pot=self.seating.pot - self.seating.stake)
        self._tell_member(seat.player, "stand", Stand(match=self.id))

    # Chips and endings

    def collect(self, player: str, amount: int, reason: str = "stake") -> None:
        """Add to the pot from anyone's wallet."""
        self.transfers += ledger.transfer(
            ledger.wallet(self._context.hall, player), self._escrow, amount, reason
        )
        self._change(pot=self.seating.pot + amount)

    def rank_by_pot(self) -> None:
        """Report a standing table's pot. If it has become the hall's largest, the rules get that move."""
        size = 0 if self.seating.is_over else self.seating.pot
        move = Move("size", args=Size(match=self.id, size=size), creates="leaders")
        self.sends.append(Due(move, to=leaders_ref(self._context.hall, self._game)))

    def start(self) -> None:
        """Close the lobby: nobody can leave or cancel, and a deadline is now the game's to judge."""
        self._change(status="playing")

    def stakes(self) -> dict[str, int]:
        return dict.fromkeys(self.seating.people, self.seating.stake)

    def finish(
        self, reason: str, payouts: Mapping[str, int] | None, points: Mapping[str, int] | None = None
    ) -> None:
        """End with a result. The house keeps what is not paid out; no `payouts` hands the stakes back."""
        self._change(status="finished")
        self._end(reason, payouts, points or {})
        self.announce("finished", reason=reason)

    def cancel(self, reason: str, refunds: Mapping[str, int] | None = None) -> None:
        """End without a result, handing back `refunds` or else the stakes."""
        self._change(status="cancelled")
        self._end(reason, refunds, {})
        self.announce("cancelled", reason=reason, by=self._move.actor)

    # Rounds

    def open_round(self, number: int) -> None:
        """Commit to a round's chance. Show the commitment before anyone acts."""
        commitment = self._context.secrets.commitment(number)
        self._change(round=Round(number, commitment))
        self.record("round_opened", **RoundOpened(round=number, commitment=commitment))

    def recommit(self) -> None:
        """Commit the open round, if there is one, to a new secret. What is sealed stays."""
        current = self.seating.round
        if current and current.secret is None:
            commitment = self._context.secrets.commitment(current.number)
            self._change(round=replace(current, commitment=commitment))
            self.record("round_opened", **RoundOpened(round=current.number, commitment=commitment))

    def seal(self, seat: Seat, choice: str) -> None:
        """Keep a seat's secret choice for this round, replacing an earlier one."""
        current = self._current_round()
        luck, nonce = self._args.get("luck", ""), self._args.get("nonce", "")
        commit = digest("seal", self.id, current.number, seat.number, self.salt(seat), choice, luck, nonce)
        sealed = {**current.sealed, seat.number: Sealed(choice, luck, nonce, commit)}
        self._change(round=replace(current, sealed=sealed))
        self.record("sealed", player=seat.player, commit=commit)

    def salt(self, seat: Seat) -> str:
        """A value to hash with a seat's choice, or a few choices could be tried against the hash."""
        return keyed(self.round_secret(), f"salt|{seat.number}|{self._args.get('nonce', '')}")

    def round_secret(self) -> str:
        """This round's secret, for rules that mix their own seed.

        Nothing public may depend on it until the round is closed.
        """
        return self._context.secrets.secret(self._current_round().number)

    def draws(self) -> Draws:
        """This round's chance, mixed with everything sealed so far."""
        current = self._current_round()
        commits = [current.sealed[number].commit for number in sorted(current.sealed)]
        return Draws(digest("draws", self.id, self.round_secret(), *commits))

    def close_round(self) -> None:
        """Publish the round's secret, so that anyone can check it."""
        current, secret = self._current_round(), self.round_secret()
        self.last_closed = current.number
        self._change(round=replace(current, secret=secret))
        self.record("round_closed", **RoundClosed(round=current.number, secret=secret))

    # The clock

    def set_clock(self, seconds: int) -> None:
        remind_at = self.now + seconds * REMINDER_PERCENT // 100
        self._change(countdown=Countdown(self.now, self.now + seconds, remind_at))

    def postpone(self, seconds: int) -> None:
        """Move the deadline on into a time of grace, which has no reminder."""
        countdown = self.seating.countdown
        assert countdown is not None
        self._change(countdown=replace(countdown, deadline=countdown.deadline + seconds, remind_at=None))

    def shift_clock(self, seconds: int, stopped_until: int | None = None) -> None:
        """Move the deadline and its reminder together."""
        clock = self.seating.countdown
        assert clock is not None
        remind_at = None if clock.remind_at is None else clock.remind_at + seconds
        stopped_until = clock.stopped_until if stopped_until is None else stopped_until
        self._change(countdown=Countdown(clock.started, clock.deadline + seconds, remind_at, stopped_until))

    def remind(self, players: Sequence[str]) -> None:
        countdown = self.seating.countdown
        if countdown is None or countdown.remind_at is None or self.now < countdown.remind_at:
            raise Refusal("too_early", "no_deadline")
        self._change(countdown=replace(countdown, remind_at=None))
        if self.now >= countdown.deadline:
            return
        if self.seating.status == "waiting":
            self.call("reminded", players)
        else:
            self.needs_move = True
            for player in players if self.seating.channel else ():
                self._tell_member(player, "remind", self._turn())

    def extend(self, gaps: Sequence[Sequence[int]], *, announce: bool = True) -> None:
        """Give back the time that outages took from the running clock."""
        countdown = self.seating.countdown
        if countdown is None:
            return
        lost = 0
        for start, end in gaps:
            if start < countdown.deadline + lost:
                lost += max(0, end - max(start, countdown.started))
        if lost:
            self.shift_clock(lost)
        if lost and announce:
            self.announce("extended", seconds=lost, back=gaps[-1][1], deadline=countdown.deadline + lost)

    def _end(self, reason: str, payouts: Mapping[str, int] | None, points: Mapping[str, int]) -> None:
        owed = self.stakes() if payouts is None else payouts
        paid = {player: amount for player, amount in owed.items() if amount}
        for player, amount in paid.items():
            self._pay(
                player, amount, "refund" if payouts is None or self.seating.status == "cancelled" else "prize"
            )
        cut = self.seating.pot - sum(paid.values())
        self.transfers += ledger.transfer(self._escrow, ledger.house(self._context.hall), cut, "cut")
        self._change(payouts=paid, house_cut=cut, end_reason=reason, countdown=None)
        for player in self.seating.people:
            self._tell_member(player, "stand", Stand(match=self.id))
            if points.get(player):
                self.scores.append(Score(player, points[player]))
        if self.seating.is_standing:
            self._tell_member(self.seating.host, "stand", Stand(match=self.id + HOSTING))
            self.rank_by_pot()

    def _pay(self, player: str, amount: int, reason: str) -> None:
        self.transfers += ledger.transfer(
            self._escrow, ledger.wallet(self._context.hall, player), amount, reason
        )

    def _is_watching(self, player: str, is_slow: bool) -> bool:
        if self._move.name in ("claim", "remind") or not self.seating.seat_of(player):
            return False
        if self.seating.status == "waiting":  # A lobby's clock is long, but it may have only just opened.
            return self.now - self.seating.created_at < SLOW_SECONDS
        return not is_slow or self._was_prompt

    def _turn(self) -> Remind:
        current = self.seating.round
        return Remind(match=self.id, round=current.number if current else None, channel=self.seating.channel)

    def _sitting(self, seat: str, *, only_table: bool) -> Sit:
        only, limit = self._game if only_table else "", self._args.get("max_matches")
        return Sit(match=seat, only=only, limit=limit, booked=self.seating.host is None)

    def _tell_member(self, player: str | None, name: str, args: Fields) -> None:
        if player and not is_bot(player):
            self.sends.append(Due(Move(name, args=args), to=member_ref(self._context.hall, player)))

    def _current_round(self) -> Round:
        current = self.seating.round
        assert current is not None and current.secret is None, "the rules have no round open"
        return current

    def _change(self, **changes: Any) -> None:
        self.seating = replace(self.seating, **changes)
