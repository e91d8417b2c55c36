"""One challenger at a time against the house: for a pot that grows, or for practice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.api import (
    MAX_AMOUNT,
    NOW_LARGEST,
    Data,
    Draws,
    Game,
    MatchView,
    Move,
    Refusal,
    Seat,
    Seating,
    Table,
    digest,
    typed,
    whole_number,
)
from core.games.shootout import records
from core.games.shootout.config import Config, checked_timeout
from core.games.shootout.house import HOUSES, house_plan, house_shot
from core.games.shootout.kick import Plan, Shot
from core.games.shootout.moves import (
    CameFree,
    Join,
    Kicked,
    KickMove,
    NowLargest,
    Settled,
    TableOptions,
    Tallies,
    ToppedUp,
    TopUp,
)
from core.games.shootout.records import KickRecord
from core.games.shootout.score import verdict
from core.games.shootout.views import AttemptTotals, PotView, RunningAttempt, SettledAttempt

MIN_POT, MIN_FEE = 10, 1
FIRST_ROUND = 1  # Each attempt is a round.
MOST_WATCHERS = 20  # As many as one message can mention; the earliest make way.


@dataclass(frozen=True, slots=True)
class Attempt:
    """A challenger's shootout against the house, while it lasts."""

    player: str
    luck: str
    joined_at: int
    acted_at: int
    kicks: tuple[KickRecord, ...] = ()

    @property
    def next_move(self) -> str:
        return "keep" if len(self.kicks) % 2 else "kick"


@dataclass(frozen=True, slots=True)
class Pot:
    """A pot's or a practice's state between moves.

    Of settled attempts it keeps the count and the last one's totals. `chance` is in thousandths.
    `lent` has the top-ups of wallets too new to give, which a cancelled pot hands back.
    """

    mode: Literal["pot", "practice"]
    config: Config
    timeout: int
    house: str
    chance: int
    seed_pot: int = 0
    attempts: int = 0
    attempt: Attempt | None = None
    last: SettledAttempt | None = None
    watchers: tuple[str, ...] = ()
    lent: dict[str, int] = field(default_factory=dict)


