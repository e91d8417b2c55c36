"""The machine that pays imported balances. A hall has one, and what it remembers is in the store's rows."""

from typing import TypedDict

from core.frozen import frozen
from core.machines import ledger
from core.machines.machine import Context, Event, Machine, Move, Notice, Ref, Step, View
from core.machines.refusals import Refusal
from core.store.imports import ConfirmImport, EndImport, ImportedRow, RowPaid, SettleRows

IMPORTS = "imports"
DONE = "import_done"


def imports_ref(hall: str) -> Ref:
    return Ref(IMPORTS, hall)


@frozen
class Imports:
    finished: int = 0


class ImportTotals(TypedDict):
    """The event of an import, in the admin log and when it is done."""

    members: int
    amount: int
    is_undo: bool


class Begin(TypedDict):
    id: str
    channel: str


class Finish(Begin):
    totals: ImportTotals


class Payment(TypedDict):
    """A `change` to one wallet, and its imported row as that leaves it."""

    player: str
    change: int
    row: int
    version: int
    replaced: int | None
    paid: int
    settled: int


class Pay(TypedDict):
    payments: list[Payment]


def due(row: ImportedRow) -> int:
    """What a wallet should have had from a row. Undoing one gives back the starting chips it replaced."""
    return (row.replaced or 0) if row.amount is None else row.amount


def payment(row: ImportedRow, player: str, balance: int, replacing: int | None = None) -> Payment:
    """Bring a wallet to what is due.

    Chips are taken only when that has fallen, and only if they are there.
    """
    change, has_fallen = due(row) - row.paid, row.settled is not None and due(row) < row.settled
    change = max(change, -balance if has_fallen else 0)
    return Payment(
        player=player,
        change=change,
        row=row.id,
        version=row.version,
        replaced=row.replaced if replacing is None else replacing,
        paid=row.paid + change,
        settled=due(row),
    )


class ImportsMachine(Machine[Imports]):
    name = IMPORTS
    state_type = Imports

    def apply(self, state: Imports | None, move: Move, context: Context) -> Step[Imports]:
        state = state or Imports()
        match move.name:
            case "begin":
                args = move.read(Begin)
                confirmed = ConfirmImport(args["id"], context.hall, args["channel"], context.now)
                return Step(state, directory_changes=[confirmed])
            case "pay":
                return _pay(state, move.read(Pay)["payments"], context.hall)
            case "finish":
                ended = move.read(Finish)
                event = Event(DONE, ended["totals"])
                return Step(
                    Imports(state.finished + 1),
                    [event],
                    notices=[Notice(ended["channel"], event, reach="chat")] if ended["channel"] else [],
                    directory_changes=[EndImport(ended["id"])],
                )
        raise Refusal("unknown_command")

    def view(self, state: Imports, viewer: str | None) -> View:
        return {"finished": state.finished}


def _pay(state: Imports, payments: list[Payment], hall: str) -> Step[Imports]:
    transfers = [
        transfer
        for each in payments
        for transfer in ledger.minted(hall, each["player"], each["change"], "import")
    ]
    rows = [
        RowPaid(each["row"], each["version"], each["replaced"], each["paid"], each["settled"])
        for each in payments
    ]
    return Step(state, transfers=transfers, directory_changes=[SettleRows(rows)])
