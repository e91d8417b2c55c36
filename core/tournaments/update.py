"""The tournament during one move: its state as it changes, and the move's effects."""

from typing import Any

from core.frozen import replace
from core.machines import ledger
from core.machines.chance import Draws, digest
from core.machines.machine import Context, Due, Event, Fact, Fields, Move, Notice, Step
from core.matches.match import match_ref
from core.players.careers import Placed
from core.players.state import member_ref
from core.tournaments.cup import Contest, Cup, Entrant
from core.tournaments.events import ResultLine, Told

# The two rounds of chance that a tournament commits to when it opens.
SEEDING_ROUND, TIE_BREAK_ROUND = 0, 1


class CupUpdate:
    """Collects what one move does to a tournament, to be returned as a `Step`."""

    def __init__(self, cup: Cup, context: Context) -> None:
        self.cup = replace(cup, updated_at=context.now)
        self.context = context
        self.now = context.now
        self.sends: list[Due] = []
        self.facts: list[Fact] = []
        self._events: list[Event] = []
        self._transfers: list[ledger.Transfer] = []
        self._news: list[Notice] = []
        self._escrow = ledger.escrow(context.hall, context.ref)

    @property
    def has_news(self) -> bool:
        return any(notice.channel == self.cup.channel for notice in self._news)

    def step(self, *, shown: bool = True, surface: bool = False) -> Step[Cup]:
        """The move's result. Unless it is not `shown`, the live card is redrawn too."""
        card = [Notice(self.cup.channel, surface=surface or self.has_news)] if shown else []
        notices = [*self._news, *card]
        return Step(self.cup, self._events, self._transfers, self.sends, notices, facts=self.facts)

    def change(self, **changes: Any) -> None:
        self.cup = replace(self.cup, **changes)

    def set_entrant(self, index: int, entrant: Entrant) -> None:
        entrants = self.cup.entrants
        self.change(entrants=(*entrants[:index], entrant, *entrants[index + 1 :]))

    def change_entrant(self, index: int, **changes: Any) -> None:
        self.set_entrant(index, replace(self.cup.entrants[index], **changes))

    def add_result(self, line: ResultLine) -> None:
        """Keep a line for the next announcement."""
        self.change(results=(*self.cup.results, line))

    def set_contest(self, index: int, contest: Contest) -> None:
        self.change(ties=(*self.cup.ties[:index], contest, *self.cup.ties[index + 1 :]))

    def record(self, name: str, data: Fields) -> None:
        """Journal an event without telling the channel."""
        self._events.append(Event(name, data))

    def announce(self, name: str, data: Fields | None = None, then: Move | None = None) -> None:
        """Journal an event and tell the channel. The move `then` is made once that message is out."""
        self.record(name, data or {})
        self._news.append(Notice(self.cup.channel, self._events[-1], then=Due(then) if then else None))

    def tell(self, entrant: Entrant, name: str, *, or_channel: bool) -> None:
        """Tell one player in private. If that fails, they may be told in the channel."""
        self.record(name, Told(player=entrant.player))
        fallback = self.cup.channel if or_channel else None
        if entrant.direct:
            self._news.append(Notice(entrant.direct, self._events[-1], fallback=fallback))
        elif fallback:
            self._news.append(Notice(fallback, self._events[-1]))

    def send_to_table(self, match: str, name: str, args: Fields | None = None) -> None:
        """Make a move at one of its tables.

        It has its own transaction, so that a table that has just ended cannot refuse the whole move.
        """
        self.sends.append(Due(Move(name, args=args or {}), at=self.now, to=match_ref(match)))

    def send_place(self, player: str, place: int) -> None:
        """Add a final place to a player's career.

        It has its own transaction, so that a big field does not hold up the prizes.
        """
        terms, entrants = self.cup.terms, len(self.cup.entrants)
        args = Placed(
            id=self.context.ref.id, name=terms.name, game=terms.game, place=place, entrants=entrants
        )
        self.sends.append(
            Due(Move("placed", args=args), at=self.now, to=member_ref(self.context.hall, player))
        )

    def collect(self, player: str | None, amount: int, reason: str) -> None:
        """Add to the pot from a player's wallet or, with None, from the house."""
        self._transfers += ledger.transfer(self._account(player), self._escrow, amount, reason)

    def pay(self, player: str | None, amount: int, reason: str) -> None:
        """Pay from the pot to a player or, with None, to the house."""
        self._transfers += ledger.transfer(self._escrow, self._account(player), amount, reason)

    def draws(self, number: int, *label: object) -> Draws:
        """Chance from the secret of round `number`. Each `label` gives different draws."""
        return Draws(digest("draws", self.context.ref.id, self.context.secrets.secret(number), *label))

    def publish_secrets(self, rounds: int) -> None:
        """Make public the secrets of the first `rounds` rounds, so that their draws can be checked."""
        shown = self.cup.secrets
        self.change(secrets=(*shown, *map(self.context.secrets.secret, range(len(shown), rounds))))

    def recommit(self) -> None:
        """Commit what has not been published to a new secret."""
        kept, rounds = len(self.cup.secrets), len(self.cup.commitments)
        fresh = map(self.context.secrets.commitment, range(kept, rounds))
        self.change(commitments=(*self.cup.commitments[:kept], *fresh))

    def _account(self, player: str | None) -> str:
        hall = self.context.hall
        return ledger.house(hall) if player is None else ledger.wallet(hall, player)
