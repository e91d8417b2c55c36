"""What pairing does to the two halls: one joins the other as its guest, and may part from it again."""

from typing import NotRequired, TypedDict

from core.frozen import replace
from core.halls.bars import lifting, with_bars
from core.halls.moderation import require_no_reset
from core.halls.settings import MOD_LOG
from core.halls.state import Guest, Hall, ManagersAct, hall_ref
from core.machines.machine import Context, Data, Due, Event, Move, Notice, Step
from core.machines.refusals import Refusal
from core.store.directory_changes import PartChat

MOST_GUESTS = 9


class Host(TypedDict):
    hall: str
    channel: str
    issuer: str


class Join(TypedDict):
    chat: str
    channel: str
    platform: str
    host: Host


class Admit(TypedDict):
    chat: str
    platform: str
    roles: Data
    barred: list[str]
    barred_marks: list[str]
    bar_ends: NotRequired[dict[str, int]]
    channel: str


class Part(TypedDict):
    guest: str
    fresh_hall: str
    fresh_channel: str


class AboutPlatform(TypedDict):
    platform: str


def join(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """This hall's chat joins another hall. Its bars and its own roles go with it."""
    if hall.guests or hall.has_joined:
        raise Refusal("not_allowed", "paired_already")
    args = move.read(Join)
    host, own = args["host"], hall.chats.get(args["chat"], {})
    guest = Admit(
        chat=args["chat"],
        platform=args["platform"],
        roles={name: value for name, value in own.items() if name.endswith("role")},
        barred=list(hall.barred),
        barred_marks=list(hall.barred_marks),
        bar_ends=hall.bar_ends,
        channel=host["channel"],
    )
    admitting = Move("admit", host["issuer"], guest, creates="hall")
    event = Event("joined_hall")
    return Step(
        # Nobody could switch it off afterwards.
        replace(hall, has_joined=True, settings={**hall.settings, "public": False}),
        [event],
        sends=[Due(admitting, to=hall_ref(host["hall"]), hall=host["hall"])],
        notices=[Notice(args["channel"], event)],
    )


def admit(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    if hall.has_joined:
        raise Refusal("no_such_code")
    if len(hall.guests) >= MOST_GUESTS:
        raise Refusal("not_allowed", "too_many_chats", most=MOST_GUESTS + 1)
    require_no_reset(hall)
    args = move.read(Admit)
    ends = args.get("bar_ends", {})
    players, marks = (
        {each: ends.get(each) for each in kind} for kind in (args["barred"], args["barred_marks"])
    )
    event = Event("paired", AboutPlatform(platform=args["platform"]))
    grown = replace(
        with_bars(hall, players, marks),
        chats={**hall.chats, args["chat"]: args["roles"]},
        guests={**hall.guests, args["chat"]: Guest(platform=args["platform"], since=context.now)},
    )
    return Step(grown, [event], sends=lifting(ends), notices=[Notice(args["channel"], event)])


def part(hall: Hall, move: Move, context: Context) -> Step[Hall]:
    """A guest leaves. It can part only itself, and the founding chat can part any guest."""
    args, where = move.read(Part), move.read(ManagersAct)
    guest = args["guest"]
    if guest not in hall.guests:
        raise Refusal("not_allowed", "not_paired")
    if where["chat"] in hall.guests and where["chat"] != guest:
        raise Refusal("not_allowed", "founder")
    event = Event("parted", AboutPlatform(platform=hall.guests[guest]["platform"]))
    parting = PartChat(guest, args["fresh_hall"], args["fresh_channel"], Event("left_hall"), context.now)
    guests = {chat: each for chat, each in hall.guests.items() if chat != guest}
    unlogged = {name: value for name, value in hall.chats[guest].items() if name != MOD_LOG}
    return Step(
        replace(hall, guests=guests, chats={**hall.chats, guest: unlogged}),
        [event],
        notices=[Notice(where["channel"], event)],
        directory_changes=[parting],
    )
