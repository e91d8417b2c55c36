"""Lets a move's arguments carry other moves, so that features can add to it without its machine knowing
them.
"""

from collections.abc import Sequence

from pydantic import TypeAdapter

from core.machines.machine import Data, Due, Move

KEY = "follow_ups"
_DUES = TypeAdapter(list[Due])


def carrying(dues: Sequence[Due]) -> Data:
    """Arguments to add to the move."""
    return {KEY: _DUES.dump_python(list(dues), mode="json", exclude_defaults=True)}


def carried_by(move: Move) -> list[Due]:
    return _DUES.validate_python(move.args.get(KEY, []))
