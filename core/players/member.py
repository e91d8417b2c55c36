"""The member machine, which hands each move to the part whose job it is."""

from collections.abc import Callable, Mapping

from core.machines.machine import Context, Listing, Machine, Move, Step
from core.machines.refusals import Refusal
from core.players import away, closed_accounts, records, reminders, rerating, seats, wallets
from core.players.state import Member, MemberView, member_view

MOVES: Mapping[str, Callable[[Member, Move, Context], Step[Member]]] = {
    "daily": wallets.daily,
    "give": wallets.give,
    "sit": seats.sit,
    "stand": seats.stand,
    "enter": seats.enter,
    "score": records.add_score,
    "placed": records.add_place,
    "rate": rerating.gather,
    "rated": rerating.set_rating,
    "notify": reminders.choose,
    "call": reminders.summon,
    "remind": reminders.remind,
    "away": away.go,
    "back": away.back,
}


class MemberMachine(Machine[Member]):
    name = "member"
    state_type = Member
    reads_back_alike = True
    upgrades = True

    def apply(self, state: Member | None, move: Move, context: Context) -> Step[Member]:
        if move.name == "bequeath":
            return closed_accounts.hand_over(state, move, context)
        if move.name == "inherit":
            return closed_accounts.take_over(state, move, self.state_type)
        if state is None:
            return wallets.open_wallet(move, context)
        if move.name not in MOVES:
            raise Refusal("already_member" if move.name == "open" else "unknown_command")
        return MOVES[move.name](state, move, context)

    def view(self, state: Member, viewer: str | None) -> MemberView:
        return member_view(state, viewer)

    def listings(self, state: Member) -> list[Listing]:
        return [] if state.heir else records.leaderboard_rows(state)
