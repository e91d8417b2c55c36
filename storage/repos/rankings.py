"""Leaderboards: the leaders come from an index, and anyone else's rank from the tallies.

The tallies count everyone, so those who are off the boards are taken away as a rank is read.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, String, bindparam, select

from core.machines import ledger
from core.players.heirs import PerMember
from core.players.records import MERIT_PER_POINT
from core.store import reads
from storage.repos.absentees import OFF_BOARDS
from storage.repos.tallies import CHIPS, Board, players_ahead
from storage.sql.handlers import handles
from storage.sql.rows import on_board
from storage.sql.tables import FUNDED, RANKED, accounts, listings

_LEFT_OUT = select(bindparam("prefix", type_=String) + OFF_BOARDS.c.player)  # As wallets, or as members.
_RICHEST = (
    select(accounts.c.id, accounts.c.balance)
    .where(FUNDED, accounts.c.hall == bindparam("hall"), accounts.c.id.not_in(_LEFT_OUT))
    .order_by(accounts.c.balance.desc(), accounts.c.id.desc())
    .limit(bindparam("limit"))
)
_BALANCE = select(accounts.c.balance).where(accounts.c.id == bindparam("id"))
_BALANCES_LEFT_OUT = select(accounts.c.balance).where(accounts.c.id.in_(_LEFT_OUT))
_ON_BOARD = (on_board(bindparam("board")), listings.c.tag == bindparam("tag"))
_BEST = (
    select(listings.c.ref, listings.c.rank)
    .where(RANKED, listings.c.hall == bindparam("hall"), *_ON_BOARD, listings.c.ref.not_in(_LEFT_OUT))
    .order_by(listings.c.rank.desc(), listings.c.ref.desc())
    .limit(bindparam("limit"))
)
# Without the hall, which would let a planner walk the whole board to find a few members.
_MERIT = select(listings.c.rank).where(listings.c.ref == bindparam("ref"), *_ON_BOARD)
_MERITS_LEFT_OUT = select(listings.c.rank).where(listings.c.ref.in_(_LEFT_OUT), *_ON_BOARD)
_IS_OFF = select(OFF_BOARDS).where(OFF_BOARDS.c.player == bindparam("caller"))


@handles
def read_richest(query: reads.Richest, connection: Connection) -> reads.Ranking:
    board, prefix = Board(query.hall, CHIPS), ledger.wallet(query.hall, "")
    rows = connection.execute(_RICHEST, {"hall": query.hall, "prefix": prefix, "limit": query.limit})
    top = [(ledger.owner_of(row.id), row.balance) for row in rows]
    # A wallet has no row until its first chip, and a hall may start its players with none.
    own = connection.scalar(_BALANCE, {"id": prefix + query.player}) or 0
    return _ranking(board, top, query.player, own, _BALANCES_LEFT_OUT, prefix, connection)


@handles
def read_best(query: reads.Best, connection: Connection) -> reads.Ranking:
    board, prefix = Board(query.hall, query.board, query.game), str(PerMember(query.kind).ref(query.hall, ""))
    rows = connection.execute(_BEST, board._asdict() | {"prefix": prefix, "limit": query.limit})
    top = [(row.ref.removeprefix(prefix), row.rank) for row in rows]
    own = connection.scalar(_MERIT, board._asdict() | {"ref": prefix + query.player})
    return _ranking(board, top, query.player, own, _MERITS_LEFT_OUT, prefix, connection)


def _ranking(
    board: Board,
    top: Sequence[tuple[str, int]],
    caller: str,
    own: int | None,
    left_out: Select[Any],
    prefix: str,
    connection: Connection,
) -> reads.Ranking:
    merits, asked = [merit for _, merit in top], board._asdict() | {"prefix": prefix, "caller": caller}

    def ahead_of(merit: int) -> int:
        if merit in merits:
            return merits.index(merit)
        unseen = sum(each > merit for each in connection.scalars(left_out, asked))
        return players_ahead(board, merit, connection) - unseen

    def ranked(player: str, merit: int) -> reads.Ranked:
        score = merit // MERIT_PER_POINT if board.board == "points" else merit
        return reads.Ranked(ahead_of(merit) + 1, player, score)

    leaders = [ranked(*each) for each in top]
    if own is None or connection.scalar(_IS_OFF, asked):
        return reads.Ranking(leaders, None)
    return reads.Ranking(leaders, ranked(caller, own))
