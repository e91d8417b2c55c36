"""Browsers' sign-in links and sessions."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, and_, bindparam, delete, insert, select, update

from core.store import web_sessions as asks
from core.store.directory import Person, Place, Visit
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.rows import CHANNELS_CHAT, matching
from storage.sql.tables import attendances, channels, chats, identities, web_sessions

_own = web_sessions.c
_FIND = Kept(
    select(web_sessions, channels.c.platform, channels.c.chat, channels.c.room, chats.c.route, chats.c.key)
    .add_columns(attendances.c.account)
    .join(channels, channels.c.id == _own.channel)
    .join(chats, and_(CHANNELS_CHAT, chats.c.hall == _own.hall))
    .join(identities, and_(identities.c.player == _own.player, identities.c.platform == channels.c.platform))
    .join(
        attendances,
        and_(
            attendances.c.platform == identities.c.platform,
            attendances.c.account == identities.c.id,
            attendances.c.chat == chats.c.key,
        ),
    )
    .where(_own.id.in_(bindparam("ids", expanding=True)), ~attendances.c.has_left)
)


@handles
def issue_link(write: asks.IssueLink, connection: Connection) -> None:
    _make_room(write.link.hall, write.link.player, connection, is_link=True)
    connection.execute(insert(web_sessions).values(asdict(write.link)))


@handles
def spend_link(write: asks.SpendLink, connection: Connection) -> bool:
    unspent = and_(_own.id == write.link, _own.is_link, _own.expires > write.now)
    link = connection.execute(select(web_sessions).where(unspent).with_for_update()).first()
    if link is None:
        return False
    _make_room(link.hall, link.player, connection, is_link=False)
    session = {"id": write.id, "started": write.now, "expires": write.expires, "is_link": False}
    connection.execute(update(web_sessions).where(unspent).values(session))
    return True


def _make_room(hall: str, player: str, connection: Connection, *, is_link: bool) -> None:
    alike = select(_own.id).where(_own.hall == hall, _own.player == player, _own.is_link == is_link)
    oldest = connection.scalars(alike.order_by(_own.started.desc()).offset(asks.MOST_SESSIONS - 1)).all()
    if oldest:
        connection.execute(delete(web_sessions).where(_own.id.in_(oldest)))


@handles
def end_sessions(write: asks.EndSessions, connection: Connection) -> None:
    given = [_own[name] == value for name, value in asdict(write).items() if value is not None]
    connection.execute(delete(web_sessions).where(*given))


@gathers
def find_sessions(asked: Sequence[asks.FindSession], connection: Connection) -> list[asks.SignedIn | None]:
    found = {
        row.id: asks.SignedIn(
            asks.WebSession(**{name: getattr(row, name) for name in _own.keys()}),  # noqa: SIM118 (not a dict)
            Person(row.platform, row.account, ""),
            Place(row.platform, row.chat, row.room, row.route),
            Visit(row.player, row.hall, row.channel, row.key),
        )
        for row in _FIND.rows({"ids": [query.id for query in asked]}, connection)
    }
    return [
        each if (each := found.get(query.id)) and each.session.expires > query.now else None
        for query in asked
    ]


@handles
def read_sessions(query: asks.SessionsOf, connection: Connection) -> list[asks.WebSession]:
    theirs = select(web_sessions).where(matching(web_sessions, asdict(query))).order_by(_own.started)
    return [asks.WebSession(**row._asdict()) for row in connection.execute(theirs)]
