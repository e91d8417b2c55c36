"""Exporting a match's record, checking it as `playhall verify` would, and saying what came of it."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from bots.dispatch.attachments import attachment, json_bytes
from bots.dispatch.costly import Payer
from bots.dispatch.services import Services
from bots.presentation.text import Bold, Code, Text, Words, msg, nmsg
from core.engine.journal import Entry, Snapshot, from_json
from core.frozen import frozen, replace
from core.machines.machine import Registry
from core.machines.refusals import Refusal
from core.matches import record
from core.matches.record_format import RoundRecord
from core.store.reads import Actors, Journal

MOST_MOVES = 20_000  # Only a pot gets so far. Checking as many takes most of the child process's memory.


@frozen
class CheckedRecord:
    """A match's record, and the `fault` that checking it found, if any.

    `file` is a name and content as `attachment` gives them, and `filename` is that of the plain JSON.
    """

    filename: str
    file: tuple[str, bytes]
    rounds: Sequence[RoundRecord]
    fault: str | None


async def check_record(services: Services, match: Snapshot, payer: Payer) -> CheckedRecord:
    """Export a match's record with its players' names, and verify that very text."""
    services.registry.get(match.machine.name, match.machine.version)  # A missing game has no record.
    if match.rev > MOST_MOVES:
        raise Refusal("too_long", "record", most=MOST_MOVES)
    words = await services.wording.words(
        await services.store.read(Actors(match.ref)), match.hall, "", Words()
    )

    async def prepare() -> Callable[[], CheckedRecord]:
        journal = await services.store.read(Journal(match.ref, match.rev))
        entries = list(map(services.codec.entry_json, journal))
        return partial(_checked, replace(match, state=None), entries, words.names)

    return await services.costly.get(payer, ("record", match.ref, match.rev, words.key), prepare)


def _checked(match: Snapshot, entries: Sequence[bytes], names: Mapping[str, str]) -> CheckedRecord:
    content, rounds = _exported(match, entries, names)
    filename, fault = f"{match.machine.name}-{match.ref.id}.json", None
    try:
        record.verify(json.loads(content), Registry([match.machine]))
    except record.Mismatch as mismatch:
        fault = str(mismatch)
    return CheckedRecord(filename, attachment(filename, content), rounds, fault)


def _exported(
    match: Snapshot, entries: Sequence[bytes], names: Mapping[str, str]
) -> tuple[bytes, Sequence[RoundRecord]]:
    exported = record.export(match, [from_json(Entry, each) for each in entries])
    # Only of the moves that are shown: who else has moved in an open round may be secret.
    shown = {move["actor"] for move in exported["moves"]}
    named = exported | {"names": {player: names[player] for player in sorted(names) if player in shown}}
    return json_bytes(named), exported["rounds"]


def fairness_lines(
    checked: CheckedRecord, rounds: Sequence[RoundRecord], round_name: Callable[[int], Text], filename: str
) -> list[Text]:
    """The verdict, then these rounds' commitments and secrets, then how to check the file offline."""
    return [
        verdict_line(checked),
        *(line for each in rounds for line in round_lines(each, round_name)),
        offline_line(filename),
    ]


def verdict_line(checked: CheckedRecord) -> Text:
    if checked.fault:
        return msg("❌ The record does not check out: {reason}", reason=checked.fault)
    if finished := sum(each["secret"] is not None for each in checked.rounds):
        return nmsg(
            "✅ {n} finished round checks out: its secret fits its commitment, and it replays exactly.",
            "✅ {n} finished rounds check out: each secret fits its commitment, and they replay exactly.",
            finished,
        )
    return msg("No round has finished, so there is no secret to check.")


def offline_line(filename: str) -> Text:
    return msg("Check the file yourself with {command}", command=Code(f"playhall verify {filename}"))


def round_lines(shown: RoundRecord, round_name: Callable[[int], Text]) -> list[Text]:
    number, secret = shown["round"], shown["secret"]
    set_up = [msg("This is the draw that sets the match up, before anyone plays.")] if number == 0 else []
    return [
        Bold(round_name(number)),
        *set_up,
        msg("Commitment: {hash}", hash=Code(shown["commitment"])),
        msg("Secret: {secret}", secret=Code(secret))
        if secret
        else msg("Its secret is shown once it has been played."),
        *(
            msg("A restore replaced its earlier secret: {secret}", secret=Code(each))
            for each in shown.get("earlier", ())
        ),
    ]
