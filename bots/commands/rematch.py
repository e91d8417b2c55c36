"""Playing a finished match again. Every game gets this command, under its own name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bots.cards import Card
from bots.commands.call import Call
from bots.commands.lookups import Match
from bots.commands.matches import table_receipt
from bots.commands.table import Command
from bots.plugins import Plugin
from bots.text import msg
from core.games.match import match_ref
from core.games.rematches import REMATCH, rematch_refs
from core.games.seating import Seating
from core.journal import Outcome, Snapshot
from core.machine import Data, Ref
from core.queries import Journal
from core.refusals import Refusal, whole_number


@dataclass(kw_only=True)
class _CallAt(Call):
    """A call whose new table gets this id instead of a random one."""

    table: Ref

    async def unused_ref(self, kind: str) -> Ref:
        return self.table


async def rematch(game: Plugin, call: Call) -> Card | Outcome:
    old = await call.services.engine.current(call.hall, match_ref(call["match"]))
    assert old is not None
    if _seating(old).booking:
        raise Refusal("not_allowed", "rematch")
    if _seating(old).status != "finished":
        raise Refusal("wrong_phase", "rematch")
    if not await _is_in(call, old):
        raise Refusal("not_seated", "rematch")

    for ref in rematch_refs(old.ref.id):
        if await call.services.store.load(ref) is None:
            try:
                return await _open(game, _CallAt(**vars(call), table=ref), old)
            except Refusal:
                # Unless another press has just opened it, the refusal is the answer.
                if await call.services.store.load(ref) is None:
                    raise
        table = await call.services.engine.current(call.hall, ref)
        if table and await _is_rematch(call, table, old) and _seating(table).status != "cancelled":
            return await _join(game, call, table)
    raise Refusal("not_allowed", "many_rematches")


async def _open(game: Plugin, call: Call, old: Snapshot) -> Outcome:
    seating = _seating(old)
    rivals = [each for each in dict.fromkeys([seating.host, *seating.people]) if each and each != call.player]
    options = game.rematch_options(call, await _options(call, old), rivals)
    return await call.open_table(
        game.name,
        whole_number("stake", seating.stake, 0, call.settings.max_amount),  # The limit may have fallen.
        len(seating.seats) - len(seating.people),
        private=not seating.channel,
        **options | {REMATCH: {"of": old.ref.id, "rivals": rivals}},
    )


async def _join(game: Plugin, call: Call, table: Snapshot) -> Card | Outcome:
    call.values["match"] = table.ref.id
    if _seating(table).is_over:
        raise Refusal("match_over", "rematch", match=table.ref.id)
    if await _is_in(call, table):
        raise Refusal("already_seated", "rematch", match=table.ref.id)
    return await game.rematch_join(call)


async def _is_in(call: Call, match: Snapshot) -> bool:
    seating = _seating(match)
    if call.player in (seating.host, *seating.people):
        return True
    # Only its journal remembers a standing table's earlier players.
    rows = await call.read(Journal(match.ref, match.rev)) if seating.is_standing else []
    return any((row.move, row.actor) == ("join", call.player) for row in rows)


async def _is_rematch(call: Call, table: Snapshot, old: Snapshot) -> bool:
    """Any other match may have drawn the same id."""
    return bool((await _options(call, table)).get(REMATCH, {}).get("of") == old.ref.id)


async def _options(call: Call, match: Snapshot) -> Data:
    """Those that it was opened with."""
    [first] = await call.read(Journal(match.ref, 1))
    return dict(call.services.codec.entry(first).move.args.get("options", {}))


def _seating(match: Snapshot) -> Seating:
    seating: Seating = match.state.seating
    return seating


def commands(plugins: Sequence[Plugin]) -> list[Command]:
    return [
        Command(
            f"{game.name} rematch",
            msg("Play a finished match again"),
            partial(rematch, game),
            [Match(game=game.name, scopes=())],
            receipt=game.rematch_receipt or table_receipt,
            hidden=True,
        )
        for game in plugins
    ]
