"""A person's say over what is held on them: exporting it, and erasing it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

from bots.dispatch.attachments import attachment, json_bytes
from bots.dispatch.belongings import belongings, leaving, memberships
from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import Features, Membership, RefusalWording
from bots.dispatch.options import Option
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Lasting, Text, chips, msg, nmsg
from core.engine.journal import Outcome
from core.machines import ledger
from core.machines.follow_ups import carrying
from core.machines.machine import Data, Move
from core.machines.refusals import Refusal
from core.players.erasure import ERASURE, Erase, erasure_ref
from core.store.directory import NO_HALL
from core.store.port import Limit
from core.store.reads import AccountsOf, Balance, MovesBy, PersonalDataOf, Tombstone, Tombstones
from core.store.writes import KeepTombstones

EXPORTS, EXPORT_SECONDS = 3, 600
MOST_ROWS = 100_000  # Of moves: about what one file can carry.
PAGE_ROWS = 100
STRANGER = "-"  # In a Confirm button, in place of a player.


async def mydata(call: Call) -> Card:
    services, own_mark = call.services, call.services.vault.mark(call.request.person.account)
    if await services.live.take([Limit(f"export:{own_mark}", EXPORTS, EXPORT_SECONDS)], services.clock.now()):
        raise Refusal("slow_down", "exports", seconds=EXPORT_SECONDS)
    personal = await call.read(PersonalDataOf(call.player))
    marks = {own_mark, *(services.vault.mark(each.account) for each in personal.accounts)}
    # A player who was linked away lives on in old matches under their own id.
    ids = sorted({each["player"] for each in personal.names})
    held: Data = {
        "format": 1,
        "addr": call.player or None,
        "accounts": [{"platform": each.platform, "id": each.id} for each in personal.accounts],
        "names": personal.names,
        "chats": personal.chats,
        "halls": [
            await _held_in(call, each["hall"], each["player"])
            for each in personal.names
            if each["hall"] != NO_HALL
        ],
        "moves": [],
        "keptAfterErasure": [await _kept(call, each) for each in await call.read(Tombstones(marks))],
    }
    by_mark = await _held_by_mark(call, sorted(marks))
    held |= by_mark
    if not (held["accounts"] or held["keptAfterErasure"] or by_mark):
        return Card([msg("I hold nothing on you.")])

    async def prepare() -> Callable[[], tuple[str, bytes]]:
        return partial(_data_file, held, [page for each in ids for page in await _moves_by(call, each)])

    lines = [msg("Here is all that I hold on you. {forget} erases it.", forget=Code("/forgetme"))]
    if not (held["accounts"] or by_mark):
        lines = [msg("You were erased. Here is the little that stays.")]
    return Card(lines, files=dict([await call.compute(prepare)]))


async def _moves_by(call: Call, player: str) -> list[str]:
    """A player's moves as JSON, a page at a time: their journal entries are far larger, and play goes on."""
    pages, last = [], None
    for _ in range(MOST_ROWS // PAGE_ROWS):
        rows = await call.read(MovesBy(player, PAGE_ROWS, last))
        moves = [
            {
                "in": str(row.ref),
                "at": row.at,
                "move": row.move,
                "args": call.services.codec.entry(row).move.args,
            }
            for row in rows
        ]
        pages.append(json.dumps(moves))
        if len(rows) < PAGE_ROWS:
            break
        last = rows[-1]
    return pages


def _data_file(held: Data, pages: Sequence[str]) -> tuple[str, bytes]:
    moves = [move for page in pages for move in json.loads(page)]
    return attachment("playhall-data.json", json_bytes(held | {"moves": moves}))


async def _kept(call: Call, tombstone: Tombstone) -> Data:
    hall = await call.services.hall_view(tombstone.hall)
    return asdict(tombstone) | {"barred": tombstone.mark in hall["barredMarks"]}


async def _held_in(call: Call, hall: str, player: str) -> Data:
    membership = Membership(hall, player, await call.services.member_view(hall, player, own=True))
    held: Data = {"hall": hall, "addr": player, "member": membership.member}
    for each in call.services[Features]:
        held.update(await each.export(call, membership) if each.export else {})
    return held


async def _held_by_mark(call: Call, marks: Sequence[str]) -> Data:
    held: Data = {}
    for each in call.services[Features]:
        held.update(await each.export_by_mark(call, marks) if each.export_by_mark else {})
    return held


async def _erase_by_mark(call: Call, marks: Sequence[str]) -> None:
    for each in call.services[Features]:
        if each.erase_by_mark:
            await each.erase_by_mark(call, marks)


async def _forget_stranger(call: Call) -> Card:
    """Someone who has never played may still have a balance that was imported for them."""
    mark = call.services.vault.mark(call.request.person.account)
    if not await _held_by_mark(call, [mark]):
        raise Refusal("no_data")
    if call["confirm"] != STRANGER:
        lines = [
            msg("You have never played, but a balance from another bot waits for you. You would lose it."),
            msg("One keyed hash of your account stays, so that it is not imported again."),
        ]
        return Card(lines, msg("Erase your data?"), [[_confirm_button(STRANGER)]])
    await call.services.store.run(KeepTombstones([Tombstone(mark, NO_HALL, 0)]))
    await _erase_by_mark(call, [mark])
    return Card([msg("That balance is erased.")])


def _confirm_button(whom: str) -> Button:
    return Button(msg("Confirm"), "forgetme", {"confirm": whom}, replaces=True, style="danger")


async def forgetme(call: Call) -> Card | Outcome:
    if not call.player:
        return await _forget_stranger(call)
    halls, accounts = await memberships(call, call.player), await call.read(AccountsOf(call.player))
    # The button names its player, so that an old one cannot erase whoever they have become since.
    if call["confirm"] != call.player:
        return await _confirmation(call, halls, len(accounts))
    marks = [call.services.vault.mark(person.account) for person in accounts]
    tombstones = [
        Tombstone(mark, each.hall, each.member["dailyAt"] if each.member else 0)
        for mark in marks
        for each in halls
    ] or [Tombstone(mark, NO_HALL, 0) for mark in marks if await _held_by_mark(call, [mark])]
    features = call.services[Features]
    follow_ups = [
        due
        for hall in halls
        for each in features
        if each.on_erasure
        for due in await each.on_erasure(call, hall)
    ]
    args = {**Erase(halls=[await leaving(call, each, marks) for each in halls]), **carrying(follow_ups)}
    await call.services.store.run(KeepTombstones(tombstones))
    await _erase_by_mark(call, marks)
    return await call.submit(erasure_ref(call.player), Move("erase", args=args, creates=ERASURE))


async def _confirmation(call: Call, halls: Sequence[Membership], accounts: int) -> Card:
    held = sum([await call.read(Balance(ledger.wallet(each.hall, call.player))) for each in halls])
    seats = (await belongings(call, halls)).places
    lines: list[Text] = [
        msg(
            "Your name and chat ids go from every hall, and you lose your {chips} and your ratings.",
            chips=chips(held),
        )
    ]
    if seats:
        lines.append(
            nmsg(
                "You forfeit your place in {n} match or cup.",
                "You forfeit your place in {n} matches or cups.",
                seats,
            )
        )
    if accounts > 1:
        lines.append(msg("This covers your linked account too."))
    lines += [
        msg("Old matches will show you as a former player. Messages that are already in chats stay there."),
        msg(
            "One keyed hash of each account stays, so that coming back gives no second starting balance "
            "and lifts no ban."
        ),
        msg("This cannot be undone. {mydata} gives you a copy first.", mydata=Code("/mydata")),
    ]
    return Card(lines, msg("Erase your data?"), [[_confirm_button(call.player)]])


async def erased(call: Call, outcome: Outcome) -> Card:
    return Card([msg("You are erased. If you return to one of your halls, your wallet there starts empty.")])


COMMANDS = [
    Command("mydata", msg("Get a copy of all that is held on you"), mydata, personal=True),
    Command(
        "forgetme",
        msg("Erase your name and chat ids everywhere"),
        forgetme,
        [Option("confirm", msg("The player that a Confirm button is for"), hidden=True)],
        receipt=erased,
        personal=True,
    ),
]

REFUSALS: RefusalWording = {
    "no_data": lambda d: msg("I hold no name or chat id of yours."),
    "slow_down.exports": lambda d: msg(
        "You have just had a copy. Try again in {time}.", time=Lasting(d["seconds"])
    ),
}
