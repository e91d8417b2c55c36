"""Notices waiting for delivery, the leases on their channels, and where live cards are."""

import json
import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from core.engine.journal import from_json, to_json
from core.frozen import replace
from core.halls.mirrors import with_every_card
from core.machines.machine import Event, Ref
from core.store import reads, writes
from core.store.directory import SIDE_MARK, Channel, Place
from core.store.port import NoticeRow, TimerRow
from storage.repos.mirrors import mirrored
from storage.repos.timers import is_away, timer_values
from storage.sql.bulk import fields_of, insert_all
from storage.sql.handlers import gathers, handles
from storage.sql.kept import Kept
from storage.sql.rows import change, find, matching, remove, unindexed
from storage.sql.tables import FOR_GOOD, cards, channels, notices, timers

NONCE_BYTES = 12  # 24 hex digits; Discord allows 25 characters.
CALLS = tuple[reads.PostedCall, ...]

_SHOWING = Kept(
    select(cards.c.ref, cards.c.channel).where(cards.c.ref.in_(bindparam("refs", expanding=True)))
)
_READY = Kept(
    select(channels)
    .where(
        channels.c.id.in_(select(notices.c.channel).where(notices.c.not_before <= bindparam("second"))),
        unindexed(  # Or each of the platform's channels would be tried.
            channels.c.platform == bindparam("platform"),
            channels.c.leased_until <= bindparam("now"),
            channels.c.retry_at <= bindparam("now"),
            channels.c.hall.not_in(bindparam("full", expanding=True)),
            channels.c.id.not_in(bindparam("found", expanding=True)),
        ),
    )
    .order_by(select(func.min(notices.c.id)).where(notices.c.channel == channels.c.id).scalar_subquery())
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
)
_LEASE = Kept(update(channels).where(channels.c.id.in_(bindparam("found", expanding=True))))
_OLDEST = Kept(
    select(notices)
    .where(notices.c.channel == bindparam("channel"), notices.c.not_before <= bindparam("second"))
    .order_by(notices.c.id)
    .limit(bindparam("limit"))
)
_RENEW = Kept(
    update(channels)
    .where(channels.c.id == bindparam("channel"), channels.c.holder == bindparam("by"))
    .returning(channels.c.hall, channels.c.closed_until)
)
_CHANGE = Kept(update(notices).where(notices.c.id.in_(bindparam("ids", expanding=True))))
_SETTLED = Kept(
    delete(notices).where(notices.c.id.in_(bindparam("ids", expanding=True))).returning(*notices.c)
)


def channel_of(row: Row[Any], route: int = 0) -> Channel:
    return Channel(
        row.id, row.hall, Place(row.platform, row.chat, row.room, route, row.home), row.closed_until
    )


def add_notices(owed: Sequence[NoticeRow], connection: Connection) -> None:
    if not owed:
        return
    owed = mirrored(owed, connection)
    _add_side_rooms({notice.channel: notice.beside for notice in owed if notice.beside}, connection)
    showing = defaultdict(list)
    if refs := {str(notice.ref) for notice in owed if notice.event is None}:
        for row in _SHOWING.rows({"refs": list(refs)}, connection):
            showing[row.ref].append(row.channel)
    insert_all(notices, [_values(notice) for notice in with_every_card(owed, showing)], connection)


def _add_side_rooms(homes: dict[str, str], connection: Connection) -> None:
    if not homes:
        return
    known = {
        row.id: row
        for row in connection.execute(select(channels).where(channels.c.id.in_({*homes, *homes.values()})))
    }
    rows = [
        {
            "id": side,
            "hall": home.hall,
            "platform": home.platform,
            "chat": home.chat,
            "room": f"{home.room}{SIDE_MARK}{side.removesuffix(name)}",  # A mirror's id ends in its home's.
            "home": home.room,
            "closed_until": FOR_GOOD if home.closed_until == FOR_GOOD else 0,
        }
        for side, name in homes.items()
        if side not in known and (home := known.get(name))
    ]
    if rows:
        connection.execute(insert(channels), rows)


