"""Leaderboards, read from the wallets and from members' listings."""

from sqlalchemy import Connection, Subquery, and_, func, literal, select, tuple_

from core import ledger, queries
from core.members import member_ref
from storage.handlers import handles
from storage.tables import accounts, listings


@handles
def read_richest(query: queries.Richest, connection: Connection) -> queries.Ranking:
    wallets = select(
        accounts.c.id.label("key"), accounts.c.balance.label("score"), literal(0).label("played")
    ).where(accounts.c.hall == query.hall, accounts.c.kind == "wallet")
    return _ranking(wallets.subquery(), ledger.wallet(query.hall, ""), query.player, query.limit, connection)


@handles
def read_best(query: queries.Best, connection: Connection) -> queries.Ranking:
    row, games = listings.c, listings.alias("games")
    members = select(row.ref.label("key"), row.rank.label("score")).where(
        row.hall == query.hall, row.player == "", row.board == query.board, row.tag == query.game
    )
    if query.board == "points":
        same = and_(games.c.ref == row.ref, games.c.board == "played", games.c.tag == row.tag)
        played = func.coalesce(games.c.rank, 0).label("played")
        members = members.add_columns(played).select_from(listings.outerjoin(games, same))
    else:
        members = members.add_columns(literal(0).label("played"))
    return _ranking(
        members.subquery(), str(member_ref(query.hall, "")), query.player, query.limit, connection
    )


def _ranking(
    board: Subquery, prefix: str, player: str, limit: int, connection: Connection
) -> queries.Ranking:
    """Each row's key is `prefix` and a player's id."""
    ordered = select(board).order_by(board.c.score.desc(), board.c.played.desc(), board.c.key)
    top = connection.execute(ordered.limit(limit)).all()
    merits = [(row.score, row.played) for row in top]
    leaders = [
        queries.Ranked(merits.index(merit) + 1, row.key.removeprefix(prefix), row.score)
        for row, merit in zip(top, merits, strict=True)
    ]
    own = next((each for each in leaders if each.player == player), None)
    if own is None and (row := connection.execute(ordered.where(board.c.key == prefix + player)).first()):
        better = tuple_(board.c.score, board.c.played) > (row.score, row.played)
        ahead = connection.execute(select(func.count()).select_from(board).where(better)).scalar_one()
        own = queries.Ranked(ahead + 1, player, row.score)
    return queries.Ranking(leaders, own)
