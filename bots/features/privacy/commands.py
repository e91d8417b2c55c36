"""A person's say over what is held on them: exporting it, and erasing it."""

import asyncio
import json
from dataclasses import asdict

from bots.dispatch.belongings import belongings
from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Option
from bots.features.matches.commands import attachment
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Text, chips, msg, nmsg
from core.engine.journal import Outcome
from core.machines import ledger
from core.machines.machine import Data, Move
from core.machines.refusals import Refusal
from core.players.erasure import ERASURE, erasure_ref
from core.players.member import member_ref
from core.store.directory import NO_HALL
from core.store.port import Limit
from core.store.reads import AccountsOf, Balance, MovesBy, PersonalDataOf, Statement, Tombstone, Tombstones
from core.store.writes import KeepTombstones

EXPORTS, EXPORT_SECONDS = 3, 600
MOST_ROWS = 100_000  # Of moves, and of each wallet's ledger lines: about what one file can carry.


async def mydata(call: Call) -> Card:
    services, own_mark = call.services, call.services.vault.mark(call.request.person.account)
    if await services.live.take([Limit(f"export:{own_mark}", EXPORTS, EXPORT_SECONDS)], services.clock.now()):
        raise Refusal("slow_down", "exports", seconds=EXPORT_SECONDS)
    personal = await call.read(PersonalDataOf(call.player))
    marks = {own_mark, *(services.vault.mark(each.account) for each in personal.accounts)}
    # A player who was linked away lives on in old matches under their own id.
    ids = sorted({each["player"] for each in personal.names})
    rows = [row for each in ids for row in await call.read(MovesBy(each, MOST_ROWS))]

    def moves() -> list[Data]:
        return [
            {"in": str(row.ref), "at": row.at, "move": row.move, "args": services.codec.entry(row).move.args}
            for row in rows
        ]

    held = {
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
        "moves": await asyncio.to_thread(moves),
        "keptAfterErasure": [await _kept(call, each) for each in await call.read(Tombstones(marks))],
    }
    if not (held["accounts"] or held["keptAfterErasure"]):
        return Card([msg("I hold nothing on you.")])
    text = await asyncio.to_thread(json.dumps, held, indent=1, ensure_ascii=False)
    lines = [msg("Here is all that I hold on you. {forget} erases it.", forget=Code("/forgetme"))]
    if not held["accounts"]:
        lines = [msg("You were erased. Here is the little that stays.")]
    return Card(lines, files=dict([await attachment("playhall-data.json", text)]))


async def _kept(call: Call, tombstone: Tombstone) -> Data:
    hall = await call.services.hall_view(tombstone.hall)
    return asdict(tombstone) | {"barred": tombstone.mark in hall["barredMarks"]}


async def _held_in(call: Call, hall: str, player: str) -> Data:
    engine, wallet = call.services.engine, ledger.wallet(hall, player)
    standing = await call.services.hall_view(hall)
    return {
        "hall": hall,
        "addr": player,
        "balance": await call.read(Balance(wallet)),
        "barred": player in standing["barred"],
        "treasurer": player == standing["treasurer"],
        "member": await engine.view(hall, member_ref(hall, player), player),
        "ledger": [asdict(each) for each in await call.read(Statement(wallet, 0, MOST_ROWS))],
    }


async def forgetme(call: Call) -> Card | Outcome:
    if not call.player:
        raise Refusal("no_data")
    halls, accounts = await belongings(call, call.player), await call.read(AccountsOf(call.player))
    # The button names its player, so that an old one cannot erase whoever they have become since.
    if call["confirm"] != call.player:
        return await _confirmation(call, halls, len(accounts))
    marks = [call.services.vault.mark(person.account) for person in accounts]
    tombstones = [Tombstone(mark, each["hall"], each["daily_at"]) for mark in marks for each in halls]
    halls = [each | {"marks": marks} if each["barred"] else each for each in halls]
    await call.services.store.run(KeepTombstones(tombstones))
    return await call.submit(erasure_ref(call.player), Move("erase", args={"halls": halls}, creates=ERASURE))


async def _confirmation(call: Call, halls: list[Data], accounts: int) -> Card:
    held = sum([await call.read(Balance(ledger.wallet(each["hall"], call.player))) for each in halls])
    seats = sum(len(each["matches"]) + len(each["tournaments"]) for each in halls)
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
    confirm = Button(msg("Confirm"), "forgetme", {"confirm": call.player}, replaces=True, style="danger")
    return Card(lines, msg("Erase your data?"), [[confirm]])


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