class PotRules(Game[Pot]):
    """The rules of a pot, and of a practice, which is one attempt for no chips."""

    name = "shootout"
    state_type = Pot
    creator_percent = 20

    def open(self, table: Table, options: Data) -> Pot:
        given = typed(TableOptions, options)
        config, house = Config.parse(given.get("config", "")), given.get("house", "pro")
        if house not in HOUSES:
            raise Refusal("bad_option", "choice", option="house", choices=list(HOUSES))
        table.set_size(1)
        table.open_round(FIRST_ROUND)
        timeout, chance = given.get("timeout"), given.get("chance", 0)
        if given["mode"] == "practice":
            return Pot("practice", config, checked_timeout(timeout), house, chance)
        seed_pot: int = given.get("pot", 0)
        whole_number("pot", seed_pot, MIN_POT, MAX_AMOUNT)
        whole_number("fee", table.seating.stake, MIN_FEE, MAX_AMOUNT)
        pot = Pot("pot", config, checked_timeout(timeout), "pro", chance, seed_pot)
        table.make_standing()
        table.collect(_creator(table.seating), seed_pot)
        table.rank_by_pot()
        return pot

    def screen(self, game: Pot, table: Table, move: Move) -> None:
        if table.seating.is_over:
            return
        if move.name == "join" and game.attempt:
            raise Refusal("table_full", "yours" if move.actor == game.attempt.player else "busy")
        if move.name == "cancel":
            table.require_host()
            if game.attempts:
                raise Refusal("wrong_phase", "touched")

    def seated(self, game: Pot, table: Table, seat: Seat, options: Data) -> Pot:
        table.start()
        table.set_clock(game.timeout)
        if game.mode == "pot":
            table.rank_by_pot()
        attempt = Attempt(seat.player, typed(Join, options).get("luck", ""), table.now, table.now)
        watchers = tuple(watcher for watcher in game.watchers if watcher != seat.player)
        return replace(game, attempts=game.attempts + 1, attempt=attempt, watchers=watchers)

    def play(self, game: Pot, table: Table, move: Move) -> Pot:
        if move.name in ("kick", "keep", "forfeit"):
            if game.attempt is None:
                raise Refusal("wrong_phase", "open")
            if move.name == "forfeit":
                return self._forfeit(game, game.attempt, table, move)
            return self._kick(game, game.attempt, table, move)
        if game.mode != "pot" or move.name not in ("topup", "watch", NOW_LARGEST):
            raise Refusal("wrong_phase", "not_a_pot")
        if move.name == NOW_LARGEST:
            table.announce(NOW_LARGEST, **NowLargest(pot=table.seating.pot))
            return game
        assert move.actor is not None
        if move.name == "watch":
            return _watched(game, move.actor)
        amount: int = move.read(TopUp).get("amount", 0)
        whole_number("amount", amount, 1, MAX_AMOUNT)
        table.collect(move.actor, amount, "topup")
        table.record("topped_up", **ToppedUp(player=move.actor, amount=amount))
        table.rank_by_pot()
        if move.actor == table.seating.host:
            return replace(game, seed_pot=game.seed_pot + amount)
        if move.read(TopUp).get("is_new"):
            return replace(game, lent={**game.lent, move.actor: game.lent.get(move.actor, 0) + amount})
        return game

    def timeout(self, game: Pot, table: Table) -> Pot:
        assert game.attempt is not None
        return self._settle(game, game.attempt, table, "forfeited", timed_out=True)

    def refunds(self, game: Pot, seating: Seating) -> Mapping[str, int]:
        """What goes back if a pot is cancelled.

        New wallets get their top-ups back, and the rest of an untouched pot is the creator's. Once it has
        been tried, they get their own chips, and a challenger the fee.
        """
        rest = seating.pot - sum(game.lent.values())
        owed = {_creator(seating): game.seed_pot if game.attempts else rest, **game.lent}
        if game.attempt:
            owed[game.attempt.player] = owed.get(game.attempt.player, 0) + seating.stake
        return owed

    def awaited(self, game: Pot, seating: Seating) -> Sequence[str]:
        return [game.attempt.player] if game.attempt else []

    def view(self, game: Pot, seating: Seating, viewer: str | None, shared: MatchView) -> PotView:
        attempt = None if seating.is_over else game.attempt
        is_won = seating.end_reason == "won"
        cut = self._cut(seating.pot)
        return {
            **shared,
            "mode": game.mode,
            "phase": {"waiting": "open", "finished": seating.end_reason}.get(seating.status, seating.status),
            "pot": 0 if seating.status == "cancelled" else seating.pot,
            "round": shared["round"] or FIRST_ROUND,
            "fee": seating.stake,
            "prize": 0 if seating.status == "cancelled" else seating.pot - cut,
            "payouts": [seating.pot - cut] if is_won and seating.pot else shared["payouts"],
            "creator": {"addr": _creator(seating)},
            "creatorCut": cut if is_won else 0,
            "winner": {"addr": game.last["addr"]} if is_won and game.last else None,
            "config": game.config.view(),
            "house": game.house,
            "timeout": game.timeout,
            "chance": game.chance / 1000,
            "attempts": game.attempts,
            "attempt": _running_view(game, attempt, seating) if attempt else None,
            "lastAttempt": game.last,
        }

    def placings(self, game: Pot, seating: Seating) -> Sequence[Sequence[str]]:
        return [[seat.player] for seat in seating.seats]

    def bot(self, view: PotView, draws: Draws) -> Move:
        return Move("forfeit")  # A house bot is never seated here: the house is the opponent.

    def _kick(self, pot: Pot, attempt: Attempt, table: Table, move: Move) -> Pot:
        table.seat_of(move.actor)
        args, index = move.read(KickMove), len(attempt.kicks)
        made_for: int | None = args.get("at")
        if made_for not in (None, index):
            raise Refusal("wrong_turn", "old_kick")
        if move.name != attempt.next_move:
            raise Refusal("wrong_phase", attempt.next_move)
        nonce: str = args.get("nonce", "")
        # Hashed, so that a seed that has been shown says nothing of the secret or of the next.
        seed = digest("kick", table.id, table.round_secret(), index, attempt.luck, nonce)
        if move.name == "kick":
            by, shot = attempt.player, Shot.checked(args["shot"])
            plan = house_plan(bytes.fromhex(seed), pot.house)
        else:
            by, plan = records.HOUSE, Plan.checked(args["plan"])
            shot = house_shot(bytes.fromhex(seed), pot.config, pot.house)
        kicks = (*attempt.kicks, records.take_kick(index, by, shot, plan, seed, pot.config, table.now))
        table.record("kicked", **Kicked(kick=kicks[-1], goals=records.goals(kicks)))
        attempt = replace(attempt, kicks=kicks, acted_at=table.now)
        if ending := verdict(records.goals(kicks), pot.config.win_by):
            return self._settle(pot, attempt, table, ending)
        table.set_clock(pot.timeout)
        return replace(pot, attempt=attempt)

    def _forfeit(self, pot: Pot, attempt: Attempt, table: Table, move: Move) -> Pot:
        countdown, claimed = table.seating.countdown, move.actor != attempt.player
        if claimed and countdown and table.now < countdown.deadline:
            raise Refusal("too_early", "challenger", seconds=countdown.deadline - table.now)
        return self._settle(pot, attempt, table, "forfeited", timed_out=claimed)

    def _settle(
        self, pot: Pot, attempt: Attempt, table: Table, status: str, *, timed_out: bool = False
    ) -> Pot:
        """End an attempt: pay out if it was won, or else open the pot to the next challenger."""
        seating = table.seating
        last: SettledAttempt = {
            **_totals(pot, attempt, seating),
            "status": status,
            "timedOut": timed_out,
            "endedAt": table.now,
        }
        table.announce("settled", **Settled(attempt=last, kicks=list(attempt.kicks), pot=seating.pot))
        table.close_round()
        if pot.mode == "pot" and attempt.player != seating.host:  # A creator's own pot proves nothing.
            own = records.goals(attempt.kicks)[::2]
            tallies = Tallies(kicks=len(own), goals=sum(own))
            panenkas = records.panenkas(attempt.kicks, attempt.player)
            points = int(status == "won")
            table.score(attempt.player, points, played=1, against_house=True, **tallies, **panenkas)
        if status == "won":
            payouts = {attempt.player: seating.pot - self._cut(seating.pot)}
            payouts[_creator(seating)] = payouts.get(_creator(seating), 0) + self._cut(seating.pot)
            table.finish("won", payouts)
        elif pot.mode == "practice":
            table.finish(status, {})
        else:
            table.reopen()
            table.open_round(pot.attempts + 1)
            if pot.watchers:
                table.call("free", pot.watchers, **CameFree(round=pot.attempts + 1))
        return replace(pot, attempt=None, last=last, watchers=())

    def _cut(self, pot: int) -> int:
        return pot * self.creator_percent // 100


def _creator(seating: Seating) -> str:
    assert seating.host is not None
    return seating.host


def _watched(pot: Pot, player: str) -> Pot:
    if pot.attempt is None:
        raise Refusal("wrong_phase", "free")
    if pot.attempt.player == player:
        raise Refusal("already_seated")
    return replace(
        pot, watchers=(*(each for each in pot.watchers if each != player), player)[-MOST_WATCHERS:]
    )


def _running_view(pot: Pot, attempt: Attempt, seating: Seating) -> RunningAttempt:
    return {**_totals(pot, attempt, seating), "next": attempt.next_move, "kicks": list(attempt.kicks)}


def _totals(pot: Pot, attempt: Attempt, seating: Seating) -> AttemptTotals:
    scored = records.goals(attempt.kicks)
    mine, theirs = scored[::2], scored[1::2]
    return {
        "number": pot.attempts,
        "addr": attempt.player,
        "fee": seating.stake,
        "playerKicks": len(mine),
        "playerGoals": sum(mine),
        "houseKicks": len(theirs),
        "houseGoals": sum(theirs),
        "joinedAt": attempt.joined_at,
        "lastActionAt": attempt.acted_at,
    }
