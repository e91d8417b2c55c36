"""A match's exported record, and the offline check that re-runs it. docs/fairness.md has the format."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.engine.journal import Entry, Snapshot, replay
from core.machines.chance import MatchSecret, commitment_to, digest
from core.machines.machine import RESEED, Context, Data, Move, Registry, Step, UnknownRules
from core.machines.refusals import Refusal
from core.matches.match import MatchMachine, match_ref

FORMAT = 1
MOST_BYTES = 128 * 2**20
MOST_NESTING = 32  # Our own go to about 10.
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class NotARecord(ValueError):
    """The file cannot be checked at all."""


class Mismatch(ValueError):
    """The first thing in a record that the rules do not bear out."""


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Round(_Strict):
    round: int
    commitment: Hash
    secret: Hash | None
    earlier: list[Hash] = Field(default_factory=list)  # Its secrets that restores replaced.


class _Move(_Strict):
    rev: int
    at: int
    name: str
    actor: str | None
    args: Data
    events: list[Data]
    transfers: list[Data]


class _Record(_Strict):
    format: int
    id: str
    hall: str
    game: str
    rulesVersion: int
    names: dict[str, str]
    rounds: list[_Round]
    moves: list[_Move] = Field(min_length=1)
    view: Data
    digest: str


@dataclass(frozen=True, slots=True)
class Verified:
    id: str
    game: str
    moves: int
    rounds: Sequence[Data]


def export(snapshot: Snapshot, entries: Sequence[Entry]) -> Data:
    """The record so far. Moves of a round that has not ended are left out: they hold secrets."""
    public = _public(entries)
    rounds: dict[int, Data] = {}
    state, secret = None, ""
    for entry, step in replay(snapshot, public):
        if entry.move.name == RESEED and (number := _open_round(state)) is not None:
            rounds[number].setdefault("earlier", []).append(MatchSecret(secret).secret(number))
        state, secret = step.state, entry.move.secret or secret
        for event in entry.events:
            if event.name in ("round_opened", "round_closed"):
                rounds[event.data["round"]] = (
                    {"secret": None} | rounds.get(event.data["round"], {}) | dict(event.data)
                )
    record = {
        "format": FORMAT,
        "id": snapshot.ref.id,
        "hall": snapshot.hall,
        "game": snapshot.machine.name,
        "rulesVersion": snapshot.machine.version,
        "names": {},
        "rounds": [
            {key: each[key] for key in _Round.model_fields if key in each} for each in rounds.values()
        ],
        "moves": [_exported(entry) for entry in public],
        "view": snapshot.machine.view(state, None),
    }
    return record | {"digest": _digest(record)}


def verify(data: object, registry: Registry) -> Verified:
    """Check every commitment and re-run every move, or raise `Mismatch` or `NotARecord`."""
    record = _parsed(data)
    try:
        machine = registry.get(record.game, record.rulesVersion)
    except UnknownRules as error:
        raise NotARecord(str(error)) from None
    if not isinstance(machine, MatchMachine):
        raise NotARecord(f"{record.game} is not a game")
    word = machine.rules.round_word
    for each in record.rounds:
        if each.secret is not None and commitment_to(each.secret) != each.commitment:
            raise Mismatch(f"{word} {each.round}: the secret does not hash to the commitment")

    state, published = None, _Published({each.round: each for each in record.rounds}, word)
    # An editor may write 1 for 1.0, so the digest is of the numbers as the rules write them.
    exported = record.model_dump(exclude_unset=True)
    for rev, move in enumerate(record.moves, start=1):
        current = state.seating.round if state else None
        where = (f"{word} {current.number}, " if current else "") + f"move {rev} ({move.name})"
        if move.name == RESEED and (number := _open_round(state)) is not None:
            published.replaced[number] += 1
        step = _rerun(machine, state, move, record, published, where)
        replayed = {"rev": rev, **_effects(step)}
        _compare(where, replayed, move.model_dump(include=set(replayed)))
        exported["moves"][rev - 1] |= replayed
        state = step.state
    assert state is not None
    result = {"view": machine.view(state, None)}
    _compare("the result", result, {"view": record.view})
    if _digest(exported | result) != record.digest:
        raise Mismatch("the digest: the file was changed after it was exported")
    return Verified(
        record.id,
        record.game,
        len(record.moves),
        [each.model_dump(exclude_unset=True) for each in record.rounds],
    )


def _open_round(match: Any) -> int | None:
    current = match and match.seating.round
    return current.number if current and current.secret is None else None


def _public(entries: Sequence[Entry]) -> Sequence[Entry]:
    shown, in_round = 1, False
    for count, entry in enumerate(entries, start=1):
        for event in entry.events:
            if event.name == "round_closed":
                shown, in_round = count, False
            in_round |= event.name == "round_opened"
    return entries[:shown] if in_round else entries


def _exported(entry: Entry) -> Data:
    move = entry.move
    made = {"rev": entry.rev, "at": entry.at, "name": move.name, "actor": move.actor, "args": dict(move.args)}
    return made | _effects(entry)


def _effects(step: Step[Any] | Entry) -> Data:
    return {
        "events": [asdict(event) for event in step.events],
        "transfers": [asdict(transfer) for transfer in step.transfers],
    }


def _digest(record: Data) -> str:
    """Names are left out, so that a record still verifies after someone is renamed or erased."""
    covered = {key: value for key, value in record.items() if key not in ("names", "digest")}
    return digest(json.dumps(covered, sort_keys=True, separators=(",", ":")))


def _parsed(data: object) -> _Record:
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
        return _Record.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise Mismatch(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


@dataclass(frozen=True, slots=True)
class _Published:
    rounds: Mapping[int, _Round]
    word: str
    replaced: Counter[int] = field(default_factory=Counter)

    def secret(self, number: int) -> str:
        secret = self._earlier(number) or self._round(number).secret
        if secret is None:
            raise Mismatch(f"{self.word} {number}: its secret is missing")
        return secret

    def commitment(self, number: int) -> str:
        earlier = self._earlier(number)
        return commitment_to(earlier) if earlier else self._round(number).commitment

    def _earlier(self, number: int) -> str | None:
        return next(iter(self._round(number).earlier[self.replaced[number] :]), None)

    def _round(self, number: int) -> _Round:
        if number in self.rounds:
            return self.rounds[number]
        raise Mismatch(f"{self.word} {number}: it is missing from the list of rounds")


def _rerun(
    machine: MatchMachine[Any], state: Any, move: _Move, record: _Record, published: _Published, where: str
) -> Step[Any]:
    context = Context(match_ref(record.id), record.hall, move.at, published)
    try:
        return machine.apply(state, Move(move.name, move.actor, move.args), context)
    except Mismatch:
        raise
    except Refusal as refusal:
        raise Mismatch(f"{where}: the rules refuse it ({refusal.code})") from None
    except Exception as error:  # An edited file can hand the rules anything.
        raise Mismatch(f"{where}: the rules cannot play it ({type(error).__name__})") from None


def _compare(where: str, replayed: Data, recorded: Data) -> None:
    for difference in _differences("", replayed, recorded):
        raise Mismatch(f"{where}: {difference.removeprefix('.')}")


def _differences(path: str, replayed: Any, recorded: Any) -> Iterator[str]:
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
    """Python holds True equal to 1."""
    return type(replayed) is type(recorded) or (type(replayed), type(recorded)) == (float, int)
