"""Leaderboards: the leaders come from an index, and anyone else's rank from the tallies."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from core.machines import ledger
from core.players.records import MERIT_PER_POINT
from core.players.state import member_ref
from core.store import reads
from storage.repos.tallies import CHIPS, Board, players_ahead
from storage.sql.handlers import handles
from storage.sql.tables import FUNDED, RANKED, accounts, listings

_RICHEST = (
    select(accounts.c.id, accounts.c.balance)
    .where(FUNDED, accounts.c.hall == bindparam("hall"))
    .order_by(accounts.c.balance.desc(), accounts.c.id.desc())
    .limit(bindparam("limit"))
)
_BALANCE = select(accounts.c.balance).where(accounts.c.id == bindparam("id"))
_ON_BOARD = (listings.c.board == bindparam("board"), listings.c.tag == bindparam("tag"))
_BEST = (
    select(listings.c.ref, listings.c.rank)
    .where(RANKED, listings.c.hall == bindparam("hall"), *_ON_BOARD)
    .order_by(listings.c.rank.desc(), listings.c.ref.desc())
    .limit(bindparam("limit"))
)
# Without the hall, which would let a planner walk the whole board to find one member.
_MERIT = select(listings.c.rank).where(listings.c.ref == bindparam("ref"), *_ON_BOARD)


@handles
def read_richest(query: reads.Richest, connection: Connection) -> reads.Ranking:
    rows = connection.execute(_RICHEST, {"hall": query.hall, "limit": query.limit})
    top = [(ledger.owner_of(row.id), row.balance) for row in rows]
    # A wallet has no row until its first chip, and a hall may start its players with none.
    own = connection.scalar(_BALANCE, {"id": ledger.wallet(query.hall, query.player)}) or 0
    return _ranking(Board(query.hall, CHIPS), top, query.player, own, connection)


@handles
def read_best(query: reads.Best, connection: Connection) -> reads.Ranking:
    board, prefix = Board(query.hall, query.board, query.game), str(member_ref(query.hall, ""))
    rows = connection.execute(_BEST, board._asdict() | {"limit": query.limit})
    top = [(row.ref.removeprefix(prefix), row.rank) for row in rows]
    own = connection.scalar(_MERIT, board._asdict() | {"ref": prefix + query.player})
    return _ranking(board, top, query.player, own, connection)


def _ranking(
    board: Board, top: Sequence[tuple[str, int]], caller: str, own: int | None, connection: Connection
) -> reads.Ranking:
    merits = [merit for _, merit in top]

    def ranked(player: str, merit: int) -> reads.Ranked:
        ahead = merits.index(merit) if merit in merits else players_ahead(board, merit, connection)
        return reads.Ranked(ahead + 1, player, merit // MERIT_PER_POINT if board.board == "points" else merit)

    return reads.Ranking([ranked(*each) for each in top], None if own is None else ranked(caller, own))
