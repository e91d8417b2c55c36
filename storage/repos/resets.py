"""Resets of wallets, and the escrows that they wait for."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, func, insert, literal, select, update

from core.machines import ledger
from core.machines.machine import Ref
from core.machines.refusals import Refusal
from core.players.state import member_ref
from core.store import resets
from storage.repos.closed_accounts import WALLET
from storage.repos.dealings import HOLDERS
from storage.repos.imports import refuse_if_importing
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.rows import matching
from storage.sql.tables import accounts, imported, machines, presences, resettings

_UNDER_WAY = Kept(select(resettings).order_by(resettings.c.hall))


@handles
def start_reset(start: resets.StartReset, connection: Connection) -> None:
    refuse_if_importing(start.reset.hall, connection)
    if read_escrows(resets.Escrows(start.reset.hall), connection):
        raise Refusal("try_again", "changed")
    connection.execute(insert(resettings), asdict(start.reset))


@gathers
def read_resets(
    asked: Sequence[resets.ResetsUnderWay], connection: Connection
) -> list[list[resets.Resetting]]:
    return [[resets.Resetting(**row._asdict()) for row in _UNDER_WAY.rows({}, connection)]] * len(asked)


@handles
def read_wallets_after(query: resets.WalletsAfter, connection: Connection) -> dict[str, int]:
    member = literal(str(member_ref(query.hall, ""))) + presences.c.player
    page = (
        select(presences.c.player, func.coalesce(accounts.c.balance, 0))
        .outerjoin(accounts, accounts.c.id == WALLET)
        .where(presences.c.hall == query.hall, presences.c.player > query.after, accounts.c.heir.is_(None))
        # One that is about to be opened will get its starting chips then.
        .where(select(machines.c.ref).where(machines.c.ref == member).exists())
    )
    found = connection.execute(page.order_by(presences.c.player).limit(query.limit))
    return {row[0]: row[1] for row in found}


@handles
def require_balances(required: resets.RequireBalances, connection: Connection) -> None:
    held = select(accounts.c.balance).where(accounts.c.id.in_(required.accounts))
    if any(balance != required.amount for balance in connection.scalars(held)):
        raise Refusal("try_again", "changed")


@handles
def advance_reset(step: resets.AdvanceReset, connection: Connection) -> None:
    verb = delete(resettings) if step.after is None else update(resettings).values(after=step.after)
    current = matching(resettings, {"hall": step.hall, "after": step.before})
    if not connection.execute(verb.where(current)).rowcount:
        raise Refusal("too_late")


@handles
def drop_imported(write: resets.DropImported, connection: Connection) -> int:
    is_resetting = select(resettings).where(resettings.c.hall == write.hall).exists()
    some = select(imported.c.id).where(imported.c.hall == write.hall).limit(write.limit).correlate(None)
    return connection.execute(delete(imported).where(is_resetting, imported.c.id.in_(some))).rowcount


@handles
def read_escrows(query: resets.Escrows, connection: Connection) -> dict[str, int]:
    own, prefix = accounts.c, ledger.escrow(query.hall, "")
    held = select(accounts).where(own.hall == query.hall, own.kind == "escrow", own.balance > 0)
    found = connection.execute(held.order_by(own.balance.desc(), own.id))
    by_ref = {row.id.removeprefix(prefix): row.balance for row in found}
    return {ref: amount for ref, amount in by_ref.items() if Ref.parse(ref).kind in HOLDERS}
