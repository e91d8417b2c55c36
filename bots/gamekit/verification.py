"""Exporting a match's record, checking it as `playhall verify` would, and saying what came of it."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass

from bots.dispatch.services import Services
from bots.gamekit.plugin import Plugin
from bots.presentation.text import Bold, Code, Text, Words, msg, nmsg
from core.engine.journal import Snapshot
from core.matches import record
from core.matches.record_format import RoundRecord
from core.store.reads import Journal


@dataclass(frozen=True, slots=True)
class CheckedRecord:
    """A match's record as a file, and the `fault` that checking it found, if any."""

    filename: str
    text: str
    rounds: Sequence[RoundRecord]
    fault: str | None


async def check_record(services: Services, match: Snapshot) -> CheckedRecord:
    """Export a match's record with its players' names, and verify that very text."""
    journal = await services.store.read(Journal(match.ref, match.rev))
    exported = await asyncio.to_thread(
        lambda: record.export(match, [services.codec.entry(row) for row in journal])
    )
    players = {move["actor"] for move in exported["moves"] if move["actor"]}
    words = await services.wording.words(players, match.hall, "", Words())
    named = exported | {"names": dict(sorted(words.names.items()))}
    text, fault = await asyncio.to_thread(json.dumps, named, indent=1, ensure_ascii=False), None
    try:
        await asyncio.to_thread(lambda: record.verify(json.loads(text), services.registry))
    except record.Mismatch as mismatch:
        fault = str(mismatch)
    return CheckedRecord(f"{match.machine.name}-{match.ref.id}.json", text, exported["rounds"], fault)


def fairness_lines(
    checked: CheckedRecord, rounds: Sequence[RoundRecord], game: Plugin, filename: str
) -> list[Text]:
    """The verdict, then these rounds' commitments and secrets, then how to check the file offline."""
    passed = nmsg(
        "✅ {n} finished round checks out: its secret fits its commitment, and it replays exactly.",
        "✅ {n} finished rounds check out: each secret fits its commitment, and they replay exactly.",
        sum(each["secret"] is not None for each in checked.rounds),
    )
    return [
        msg("❌ The record does not check out: {reason}", reason=checked.fault) if checked.fault else passed,
        *(line for each in rounds for line in _round_lines(each, game)),
        msg("Check the file yourself with {command}", command=Code(f"playhall verify {filename}")),
    ]


def _round_lines(shown: RoundRecord, game: Plugin) -> list[Text]:
    number, secret = shown["round"], shown["secret"]
    return [
        Bold(game.round_name(number)),
        msg("Commitment: {hash}", hash=Code(shown["commitment"])),
        msg("Secret: {secret}", secret=Code(secret))
        if secret
        else msg("Its secret is shown once it has been played."),
        *(
            msg("A restore replaced its earlier secret: {secret}", secret=Code(each))
            for each in shown.get("earlier", ())
        ),
    ]
