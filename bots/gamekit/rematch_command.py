"""Playing a finished match again. Every game gets this command, under its own name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number, Phrase
from bots.gamekit.lookups import Match
from bots.gamekit.plugin import Plugin
from bots.gamekit.receipts import table_receipt
from bots.gamekit.rematches import require_within_limit
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.engine.journal import Outcome, Snapshot
from core.machines.machine import Data, Ref
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.matches.moves import Open, Rematch
from core.matches.rematches import REMATCH, rematch_refs
from core.matches.seating import Seating
from core.store.reads import Journal, PlayersNow


@dataclass(kw_only=True)
class _CallWithTableId(Call):
    """A call whose new table gets this id instead of a random one."""

    table: Ref

    async def unused_ref(self, kind: str) -> Ref:
        return self.table


async def rematch(game: Plugin, call: Call) -> Card | Outcome:
    """Open a finished match's rematch, or join it if another player has opened it already."""
    old = await call.services.engine.current(call.hall, match_ref(call["match"]))
    assert old is not None
    if _seating(old).booking:
        raise Refusal("not_allowed", "rematch")
    if _seating(old).status != "finished":
        raise Refusal("wrong_phase", "rematch")
    if not await _played(call, old):
        raise Refusal("not_seated", "rematch")

    if call["table"]:
        table = await call.services.engine.current(call.hall, match_ref(call["table"]))
        if table is None or not await _is_rematch(call, table, old):
            raise Refusal("no_such_match", id=call["table"])
        return await _join(game, call, table)

    for ref in rematch_refs(old.ref.id):
        if await call.services.store.load(ref) is None:
            try:
                return await _open(game, _CallWithTableId(**vars(call), table=ref), old)
            except Refusal:
                # Unless another press has just opened it, the refusal is the answer.
                if await call.services.store.load(ref) is None:
                    raise
        table = await call.services.engine.current(call.hall, ref)
        if table and await _is_rematch(call, table, old) and _seating(table).status != "cancelled":
            return await _join(game, call, table)
    raise Refusal("not_allowed", "many_rematches")


async def _open(game: Plugin, call: Call, old: Snapshot) -> Card | Outcome:
    seating = _seating(old)
    rivals = [each for each in await _today(call, [seating.host, *seating.people]) if each != call.player]
    require_within_limit(call, seating.stake)
    options = game.rematch_options(call, await _options(call, old), rivals)
    if isinstance(options, Card):
        return options
    return await call.open_table(
        game.name,
        seating.stake,
        len(seating.seats) - len(seating.people),
        private=not seating.channel,
        **options | {REMATCH: Rematch(of=old.ref.id, rivals=rivals)},
    )


async def _join(game: Plugin, call: Call, table: Snapshot) -> Card | Outcome:
    seating = _seating(table)
    if seating.status == "cancelled":
        raise Refusal("match_over", "rematch_off", match=call["match"])
    call.values["match"] = table.ref.id
    if seating.is_over:
        raise Refusal("match_over", "rematch", match=table.ref.id)
    if call.player in (seating.host, *seating.people):
        raise Refusal("already_seated", "rematch", match=table.ref.id)
    if seating.status == "playing" and not seating.is_standing:
        raise Refusal("table_full", "rematch", match=table.ref.id)
    return await game.rematch_join(call)


async def _played(call: Call, match: Snapshot) -> bool:
    seating = _seating(match)
    if call.player in await _today(call, [seating.host, *seating.people]):
        return True
    # Only its journal remembers a standing table's earlier players.
    rows = await call.read(Journal(match.ref, match.rev)) if seating.is_standing else []
    return call.player in await _today(call, [row.actor for row in rows if row.move == "join"])


async def _today(call: Call, players: Sequence[str | None]) -> list[str]:
    """An old match's players by the ids that they have now, since a link gives one of them another."""
    known = await call.read(PlayersNow(call.hall, [each for each in dict.fromkeys(players) if each]))
    return list(dict.fromkeys(known.values()))


async def _is_rematch(call: Call, table: Snapshot, old: Snapshot) -> bool:
    """Whether a table is this match's rematch. Any other may have drawn the same id."""
    option: Rematch | None = (await _options(call, table)).get(REMATCH)
    return option is not None and option["of"] == old.ref.id


async def _options(call: Call, match: Snapshot) -> Data:
    """The options that a match was opened with."""
    [first] = await call.read(Journal(match.ref, 1))
    return dict(call.services.codec.entry(first).move.read(Open).get("options", {}))


def _seating(match: Snapshot) -> Seating:
    seating: Seating = match.state.seating
    return seating


def rematch_command(game: Plugin) -> Command:
    return Command(
        f"{game.name} rematch",
        msg("Play a finished match again"),
        partial(rematch, game),
        [
            Match(game=game.name, scopes=()),
            Phrase("table", msg("The table to join, so that no other is opened"), hidden=True),
            Number("agreed", msg("Whether the game's question was answered"), 0, 1, hidden=True),
        ],
        receipt=game.rematch_receipt or table_receipt,
        hidden=True,
    )
