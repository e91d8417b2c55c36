"""A chat's accounts with their balances and ratings, and the list of chats."""

from collections import defaultdict

from sqlalchemy import Connection, and_, select

from core.players.state import member_ref
from core.store import imports
from core.store.directory import Place
from storage.repos.closed_accounts import WALLET
from storage.sql.handlers import handles
from storage.sql.rows import unindexed
from storage.sql.tables import accounts, attendances, chats, identities, listings, presences


@handles
def read_chat_accounts(query: imports.ChatAccounts, connection: Connection) -> list[imports.ExportedAccount]:
    seen, in_hall = attendances.c, unindexed(presences.c.hall == query.hall)
    page = (
        select(seen.account, presences.c.player, presences.c.name, accounts.c.balance)
        .select_from(attendances)
        .join(identities, and_(identities.c.platform == seen.platform, identities.c.id == seen.account))
        .join(presences, and_(presences.c.player == identities.c.player, in_hall))
        .outerjoin(accounts, accounts.c.id == WALLET)
        # Put so that the primary key serves it, in order, and the whole chat is not sorted for each page.
        .where(
            seen.platform == query.platform, seen.account > query.after, unindexed(seen.chat == query.chat)
        )
    )
    rows = connection.execute(page.order_by(seen.account).limit(query.limit)).all()
    refs = [str(member_ref(query.hall, row.player)) for row in rows]
    ratings: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for each in connection.execute(
        select(listings).where(listings.c.ref.in_(refs), listings.c.board == "rating")
    ):
        ratings[each.ref][each.tag] = each.rank
    return [
        imports.ExportedAccount(row.account, row.name, row.balance or 0, ratings[ref])
        for row, ref in zip(rows, refs, strict=True)
    ]


@handles
def read_all_chats(query: imports.AllChats, connection: Connection) -> list[Place]:
    found = select(chats).where(chats.c.moved_to.is_(None)).order_by(chats.c.platform, chats.c.id)
    return [Place(row.platform, row.id, route=row.route) for row in connection.execute(found)]
