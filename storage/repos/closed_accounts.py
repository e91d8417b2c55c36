"""Closing wallets, and finding those with something left to pass on."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, String, bindparam, insert, literal, select, update

from core.machines import ledger
from core.store import directory_changes, reads
from core.store.reads import ClosedAccount
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.tables import UNSETTLED, accounts, presences

WALLET = (
    literal("wallet:", String) + presences.c.hall + ":" + presences.c.player
)  # As `ledger.wallet` has it.
_OWED = Kept(select(accounts).where(UNSETTLED).limit(bindparam("limit")))
_OWED_TO = Kept(_OWED.statement.where(accounts.c.heir == bindparam("heir")))


def close_wallets(whose: ColumnElement[bool], heir: ColumnElement[str], connection: Connection) -> None:
    """Give wallets an heir.

    `whose` picks presences, and `heir` is worked out from each. A closed wallet keeps its first heir.
    """
    rowless = ~select(accounts.c.id).where(accounts.c.id == WALLET).exists()
    empty = select(WALLET, presences.c.hall, literal("wallet"), literal(0)).where(whose, rowless)
    connection.execute(insert(accounts).from_select(["id", "hall", "kind", "balance"], empty))
    if rows := [
        {"key": key, "to": to}
        for key, to in connection.execute(select(WALLET, heir).where(whose).order_by(WALLET))
    ]:
        closing = update(accounts).where(accounts.c.id == bindparam("key"), accounts.c.heir.is_(None))
        connection.execute(closing.values(heir=bindparam("to"), handing_over=True), rows)


@handles
def handed_over(change: directory_changes.HandedOver, connection: Connection) -> None:
    connection.execute(update(accounts).where(accounts.c.id == change.account).values(handing_over=False))


@gathers
def read_closed_accounts(
    asked: Sequence[reads.ClosedAccounts], connection: Connection
) -> list[list[ClosedAccount]]:
    found = ((_OWED_TO if query.heir else _OWED).rows(vars(query), connection) for query in asked)
    return [[ClosedAccount(row.id, row.heir, row.balance) for row in rows] for rows in found]


@handles
def read_players_now(query: reads.PlayersNow, connection: Connection) -> dict[str, str]:
    found = {}
    for player in query.players:
        account = ledger.wallet(query.hall, player)
        while heir := connection.scalar(select(accounts.c.heir).where(accounts.c.id == account)):
            account = heir
        if ledger.kind_of(account) == "wallet":
            found[player] = ledger.owner_of(account)
    return found
