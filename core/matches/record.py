"""A match's exported record, and the offline check that re-runs it. docs/fairness.md has the format."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, field
from typing import Any, TypedDict

from pydantic import TypeAdapter, ValidationError

from core.engine.journal import Entry, Snapshot, replay
from core.frozen import frozen
from core.machines.chance import MatchSecret, commitment_to, digest
from core.machines.machine import (
    RESEED,
    Context,
    Data,
    Event,
    Fields,
    Machine,
    Move,
    Ref,
    Registry,
    Step,
    UnknownRules,
)
from core.machines.refusals import Refusal
from core.matches.match import Match, MatchMachine, match_ref
from core.matches.moves import RoundClosed, RoundOpened
from core.matches.record_format import FORMAT, MatchRecord, MoveRecord, RoundRecord

MOST_BYTES = 64 * 2**20
MOST_VALUES, MOST_KEYS = 2_000_000, 50_000  # In all, and in one object.
MOST_NESTING = 32  # Our own go to about 10.
_RECORD = TypeAdapter(MatchRecord)


class NotARecord(ValueError):
    """The file cannot be checked at all."""


class Mismatch(ValueError):
    """The first thing in a record that the rules do not bear out."""


class _Effects(TypedDict):
    """The part of a `MoveRecord` that the rules make."""

    events: list[Data]
    transfers: list[Data]


@frozen
class Verified:
    """What a record that checks out is of."""

    id: str
    game: str
    moves: int
    rounds: Sequence[RoundRecord]


def export(snapshot: Snapshot, entries: Sequence[Entry]) -> MatchRecord:
    """The record so far. Moves of a round that has not ended are left out: they hold secrets."""
    public = _public(entries)
    rounds: dict[int, RoundRecord] = {}
    state, secret = None, ""
    for entry, step in replay(snapshot, public):
        if entry.move.name == RESEED and (number := _open_round(state)) is not None:
            rounds[number].setdefault("earlier", []).append(MatchSecret(secret).secret(number))
        state, secret = step.state, entry.move.secret or secret
        for event in entry.events:
            _note_round(rounds, event)
    record: MatchRecord = {
        "format": FORMAT,
        "id": snapshot.ref.id,
        "hall": snapshot.hall,
        "game": snapshot.machine.name,
        "rulesVersion": snapshot.machine.version,
        "names": {},
        "rounds": list(rounds.values()),
        "moves": [_exported(entry) for entry in public],
        "view": dict(snapshot.machine.view(state, None)),
        "digest": "",
    }
    return record | {"digest": _digest(record)}


def verify(data: object, registry: Registry) -> Verified:
    """Check every commitment and re-run every move, or raise `Mismatch` or `NotARecord`."""
    record = _parsed(data)
    try:
        machine = registry.get(record["game"], record["rulesVersion"])
    except UnknownRules as error:
        raise NotARecord(str(error)) from None
    if not (isinstance(machine, MatchMachine) or machine.has_record):
        raise NotARecord(f"{record['game']} is not a game")
    word = machine.rules.round_word if isinstance(machine, MatchMachine) else "round"
    for each in record["rounds"]:
        if each["secret"] is not None and commitment_to(each["secret"]) != each["commitment"]:
            raise Mismatch(f"{word} {each['round']}: the secret does not hash to the commitment")

    state, published = None, _Published({each["round"]: each for each in record["rounds"]}, word)
    moves: list[MoveRecord] = []
    for rev, move in enumerate(record["moves"], start=1):
        current = state.seating.round if isinstance(state, Match) else None
        where = (f"{word} {current.number}, " if current else "") + f"move {rev} ({move['name']})"
        if move["name"] == RESEED and (number := _open_round(state)) is not None:
            published.replaced[number] += 1
        step = _rerun(machine, state, move, record, published, where)
        effects = _effects(step)
        recorded = _Effects(events=move["events"], transfers=move["transfers"])
        _compare(where, {"rev": rev, **effects}, {"rev": move["rev"], **recorded})
        moves.append({**move, **effects})
        state = step.state
    assert state is not None
    view = machine.view(state, None)
    _compare("the result", {"view": view}, {"view": record["view"]})
    # An editor may write 1 for 1.0, so the digest is of the numbers as the rules write them.
    if _digest(record | {"moves": moves, "view": dict(view)}) != record["digest"]:
        raise Mismatch("the digest: the file was changed after it was exported")
    return Verified(record["id"], record["game"], len(moves), record["rounds"])


def _note_round(rounds: dict[int, RoundRecord], event: Event) -> None:
    """Keep the commitment or secret that an event publishes. A restore opens the same round again."""
    if event.name == "round_opened":
        opened = event.read(RoundOpened)
        number, commitment = opened["round"], opened["commitment"]
        rounds.setdefault(number, RoundRecord(round=number, commitment=commitment, secret=None))
        rounds[number]["commitment"] = commitment
    elif event.name == "round_closed":
        closed = event.read(RoundClosed)
        rounds[closed["round"]]["secret"] = closed["secret"]


def _open_round(match: Any) -> int | None:
    current = match and match.seating.round
    return current.number if current and current.secret is None else None


def _public(entries: Sequence[Entry]) -> Sequence[Entry]:
    """The entries that may be shown: during a round, only those up to the end of the last one."""
    shown, in_round = 1, False
    for count, entry in enumerate(entries, start=1):
        for event in entry.events:
            if event.name == "round_closed":
                shown, in_round = count, False
            in_round |= event.name == "round_opened"
    return entries[:shown] if in_round else entries


def _exported(entry: Entry) -> MoveRecord:
    move = entry.move
    return {
        "rev": entry.rev,
        "at": entry.at,
        "name": move.name,
        "actor": move.actor,
        "args": dict(move.args),
        **_effects(entry),
    }


def _effects(step: Step[Any] | Entry) -> _Effects:
    return {
        "events": [asdict(event) for event in step.events],
        "transfers": [asdict(transfer) for transfer in step.transfers],
    }


def _digest(record: MatchRecord) -> str:
    """The hash of a record. It leaves out names, so that it holds after someone is renamed or erased."""
    covered = {key: value for key, value in record.items() if key not in ("names", "digest")}
    return digest(json.dumps(covered, sort_keys=True, separators=(",", ":")))


def _parsed(data: object) -> MatchRecord:
    """A file's JSON as a record, once its format, depth and shape are checked."""
    if not isinstance(data, dict) or "format" not in data:
        raise NotARecord("it is not a Playhall match record")
    if data["format"] != FORMAT:
        raise NotARecord(f"its format is {data['format']!r}, and this Playhall reads format {FORMAT}")
    level: list[Any] = [data]
    for _ in range(MOST_NESTING):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise NotARecord(f"it is nested more than {MOST_NESTING} deep")
    try:
        return _RECORD.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise Mismatch(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


@frozen
class _Published:
    """Gives the rules each round's secret and commitment from the file, in place of the match secret."""

    rounds: Mapping[int, RoundRecord]
    word: str
    replaced: Counter[int] = field(default_factory=Counter)

    def secret(self, number: int) -> str:
        secret = self._earlier(number) or self._round(number)["secret"]
        if secret is None:
            raise Mismatch(f"{self.word} {number}: its secret is missing")
        return secret

    def commitment(self, number: int) -> str:
        earlier = self._earlier(number)
        return commitment_to(earlier) if earlier else self._round(number)["commitment"]

    def _earlier(self, number: int) -> str | None:
        return next(iter(self._round(number).get("earlier", [])[self.replaced[number] :]), None)

    def _round(self, number: int) -> RoundRecord:
        if number in self.rounds:
            return self.rounds[number]
        raise Mismatch(f"{self.word} {number}: it is missing from the list of rounds")


def _rerun(
    machine: Machine[Any],
    state: Any,
    move: MoveRecord,
    record: MatchRecord,
    published: _Published,
    where: str,
) -> Step[Any]:
    ref = match_ref(record["id"]) if isinstance(machine, MatchMachine) else Ref(machine.name, record["id"])
    context = Context(ref, record["hall"], move["at"], published)
    try:
        return machine.apply(state, Move(move["name"], move["actor"], move["args"]), context)
    except Mismatch:
        raise
    except Refusal as refusal:
        raise Mismatch(f"{where}: the rules refuse it ({refusal.code})") from None
    except Exception as error:  # An edited file can hand the rules anything.
        raise Mismatch(f"{where}: the rules cannot play it ({type(error).__name__})") from None


def _compare(where: str, replayed: Fields, recorded: Fields) -> None:
    for difference in _differences("", replayed, recorded):
        raise Mismatch(f"{where}: {difference.removeprefix('.')}")


def _differences(path: str, replayed: Any, recorded: Any) -> Iterator[str]:
    """A sentence for each place where two JSON values differ."""
    if isinstance(replayed, dict) and isinstance(recorded, dict):
        for key in replayed | recorded:
            if key in replayed and key in recorded:
                yield from _differences(f"{path}.{key}", replayed[key], recorded[key])
            else:
                yield f"{path}.{key} is {'missing from the file' if key in replayed else 'not in the rules'}"
    elif isinstance(replayed, list) and isinstance(recorded, list):
        for index, pair in enumerate(zip(replayed, recorded, strict=False)):
            yield from _differences(f"{path}[{index}]", *pair)
        if len(replayed) != len(recorded):
            yield f"{path} has {len(recorded)} entries in the file, but the rules give {len(replayed)}"
    elif replayed != recorded or not _is_same_kind(replayed, recorded):
        yield f"{path} is {json.dumps(recorded)} in the file, but the rules give {json.dumps(replayed)}"


def _is_same_kind(replayed: Any, recorded: Any) -> bool:
    """Whether two equal values are also the same in JSON. To Python, True equals 1."""
    return type(replayed) is type(recorded) or (type(replayed), type(recorded)) == (float, int)
