"""The machine that makes reversals and resets. What it remembers is in the store's rows."""

from typing import NotRequired, TypedDict

from core.frozen import frozen
from core.halls.moderation import ResetAll
from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import (
    Context,
    DirectoryChange,
    Due,
    Event,
    Fields,
    Machine,
    Move,
    Notice,
    Ref,
    Step,
    View,
)
from core.machines.refusals import Refusal
from core.order.reversals import Undoing, transfers_for
from core.store.dealings import NoteReversal
from core.store.resets import AdvanceReset, RequireBalances

CORRECTIONS = "corrections"
RESET_DONE = "reset_done"


def corrections_ref(hall: str) -> Ref:
    return Ref(CORRECTIONS, hall)


def correction(hall: str, name: str, args: Fields) -> Due:
    return Due(Move(name, args=args, creates=CORRECTIONS), to=corrections_ref(hall))


@frozen
class Corrections:
    """It has no state of its own."""


class Reverse(TypedDict):
    undoings: list[Undoing]


class Reset(TypedDict):
    """Bring wallets to `amount`. A page of a reset of all has the `span` of players that it covers."""

    amount: int
    balances: dict[str, int]  # By player, as they were read.
    span: NotRequired[list[str]]


class EndReset(ResetAll):
    after: str
    channel: str


class CorrectionsMachine(Machine[Corrections]):
    name = CORRECTIONS
    state_type = Corrections

    def apply(self, state: Corrections | None, move: Move, context: Context) -> Step[Corrections]:
        match move.name:
            case "reverse":
                return _reverse(move.read(Reverse)["undoings"])
            case "reset":
                return _reset(move.read(Reset), context.hall)
            case "end_reset":
                return _end_reset(move.read(EndReset), context.hall)
        raise Refusal("unknown_command")

    def view(self, state: Corrections, viewer: str | None) -> View:
        return {}


def _reverse(undoings: list[Undoing]) -> Step[Corrections]:
    return Step(
        Corrections(),
        transfers=[transfer for each in undoings for transfer in transfers_for(each["changes"])],
        directory_changes=[NoteReversal(each["key"], each["number"], each["changes"]) for each in undoings],
    )


def _reset(args: Reset, hall: str) -> Step[Corrections]:
    amount, balances = args["amount"], args["balances"]
    checks: list[DirectoryChange] = [
        RequireBalances([ledger.wallet(hall, each) for each in balances], amount)
    ]
    if "span" in args:
        checks.append(AdvanceReset(hall, *args["span"]))
    transfers = [
        transfer
        for player, held in balances.items()
        for transfer in ledger.minted(hall, player, amount - held, "reset")
    ]
    return Step(Corrections(), transfers=transfers, directory_changes=checks)


def _end_reset(args: EndReset, hall: str) -> Step[Corrections]:
    event = Event(RESET_DONE, ResetAll(amount=args["amount"]))
    return Step(
        Corrections(),
        [event],
        sends=[Due(Move("end_reset"), to=hall_ref(hall))],
        notices=[Notice(args["channel"], event)],
        directory_changes=[AdvanceReset(hall, args["after"], None)],
    )