def _values(notice: NoticeRow) -> dict[str, Any]:
    then = notice.then
    return {
        "channel": notice.channel,
        "ref": str(notice.ref),
        "at": notice.at,
        "event": to_json(Event, notice.event) if notice.event else None,
        "surface": notice.surface,
        "nonce": secrets.token_hex(NONCE_BYTES),
        "then_id": then.id if then else None,
        "then_target": str(then.target) if then else None,
        "then_blob": then.blob if then else None,
        "fallback": notice.fallback,
        "about": json.dumps(notice.about).encode() if notice.about else None,
    }


def _card(ref: Ref, channel: str) -> dict[str, str]:
    return {"ref": str(ref), "channel": channel}


def _card_values(card: reads.PostedCard) -> dict[str, Any]:
    calls = to_json(CALLS, card.calls) if card.calls else None
    return fields_of(card) | {"calls": calls}


def _place_card(ref: Ref, channel: str, card: reads.PostedCard | None, connection: Connection) -> None:
    remove(cards, _card(ref, channel), connection)
    if card:
        insert_all(cards, [_card(ref, channel) | _card_values(card)], connection)


@handles
def lease_channels(write: writes.LeaseChannels, connection: Connection) -> list[Channel]:
    found: list[Channel] = []
    shares, passed_over = Counter(write.in_hand), True
    while passed_over and len(found) < write.limit:
        asked = {
            "platform": write.platform,
            "now": write.now,
            "second": int(write.now),
            "full": [hall for hall, share in shares.items() if share >= write.per_hall],
            "found": [channel.id for channel in found],
            "limit": write.limit - len(found),
        }
        passed_over = False
        for each in _READY.rows(asked, connection):
            shares[each.hall] += 1
            if shares[each.hall] > write.per_hall:
                passed_over = True
            else:
                found.append(channel_of(each))
    if found:
        lease = {"holder": write.holder, "leased_until": write.until}
        _LEASE.run({"found": [channel.id for channel in found], **lease}, connection)
    return found


@gathers
def read_backlogs(asked: Sequence[reads.Backlog], connection: Connection) -> list[list[reads.QueuedNotice]]:
    return [_backlog(query, connection) for query in asked]


def _backlog(query: reads.Backlog, connection: Connection) -> list[reads.QueuedNotice]:
    return [
        reads.QueuedNotice(
            row.id,
            Ref.parse(row.ref),
            from_json(Event, row.event) if row.event else None,
            row.surface,
            row.nonce,
            row.attempts,
            row.at,
            json.loads(row.about) if row.about else None,
        )
        for row in _OLDEST.rows(vars(query) | {"second": int(query.now)}, connection)
    ]


@handles
def read_outbox_size(query: reads.OutboxSize, connection: Connection) -> tuple[int, int | None]:
    count, oldest = connection.execute(select(func.count(), func.min(notices.c.at))).one()
    return count, oldest


@gathers
def read_live_cards(asked: Sequence[reads.LiveCard], connection: Connection) -> list[reads.PostedCard | None]:
    return [_live_card(query.ref, query.channel, connection) for query in asked]


def _live_card(ref: Ref, channel: str, connection: Connection) -> reads.PostedCard | None:
    row = find(cards, _card(ref, channel), connection)
    if row is None:
        return None
    calls = from_json(CALLS, row.calls) if row.calls else ()
    return reads.PostedCard(row.message, row.rev, row.has_picture, calls, row.asked_for)


