"""Which of a paired hall's other chats get a copy of a notice, and in which channel."""

from collections.abc import Collection, Mapping, Sequence

from core.frozen import replace
from core.store.port import NoticeRow


def mirror_id(side_room: str, home: str) -> str:
    """The channel that is a side room's copy beside another chat's channel."""
    return side_room + home


def with_mirrors(
    notices: Sequence[NoticeRow], others: Mapping[str, Sequence[str]], side_rooms: Collection[str]
) -> list[NoticeRow]:
    """Each notice, followed by its copies.

    `others` gives for a channel the announcement channel of each other chat in its hall. `side_rooms` are the
    mirrors that exist already.
    """
    copies = []
    for notice in notices:
        copies.append(notice)
        for other in others.get(notice.beside or notice.channel, ()) if notice.reach != "chat" else ():
            side = mirror_id(notice.channel, other)
            if notice.beside or (notice.reach == "table" and side in side_rooms):
                copies.append(replace(notice, channel=side, beside=other))
            else:
                copies.append(replace(notice, channel=other))
    return copies


def with_every_card(notices: Sequence[NoticeRow], showing: Mapping[str, Sequence[str]]) -> list[NoticeRow]:
    """A card is drawn again in every channel that is `showing` it, and not only in those that were named."""
    redrawn = {notice.ref: notice.at for notice in notices if notice.event is None}
    told = {(notice.ref, notice.channel) for notice in notices if notice.event is None}
    others = (
        NoticeRow(channel, ref, at) for ref, at in redrawn.items() for channel in showing.get(str(ref), ())
    )
    return [*notices, *(each for each in others if (each.ref, each.channel) not in told)]