@handles
def settle(write: writes.Settle, connection: Connection) -> bool:
    renewal = {"channel": write.channel, "by": write.holder, "leased_until": write.until}
    if write.releases:
        renewal |= {"holder": "", "leased_until": 0, "retry_at": 0}
    hall, closed_until = _RENEW.first(renewal, connection) or (None, 0)
    if hall is None or (write.as_closed and closed_until <= write.now):
        if write.shown and write.shown.card:
            _redraw(write.shown.ref, write.channel, write.shown.card, write.now, connection)
        return False
    if shown := write.shown:
        if shown.card is None or shown.posted:
            _place_card(shown.ref, write.channel, shown.card, connection)
        else:  # A reply may have become the live card during the edit.
            edited = _card(shown.ref, write.channel) | {"message": shown.card.message}
            change(cards, edited, _card_values(shown.card), connection)
    if write.rest or write.put_off:
        kept: dict[str, Any] = {"nonce": secrets.token_hex(NONCE_BYTES), "attempts": 0}
        if write.rest:
            kept["event"] = to_json(Event, write.rest)
        elif write.put_off:
            kept |= {"not_before": write.put_off.until, "about": json.dumps(write.put_off.about).encode()}
        _CHANGE.run({"ids": list(write.notices), **kept}, connection)
        return True
    remove_notices(write.notices, hall, write.now, connection, given_up=write.given_up)
    return True


def remove_notices(
    ids: Sequence[int], hall: str, now: int, connection: Connection, *, given_up: bool
) -> None:
    """Take notices out of the outbox. One that is given up goes to its fallback; else its move falls due."""
    for row in _SETTLED.rows({"ids": list(ids)}, connection):
        then = row.then_id and TimerRow(row.then_id, hall, Ref.parse(row.then_target), now, row.then_blob)
        if given_up and row.fallback:
            event = from_json(Event, row.event) if row.event else None
            add_notices(
                [
                    NoticeRow(
                        row.fallback, Ref.parse(row.ref), row.at, event, row.surface, then, reach="table"
                    )
                ],
                connection,
            )
        elif then and not _is_still_owed(then, now, connection):
            insert_all(timers, [timer_values(then)], connection)


def _redraw(ref: Ref, channel: str, edited: reads.PostedCard, now: int, connection: Connection) -> None:
    """An edit that outlasted its lease may have landed on top of a newer one, even the match's last.

    So may a post, since Discord's nonce makes an edit of one that is repeated.
    """
    # The notice names the message, since whoever has the lease now may yet overwrite the card's row.
    about = reads.LateEdit(message=edited.message, hasPicture=edited.has_picture)
    insert_all(notices, [_values(NoticeRow(channel, ref, now, about={"lateEdit": about}))], connection)


def _is_still_owed(then: TimerRow, now: int, connection: Connection) -> bool:
    """Whether a notice's move must wait for another copy of it.

    One on a platform that is away holds up nothing.
    """
    copies = notices.c.then_id == then.id
    # The lock stops two workers leaving it to each other.
    away = connection.scalars(
        select(is_away(notices.c.channel, now)).where(copies).with_for_update(of=notices)
    ).all()
    if away and all(away):
        connection.execute(
            update(notices).where(copies).values(then_id=None, then_target=None, then_blob=None)
        )
    return not all(away)


@handles
def release_channel(write: writes.ReleaseChannel, connection: Connection) -> None:
    mine = {"id": write.channel, "holder": write.holder}
    if write.closed_until is not None:
        closing = update(channels).where(matching(channels, mine), channels.c.closed_until < FOR_GOOD)
        connection.execute(closing.values(closed_until=write.closed_until))
    change(channels, mine, {"holder": "", "leased_until": 0, "retry_at": write.retry_at}, connection)
    if write.failed:
        failed = update(notices).where(notices.c.id.in_(write.failed))
        connection.execute(failed.values(attempts=notices.c.attempts + 1))


@handles
def adopt_card(write: writes.AdoptCard, connection: Connection) -> reads.PostedCard | None:
    replaced = _live_card(write.ref, write.channel, connection)
    _place_card(
        write.ref,
        write.channel,
        replace(write.card, asked_for=True, calls=replaced.calls if replaced else ()),
        connection,
    )
    # The match may have moved on since the reply was drawn.
    insert_all(notices, [_values(NoticeRow(write.channel, write.ref, write.now))], connection)
    return replaced


@handles
def break_leases(write: writes.BreakLeases, connection: Connection) -> None:
    for table in (channels, timers):
        connection.execute(update(table).where(table.c.leased_until > 0).values(leased_until=0))
